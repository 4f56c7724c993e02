//! Just enough SVG for the examples. In their games y is up.

use collide::{Geometry, Shape, Vec2};

pub struct Svg {
    size: Vec2,
    elements: Vec<String>,
}

impl Svg {
    pub fn new(width: f32, height: f32) -> Self {
        Self { size: Vec2::new(width, height), elements: Vec::new() }
    }

    /// A shape is its core drawn with a round pen as wide as its radius.
    pub fn shape(&mut self, shape: impl Geometry, colour: &str, opacity: f32) {
        let (core, radius) = match Shape::new(shape) {
            Shape::Circle(circle) => (vec![circle.center], circle.radius),
            Shape::Convex(convex) => (convex.corners().collect(), convex.radius()),
            other => {
                let min = other.bounds().min;
                let max = other.bounds().max;
                (vec![min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)], 0.0)
            }
        };
        let style = format!(r#"fill="{colour}" stroke="{colour}" stroke-width="{}""#, 2.0 * radius);
        self.elements.push(format!(r#"<path d="{}Z" {style} opacity="{opacity}"/>"#, self.path(&core)));
    }

    pub fn line(&mut self, points: &[Vec2], colour: &str, is_dashed: bool) {
        let dashes = if is_dashed { "1 5" } else { "none" };
        let style = format!(r#"fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}""#);
        self.elements.push(format!(r#"<path d="{}" {style}/>"#, self.path(points)));
    }

    /// Text that is centred on `at`.
    pub fn label(&mut self, at: Vec2, text: &str, colour: &str) {
        let x = at.x;
        let y = self.size.y - at.y;
        self.elements.push(format!(r#"<text x="{x:.0}" y="{y:.0}" fill="{colour}">{text}</text>"#));
    }

    /// Writes the file that the command line names, or else `name`.svg.
    pub fn save(&self, name: &str) -> std::io::Result<()> {
        let path = std::env::args().nth(1).unwrap_or(format!("{name}.svg"));
        std::fs::write(&path, self.text(name))?;
        println!("wrote {path}");
        Ok(())
    }

    pub fn text(&self, name: &str) -> String {
        let [width, height] = self.size.to_array();
        let body = self.elements.join("\n");
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}"
 font-family="DejaVu Sans, Verdana, sans-serif" font-size="12" text-anchor="middle"
 stroke-linecap="round" stroke-linejoin="round">
<title>What happened in the {name}</title>
<rect width="{width}" height="{height}" fill="#fff"/>
{body}
</svg>
"##
        )
    }

    fn path(&self, points: &[Vec2]) -> String {
        let places = points.iter().map(|point| format!("{:.1} {:.1}", point.x, self.size.y - point.y));
        format!("M{}", places.collect::<Vec<_>>().join("L"))
    }
}
