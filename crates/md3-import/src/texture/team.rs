//! Red and blue skins. The colour that a character wears most becomes the team's, and if that covers too little
//! of it, its greys do too. Skin tones are spared, and light and shade are kept.

use md3::glam::{Vec3, vec3};
use md3::material::Image;

use super::color::Pixel;
use crate::math::{max_by_score, smoothstep};

pub const RED: Vec3 = vec3(1.0, 0.13, 0.11);
pub const BLUE: Vec3 = vec3(0.14, 0.33, 1.0);

/// A team is told at a glance if this share of a player is in its colour.
const ENOUGH: f32 = 0.3;
/// The brightest that a dyed colour gets, of 255.
const MAX_BRIGHTNESS: f32 = 235.0;

/// Which colours change to the team's.
#[derive(Clone, Copy)]
pub struct Dye {
    /// The hue that changes, in degrees.
    hue: f32,
    takes_greys: bool,
    takes_skin: bool,
    /// The factor that lifts the dyed parts of a dark character to where a colour shows.
    gain: f32,
}

struct Hsv {
    /// The hue in degrees.
    hue: f32,
    saturation: f32,
    value: f32,
}

fn rgb([red, green, blue, _]: Pixel) -> Vec3 {
    vec3(red.into(), green.into(), blue.into())
}

impl Hsv {
    fn of(pixel: Pixel) -> Self {
        let color = rgb(pixel) / 255.0;
        let value = color.max_element();
        let chroma = (value - color.min_element()).max(1e-6);
        let sixths = if value == color.x {
            (color.y - color.z) / chroma
        } else if value == color.y {
            2.0 + (color.z - color.x) / chroma
        } else {
            4.0 + (color.x - color.y) / chroma
        };
        Self { hue: 60.0 * sixths, saturation: chroma / value.max(1e-3), value }
    }

    /// 1 within `inner` degrees of `hue`, fading to 0 at `outer`.
    fn near_hue(&self, hue: f32, inner: f32, outer: f32) -> f32 {
        smoothstep(outer, inner, ((self.hue - hue + 540.0) % 360.0 - 180.0).abs())
    }

    /// How clearly the colour is a red or a blue, from 0 to 1.
    fn team_likeness(&self) -> f32 {
        self.near_hue(358.0, 15.0, 22.0).max(self.near_hue(225.0, 25.0, 40.0))
            * smoothstep(0.35, 0.55, self.saturation)
    }

    /// How clearly the colour is a skin tone, from 0 to 1.
    fn skin_likeness(&self) -> f32 {
        self.near_hue(26.0, 11.0, 16.0)
            * smoothstep(0.72, 0.62, self.saturation)
            * smoothstep(0.06, 0.12, self.saturation)
    }
}

impl Dye {
    /// Chooses from the colours of a character's surface, each with its area.
    pub fn choose(surface: &[(Pixel, f32)]) -> Self {
        let total: f32 = surface.iter().map(|(_, area)| area).sum();
        let covered = |dye: &Self| surface.iter().map(|&(color, area)| dye.amount(color) * area).sum::<f32>();
        let of_hue =
            |degrees: u16| Self { hue: degrees.into(), takes_greys: false, takes_skin: false, gain: 1.0 };
        let mut dye = max_by_score((0..360).step_by(15).map(of_hue), covered).unwrap_or(of_hue(0));
        dye.takes_greys = covered(&dye) < ENOUGH * total;
        dye.takes_skin = covered(&dye) < 0.5 * ENOUGH * total;
        let light: f32 =
            surface.iter().map(|&(color, area)| dye.amount(color) * area * Hsv::of(color).value).sum();
        if light > 0.0 {
            dye.gain = (0.6 * covered(&dye) / light).clamp(0.9, 2.5);
        }
        dye
    }

    /// How far a colour changes to the team's, from 0 to 1.
    fn amount(&self, pixel: Pixel) -> f32 {
        let color = Hsv::of(pixel);
        let colorfulness = smoothstep(0.14, 0.28, color.saturation);
        let as_grey = if self.takes_greys { 0.85 * (1.0 - colorfulness) } else { 0.0 };
        // One team's colour must not show on the other.
        let wanted =
            (color.near_hue(self.hue, 18.0, 34.0) * colorfulness + as_grey).max(color.team_likeness());
        let amount = if self.takes_skin {
            wanted.max(0.6 * color.skin_likeness())
        } else {
            wanted * (1.0 - color.skin_likeness())
        };
        // Half of one colour and half of another is mud, so each is pushed to be dyed or not.
        let amount = if colorfulness < 0.5 { amount.min(1.0) } else { smoothstep(0.2, 0.45, amount) };
        // Black stays black.
        amount * smoothstep(0.03, 0.12, color.value)
    }

    fn dyed(&self, pixel: Pixel, team: Vec3) -> Pixel {
        let own = rgb(pixel);
        let brightness = (own.max_element() * self.gain).min(MAX_BRIGHTNESS);
        let [red, green, blue] =
            own.lerp(team * brightness, self.amount(pixel)).to_array().map(|x| (x + 0.5) as u8);
        [red, green, blue, pixel[3]]
    }

    /// An image in a team's colour.
    pub fn apply(&self, image: &Image, team: Vec3) -> Image {
        let mut dyed = image.clone();
        // Neighbours are often equal, and each run of them is worked out once.
        let mut last_color = None;
        let mut last_dyed = Pixel::default();
        for pixel in dyed.rgba.as_chunks_mut().0 {
            let color = Some(u32::from_le_bytes(*pixel));
            if color != last_color {
                last_color = color;
                last_dyed = self.dyed(*pixel, team);
            }
            *pixel = last_dyed;
        }
        dyed
    }
}
