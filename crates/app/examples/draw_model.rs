//! Loads one MD3 with one texture, and draws it between two keyframes.
//!
//! ```text
//! cargo run -p app --example draw_model -- assets/models/players/vanguard/lower.md3 \
//!     assets/models/players/vanguard/default.png 2.4 legs.png
//! ```

use app::{Camera, Frame, Mesh, Offscreen};
use glam::{Affine3A, Vec3};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [model, texture, at, out] = arguments.as_slice() else {
        return Err("usage: draw_model MODEL.md3 TEXTURE FRAME OUT.png".into());
    };
    let model = md3::Model::open(model)?;
    let texture = image::open(texture)?.into_rgba8();
    // 2.4 is 0.6 of frame 2 and 0.4 of frame 3.
    let at: f32 = at.parse()?;

    let bounds = model.bounds(at).ok_or("the model has no vertices")?;
    let eye = bounds.center() + Vec3::new(1.4, 0.9, 0.5) * bounds.size().length();
    let mut frame = Frame::new(Camera::new(eye, bounds.center(), 35.0));
    frame.add(&Mesh::textured(model, texture), Affine3A::IDENTITY, at);

    Offscreen::new(800, 600)?.capture(&frame)?.save(out)?;
    println!("wrote {out}");
    Ok(())
}
