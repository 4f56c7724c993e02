//! Red and blue skins. The colour that a character wears most becomes the team's, and if that covers too little
//! of it, its greys do too. Skin tones are spared, and light and shade are kept.

use md3::glam::{Vec3, vec3};
use md3::material::Image;

use crate::math::{best, smoothstep};

pub const RED: Vec3 = vec3(1.0, 0.13, 0.11);
pub const BLUE: Vec3 = vec3(0.14, 0.33, 1.0);

/// A team is told at a glance if this much of a player is in its colour.
const ENOUGH: f32 = 0.3;

/// Which colours change.
#[derive(Clone, Copy)]
pub struct Dye {
    /// In degrees.
    hue: f32,
    takes_greys: bool,
    takes_skin: bool,
    /// What lifts the dyed parts of a dark character to where a colour shows.
    gain: f32,
}

/// Hue in degrees, saturation and value.
fn hsv([red, green, blue, _]: [u8; 4]) -> [f32; 3] {
    let color = vec3(red.into(), green.into(), blue.into()) / 255.0;
    let (value, chroma) = (color.max_element(), (color.max_element() - color.min_element()).max(1e-6));
    let sixths = match value {
        _ if value == color.x => (color.y - color.z) / chroma,
        _ if value == color.y => 2.0 + (color.z - color.x) / chroma,
        _ => 4.0 + (color.x - color.y) / chroma,
    };
    [60.0 * sixths, chroma / value.max(1e-3), value]
}

impl Dye {
    /// From the colours of a character's surface, each with its area.
    pub fn choose(surface: &[([u8; 4], f32)]) -> Self {
        let total: f32 = surface.iter().map(|sample| sample.1).sum();
        let covered = |dye: &Self| surface.iter().map(|&(color, area)| dye.amount(color) * area).sum::<f32>();
        let plain =
            |step: u8| Self { hue: 15.0 * f32::from(step), takes_greys: false, takes_skin: false, gain: 1.0 };
        let mut dye = best((0..24).map(plain), covered).unwrap_or(plain(0));
        dye.takes_greys = covered(&dye) < ENOUGH * total;
        dye.takes_skin = covered(&dye) < 0.5 * ENOUGH * total;
        let light: f32 = surface.iter().map(|&(color, area)| dye.amount(color) * area * hsv(color)[2]).sum();
        dye.gain = if light > 0.0 { (0.6 * covered(&dye) / light).clamp(0.9, 2.5) } else { 1.0 };
        dye
    }

    fn amount(&self, color: [u8; 4]) -> f32 {
        let [hue, saturation, value] = hsv(color);
        let near = |to: f32, [full, none]: [f32; 2]| {
            smoothstep(none, full, ((hue - to + 540.0) % 360.0 - 180.0).abs())
        };
        let is_colored = smoothstep(0.14, 0.28, saturation);
        // A team's own colour must not show on the other.
        let is_partisan =
            near(358.0, [15.0, 22.0]).max(near(225.0, [25.0, 40.0])) * smoothstep(0.35, 0.55, saturation);
        let is_skin = near(26.0, [11.0, 16.0])
            * smoothstep(0.72, 0.62, saturation)
            * smoothstep(0.06, 0.12, saturation);
        let grey = if self.takes_greys { 0.85 * (1.0 - is_colored) } else { 0.0 };
        let wanted = (near(self.hue, [18.0, 34.0]) * is_colored + grey).max(is_partisan);
        let amount = if self.takes_skin { wanted.max(0.6 * is_skin) } else { wanted * (1.0 - is_skin) };
        // Half of one colour and half of another is mud, so each is pushed to be dyed or not.
        (if is_colored < 0.5 { amount.min(1.0) } else { smoothstep(0.2, 0.45, amount) })
            * smoothstep(0.03, 0.12, value)
    }

    pub fn apply(&self, image: &Image, team: Vec3) -> Image {
        // Neighbours are often equal, and the colour of one is all that matters.
        let mut last = None;
        let dyed = |&color: &[u8; 4]| match last {
            Some((from, to)) if from == color => to,
            _ => {
                let own = vec3(color[0].into(), color[1].into(), color[2].into());
                let light = (own.max_element() * self.gain).min(235.0);
                let [red, green, blue] =
                    own.lerp(team * light, self.amount(color)).to_array().map(|x| (x + 0.5) as u8);
                last.insert((color, [red, green, blue, color[3]])).1
            }
        };
        Image { rgba: image.rgba.as_chunks::<4>().0.iter().flat_map(dyed).collect(), ..*image }
    }
}
