//! `render`: a model as a picture, a looping GIF or a contact sheet.

use std::path::PathBuf;

use image::{ImageFormat, RgbaImage};
use md3::{Animation, Clip};

use super::flags::{AssetFlags, FrameFlags, MODEL_HELP, OutfitFlags, PictureFlags, parse_number};
use super::studio::{Studio, Take};
use super::{Failure, Outcome, open_picture};
use crate::content::{LONGEST_GIF_SECONDS, Playback, Shot, Subject};
use crate::platform::error::{Error, Result};
use crate::platform::pictures::{PictureFile, Sheet};
use crate::platform::terminal;
use crate::render::{Antialias, BACKGROUND, Offscreen};

const MOST_CELLS: u32 = 96;
const SPIN_SECONDS: f32 = 4.0;
/// Materials start over after an hour.
const LATEST_SECONDS: f32 = 3600.0;
/// A picture that differs from the background by less than this, on average, may have a better moment.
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
    angle: [f32; 2],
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
    #[arg(long, value_name = "N", default_value_t = 0)]
    lod: usize,
    #[command(flatten)]
    outfit: OutfitFlags,
    #[command(flatten)]
    assets: AssetFlags,
    #[command(flatten)]
    picture: PictureFlags,
}

fn parse_angle(text: &str) -> Result<[f32; 2], String> {
    let (yaw, pitch) = text.split_once(',').unwrap_or((text, "0"));
    Ok([parse_number(yaw)?, parse_number(pitch)?.clamp(-89.9, 89.9)])
}

fn parse_time(text: &str) -> Result<f32, String> {
    let seconds = Some(parse_number(text)?).filter(|seconds| (0.0..=LATEST_SECONDS).contains(seconds));
    seconds.ok_or_else(|| format!("give from 0 to {LATEST_SECONDS} seconds"))
}

fn parse_duration(text: &str) -> Result<f32, String> {
    let seconds =
        Some(parse_number(text)?).filter(|&seconds| seconds > 0.0 && seconds <= LONGEST_GIF_SECONDS);
    seconds.ok_or_else(|| format!("give more than 0 and at most {LONGEST_GIF_SECONDS} seconds"))
}

impl Command {
    pub fn run(self) -> Outcome {
        let file = open_picture(&self.out)?;
        let loops = file.format == ImageFormat::Gif && !self.sheet;
        if self.transparent && file.format == ImageFormat::Jpeg {
            return Err(Failure::Usage("a JPEG cannot be transparent; write a .png".into()));
        }
        let for_loops = [(self.spin, "--spin"), (self.duration.is_some(), "--duration")];
        if let Some((_, flag)) = for_loops.iter().find(|(given, _)| *given && !loops) {
            return Err(Failure::Usage(format!("{flag} needs --out to be a .gif, and no --sheet")));
        }
        let assets = self.assets.open()?;
        let subject = Subject::load(&self.outfit.on(&self.model), &assets)?;
        file.file.check()?;
        let playback = Playback { held: self.frames.of(&subject.asset)?, clips: self.clips(&subject)? };
        let most_shown = match (loops, self.sheet) {
            (true, _) => self.write_loop(file, &subject, &playback)?,
            (_, true) => self.write_sheet(file, &subject, &playback)?,
            _ => self.write_still(file, &subject, &playback)?,
        };
        if most_shown == 0.0 {
            terminal::warn(format_args!("{}: nothing to draw: {}", self.model, why_blank(&subject)));
        }
        Ok(())
    }

    /// What plays on the legs and the torso. With no `--animation`, a part idles unless it was given a frame.
    fn clips(&self, subject: &Subject) -> Result<[Option<Clip>; 2]> {
        let config = subject.drawable.figure().assembly().config();
        let idle = match subject.asset.player() {
            Some(_) => [Animation::LegsIdle, Animation::TorsoStand].map(|idle| Some(config.clip(idle))),
            None => [Some(config.clip(Animation::LegsIdle)), None],
        };
        let is_free = self.frames.are_given().map(|given| !given && self.animation.is_empty());
        let mut clips = [0, 1].map(|part| idle[part].filter(|_| is_free[part]));
        for name in &self.animation {
            let named = subject
                .asset
                .clip(name)
                .map_err(|error| Error::new(format!("{error} (`md3-arena info` lists them)")))?;
            for (clip, moves) in clips.iter_mut().zip([named.moves_legs, named.moves_torso]) {
                *clip = moves.then_some(named.clip).or(*clip);
            }
        }
        Ok(clips)
    }

    fn studio<'a>(&self, subject: &'a Subject, size: [u32; 2]) -> Result<Studio<'a>> {
        // One picture is worth the cost on any driver.
        let antialias = if self.picture.antialias == Antialias::Off { Antialias::Off } else { Antialias::On };
        let mut studio = Studio::new(subject, Offscreen::new(size, antialias)?);
        (studio.pitch, studio.lod, studio.firing) = (self.angle[1], self.lod, self.flash);
        studio.background = self.background();
        Ok(studio)
    }

    fn background(&self) -> [u8; 4] {
        if self.transparent { [0; 4] } else { BACKGROUND }
    }

    /// Each of the three returns the [`Studio::most_shown`].
    fn write_loop(&self, file: PictureFile, subject: &Subject, playback: &Playback) -> Result<f32> {
        let length = playback.length(subject);
        let usual = match (length, self.spin) {
            (Some(once), true) => once * (SPIN_SECONDS / once).ceil(),
            (None, true) => SPIN_SECONDS,
            (length, false) => length.unwrap_or(0.0),
        };
        let shots = playback.gif(self.time.unwrap_or(0.0), self.duration.unwrap_or(usual));
        let step = if self.spin { 360.0 / shots.len() as f32 } else { 0.0 };
        let takes: Vec<_> = (0u16..)
            .zip(shots)
            .map(|(index, shot)| Take { shot, yaw: self.angle[0] + step * f32::from(index) })
            .collect();
        let mut studio = self.studio(subject, self.picture.size())?;
        file.write_loop(studio.film(&takes))?;
        Ok(studio.most_shown)
    }

    fn write_sheet(&self, file: PictureFile, subject: &Subject, playback: &Playback) -> Result<f32> {
        let lead = playback.lead();
        let (steps, fps) = playback.clips[lead].map_or((1, 1.0), |clip| (clip.count.max(1), clip.fps));
        let cells = steps.min(MOST_CELLS);
        let take = |cell| {
            let shot = playback.at((u64::from(cell) * u64::from(steps) / u64::from(cells)) as f32 / fps);
            Take {
                shot: Shot { seconds: shot.seconds + self.time.unwrap_or(0.0), ..shot },
                yaw: self.angle[0],
            }
        };
        let takes: Vec<_> = (0..cells).map(take).collect();
        let mut sheet = Sheet::new(self.picture.size(), cells, self.background());
        let mut studio = self.studio(subject, sheet.cell)?;
        for ((index, take), picture) in (0..).zip(&takes).zip(studio.film(&takes)) {
            sheet.place(index, picture?, take.shot.frames[lead].nearest());
        }
        file.write_still(sheet.image)?;
        Ok(studio.most_shown)
    }

    fn write_still(&self, file: PictureFile, subject: &Subject, playback: &Playback) -> Result<f32> {
        let mut studio = self.studio(subject, self.picture.size())?;
        let mut draw = |seconds: f32| -> Result<(f32, f32, RgbaImage)> {
            let (picture, shown) = studio.still(Take { shot: playback.at(seconds), yaw: self.angle[0] })?;
            Ok((seconds, shown, picture))
        };
        let mut best = draw(self.time.unwrap_or(0.0))?;
        if let Some(length) = playback.length(subject).filter(|_| self.time.is_none() && best.1 < FAINT) {
            let enough = best.1 * MUCH_MORE;
            for moment in 1..MOMENTS_TRIED {
                // In hundredths, so that the time which is printed gives this very picture.
                let other = draw((length * moment as f32 / MOMENTS_TRIED as f32 * 100.0).round() / 100.0)?;
                if other.1 > best.1.max(enough) {
                    best = other;
                }
            }
            if best.0 > 0.0 {
                terminal::note(format_args!(
                    "{}: little shows at its start, so it is drawn at --time {}",
                    self.model, best.0
                ));
            }
        }
        file.write_still(best.2)?;
        Ok(best.1)
    }
}

fn why_blank(subject: &Subject) -> String {
    let surfaces = subject.pieces().iter().enumerate().flat_map(|(index, piece)| {
        piece.lods[0].surfaces().iter().zip(subject.drawable.figure().materials(index, 0))
    });
    let materials: Vec<_> = surfaces
        .filter(|(surface, _)| !surface.triangles().is_empty())
        .map(|(_, material)| material)
        .collect();
    let tag = subject.pieces().iter().find_map(|piece| piece.lods[0].tag_names().next());
    match (materials.as_slice(), tag) {
        ([], Some(tag)) => {
            format!("it has tags but no triangles; hang a model from one, as with --attach {tag}=MODEL")
        }
        ([], None) => "it has no triangles".into(),
        (all, _) if all.iter().all(|material| material.stages.is_empty()) => {
            "its materials have no stages, or its skin hides every surface; --texture shows it in another"
                .into()
        }
        _ => "its faces are turned away or clear; try another --angle, --time or --texture".into(),
    }
}
