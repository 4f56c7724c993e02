//! `render`: a model as a picture, a looping GIF or a contact sheet.

mod blank;
mod sheet;
mod turntable;

use std::path::PathBuf;

use blank::{visibility, why_blank};
use image::ImageFormat;
use md3::{Animation, Asset};
use sheet::Sheet;
use turntable::{Shot, Turntable};

use super::flags::{AssetFlags, MODEL_HELP, OutfitFlags, PictureFlags, first_given, parse_number};
use super::frame_flags::FrameFlags;
use super::{Failure, Outcome, open_picture};
use crate::content::Subject;
use crate::platform::error::{Error, Result};
use crate::platform::pictures::PictureFile;
use crate::platform::terminal;
use crate::render::{Antialias, BACKGROUND, Color, Offscreen};
use crate::viewer::preview::{MAX_GIF_SECONDS, Playback, Playhead, Preview, animated_pieces};

const MAX_SHEET_CELLS: u32 = 96;
/// One turn of `--spin` takes at least this long.
const MIN_SPIN_SECONDS: f32 = 4.0;
/// Materials start over after an hour.
const MAX_TIME: f32 = 3600.0;
/// A still whose [`visibility`] is less than this may have a better moment.
const FAINT: f32 = 0.003;
/// A moment must show this many times as much as the start, to be drawn in its place.
const MUCH_MORE: f32 = 4.0;
const MOMENTS_TRIED: u32 = 16;

#[derive(clap::Args)]
pub(super) struct Command {
    #[arg(help = MODEL_HELP)]
    model: String,
    /// A .png, .jpg or .tga; or a .gif, which loops the animation
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    frames: FrameFlags,
    /// An animation, such as LEGS_RUN; for a player, give it twice for both legs and torso
    #[arg(long, value_name = "NAME")]
    animation: Vec<String>,
    /// The moment to draw, or where a GIF starts [default: 0, or a moment that shows something]
    #[arg(long, value_name = "SECONDS", value_parser = parse_time, allow_negative_numbers = true)]
    time: Option<f32>,
    /// A GIF's length [default: once through the animation, or through the materials' motion]
    #[arg(long, value_name = "SECONDS", value_parser = parse_duration, allow_negative_numbers = true)]
    duration: Option<f32>,
    /// Where it is seen from, in degrees: round from its front to its left, then above
    #[arg(long, value_name = "YAW[,PITCH]", default_value = "35,12", value_parser = parse_angle, allow_hyphen_values = true)]
    angle: Angle,
    /// Draw each keyframe of the animation side by side
    #[arg(long)]
    sheet: bool,
    /// Go once round the model in a GIF
    #[arg(long, conflicts_with = "sheet")]
    spin: bool,
    /// Leave the background transparent
    #[arg(long)]
    transparent: bool,
    /// Show the weapon's muzzle flash
    #[arg(long)]
    flash: bool,
    /// 1 or 2 for the simpler _1 and _2 files, where a part has them
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u8).range(0..=2))]
    lod: u8,
    #[command(flatten)]
    outfit: OutfitFlags,
    #[command(flatten)]
    assets: AssetFlags,
    #[command(flatten)]
    picture: PictureFlags,
}

/// Where the eye is, in degrees.
#[derive(Clone, Copy)]
struct Angle {
    yaw: f32,
    pitch: f32,
}

fn parse_angle(text: &str) -> Result<Angle, String> {
    let (yaw, pitch) = text.split_once(',').unwrap_or((text, "0"));
    // From exactly above or below, the camera would have no way up.
    Ok(Angle { yaw: parse_number(yaw)?, pitch: parse_number(pitch)?.clamp(-89.9, 89.9) })
}

fn parse_time(text: &str) -> Result<f32, String> {
    let seconds = parse_number(text)?;
    if (0.0..=MAX_TIME).contains(&seconds) {
        Ok(seconds)
    } else {
        Err(format!("give from 0 to {MAX_TIME} seconds"))
    }
}

fn parse_duration(text: &str) -> Result<f32, String> {
    let seconds = parse_number(text)?;
    if seconds > 0.0 && seconds <= MAX_GIF_SECONDS {
        Ok(seconds)
    } else {
        Err(format!("give more than 0 and at most {MAX_GIF_SECONDS} seconds"))
    }
}

impl Command {
    pub fn run(self) -> Outcome {
        let assets = self.assets.open()?;
        let file = open_picture(&self.out, assets.reads())?;
        let is_loop = file.format == ImageFormat::Gif && !self.sheet;
        self.check_flags(file.format, is_loop).map_err(Failure::Usage)?;

        let subject = Subject::load(&self.outfit.on(&self.model), &assets)?;
        // Only now is it known which files are inputs.
        file.file.check()?;
        let playback = self.playback(&subject.asset)?;
        let mut preview = self.preview(&subject)?;

        let best_visibility = if is_loop {
            self.write_loop(file, &mut preview, &playback)?
        } else if self.sheet {
            self.write_sheet(file, &mut preview, &playback)?
        } else {
            self.write_still(file, &mut preview, &playback)?
        };
        if best_visibility == 0.0 {
            terminal::warn(format_args!("{}: nothing to draw: {}", self.model, why_blank(&preview)));
        }
        Ok(())
    }

    /// Fails if a flag does not apply to the kind of file.
    fn check_flags(&self, format: ImageFormat, is_loop: bool) -> Result<(), String> {
        if self.transparent && format == ImageFormat::Jpeg {
            return Err("a JPEG cannot be transparent; write a .png".into());
        }
        match first_given(&[(self.spin, "--spin"), (self.duration.is_some(), "--duration")]) {
            Some(flag) if !is_loop => Err(format!("{flag} needs --out to be a .gif, and no --sheet")),
            _ => Ok(()),
        }
    }

    /// What the legs and the torso do. With no `--animation`, a part idles unless it was given a frame.
    fn playback(&self, asset: &Asset) -> Result<Playback> {
        let mut playback = self.frames.playback(asset, &self.animation)?;
        if self.animation.is_empty() {
            let assembly = asset.assembly();
            for part in 0..animated_pieces(assembly).len() {
                if !self.frames.are_given()[part] {
                    let idle = [Animation::LegsIdle, Animation::TorsoStand][part];
                    playback.clips[part] = Some(assembly.config().clip(idle));
                }
            }
        }
        Ok(playback)
    }

    /// Fails if `--flash` has nothing to show. `--lod` is for whichever parts have simpler files, so it cannot fail.
    fn preview(&self, subject: &Subject) -> Result<Preview> {
        let mut preview = Preview::new(subject.drawable().clone());
        let model = &self.model;
        if self.flash && !preview.has_flash() {
            let remedy = if subject.asset.player().is_some() {
                "give a --weapon that has one"
            } else {
                "leave it out"
            };
            return Err(Error::new(format!("{model}: has no muzzle flash for --flash to show; {remedy}")));
        }
        if self.lod > 0 && preview.lod_count() == 1 {
            terminal::warn(format_args!(
                "{model}: has no simpler _1 file, so --lod {} shows it in full",
                self.lod
            ));
        }
        preview.shows_flash = self.flash;
        preview.set_lod(self.lod.into());
        Ok(preview)
    }

    fn background(&self) -> Color {
        if self.transparent { [0; 4] } else { BACKGROUND }
    }

    fn turntable<'a>(&self, preview: &'a mut Preview, size: [u32; 2]) -> Result<Turntable<'a>> {
        // One picture is worth the cost on any driver.
        let antialias = if self.picture.antialias == Antialias::Off { Antialias::Off } else { Antialias::On };
        let offscreen = pollster::block_on(Offscreen::new(size, antialias))?;
        Ok(Turntable { preview, offscreen, pitch: self.angle.pitch, background: self.background() })
    }

    /// Writes a GIF. Like the next two, it returns the greatest [`visibility`] of its pictures.
    fn write_loop(&self, mut file: PictureFile, preview: &mut Preview, playback: &Playback) -> Result<f32> {
        let usual_seconds = match playback.length(preview) {
            // The animation plays a whole number of times in one turn, so that the loop joins up.
            Some(once) if self.spin => once * (MIN_SPIN_SECONDS / once).ceil(),
            None if self.spin => MIN_SPIN_SECONDS,
            length => length.unwrap_or(0.0),
        };
        let moments = playback.gif(self.time.unwrap_or(0.0), self.duration.unwrap_or(usual_seconds));
        let degrees_per_picture = if self.spin { 360.0 / moments.len() as f32 } else { 0.0 };
        let mut shots = Vec::new();
        for (index, at) in moments.into_iter().enumerate() {
            shots.push(Shot { at, yaw: self.angle.yaw + degrees_per_picture * index as f32 });
        }

        let mut best_visibility: f32 = 0.0;
        let mut turntable = self.turntable(preview, self.picture.size())?;
        let mut pictures = turntable.draw_all(&shots).map(|picture| {
            let picture = picture?;
            best_visibility = best_visibility.max(visibility(&picture, self.background()));
            Ok(picture)
        });
        let bytes = pollster::block_on(file.encode_loop(async move || pictures.next()))?;
        file.file.write(&bytes)?;
        Ok(best_visibility)
    }

    /// Writes the keyframes of the longer clip side by side. Too many are thinned out evenly.
    fn write_sheet(&self, file: PictureFile, preview: &mut Preview, playback: &Playback) -> Result<f32> {
        let part = playback.leading_part();
        let keyframes = playback.clips[part].map_or(1, |clip| clip.count.max(1));
        let fps = playback.clips[part].map_or(1.0, |clip| clip.fps);
        let cells = keyframes.min(MAX_SHEET_CELLS);
        let mut shots = Vec::new();
        for cell in 0..cells {
            let keyframe = u64::from(cell) * u64::from(keyframes) / u64::from(cells);
            let at = playback.at(keyframe as f32 / fps);
            // `--time` moves only the materials, so that each cell stays on its keyframe.
            let seconds = at.seconds + self.time.unwrap_or(0.0);
            shots.push(Shot { at: Playhead { seconds, ..at }, yaw: self.angle.yaw });
        }

        let mut best_visibility: f32 = 0.0;
        let mut sheet = Sheet::new(self.picture.size(), cells, self.background());
        let mut turntable = self.turntable(preview, sheet.cell_size)?;
        for (cell, picture) in turntable.draw_all(&shots).enumerate() {
            let picture = picture?;
            best_visibility = best_visibility.max(visibility(&picture, self.background()));
            sheet.place(cell as u32, picture, shots[cell].at.frames[part].nearest());
        }
        file.write_still(sheet.image)?;
        Ok(best_visibility)
    }

    /// Writes one picture. With no `--time`, one that is all but blank gives way to a later moment that is not.
    fn write_still(&self, file: PictureFile, preview: &mut Preview, playback: &Playback) -> Result<f32> {
        let length = playback.length(preview);
        let mut turntable = self.turntable(preview, self.picture.size())?;
        let mut draw_at = |seconds: f32| -> Result<Still> {
            let picture = turntable.draw(Shot { at: playback.at(seconds), yaw: self.angle.yaw })?;
            Ok(Still { seconds, visibility: visibility(&picture, self.background()), picture })
        };

        let mut best = draw_at(self.time.unwrap_or(0.0))?;
        if let Some(length) = length
            && self.time.is_none()
            && best.visibility < FAINT
        {
            let enough = best.visibility * MUCH_MORE;
            for moment in 1..MOMENTS_TRIED {
                // The time is rounded to hundredths, so that the one which is printed gives this very picture.
                let seconds = (length * moment as f32 / MOMENTS_TRIED as f32 * 100.0).round() / 100.0;
                let other = draw_at(seconds)?;
                if other.visibility > best.visibility.max(enough) {
                    best = other;
                }
            }
            if best.seconds > 0.0 {
                let model = &self.model;
                terminal::note(format_args!(
                    "{model}: little shows at its start, so it is drawn at --time {}",
                    best.seconds
                ));
            }
        }
        file.write_still(best.picture)?;
        Ok(best.visibility)
    }
}

/// A picture of one moment.
struct Still {
    seconds: f32,
    visibility: f32,
    picture: image::RgbaImage,
}
