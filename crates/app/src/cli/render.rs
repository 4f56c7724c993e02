//! `render`: a model as a picture, a looping GIF or a contact sheet.

use std::collections::HashMap;
use std::path::PathBuf;

use glam::Vec3;
use image::{ImageFormat, RgbaImage};
use md3::{Animation, Blend, Bounds, Clip, Part};
use md3_wgpu::Mesh;

use super::flags::{AssetFlags, FrameFlags, MODEL_HELP, OutfitFlags, PictureFlags, parse_number};
use super::pictures::{GIF_FPS, PictureFile, Sheet};
use super::{Failure, Outcome};
use crate::content::Subject;
use crate::error::{Error, Result};
use crate::render::{Antialias, Camera, Frame, Offscreen, extent};
use crate::terminal;

const FOV: f32 = 24.0;
const MARGIN: f32 = 1.1;
const MOST_CELLS: u32 = 96;
const LONGEST_GIF_SECONDS: f32 = 30.0;
const SPIN_SECONDS: f32 = 4.0;

#[derive(clap::Args)]
pub(super) struct Command {
    #[arg(help = MODEL_HELP)]
    model: String,
    /// A .png, .jpg or .tga; or a .gif, which loops the animation
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    frames: FrameFlags,
    /// A player's animation, such as LEGS_RUN; give it twice for both legs and torso
    #[arg(long, value_name = "NAME")]
    animation: Vec<String>,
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

/// One picture.
struct Shot {
    frames: [Blend; 2],
    /// The frame of the part that leads.
    number: u32,
    seconds: f32,
    yaw: f32,
}

/// What plays on the legs and the torso; `None` holds the frames that were asked for.
type Clips = [Option<Clip>; 2];

impl Command {
    pub fn run(self) -> Outcome {
        let file = PictureFile::open(&self.out)?;
        let loops = file.format == ImageFormat::Gif && !self.sheet;
        if self.transparent && file.format == ImageFormat::Jpeg {
            return Err(Failure::Usage("a JPEG cannot be transparent; write a .png".into()));
        }
        if self.spin && !loops {
            return Err(Failure::Usage("--spin needs --out to be a .gif".into()));
        }
        let assets = self.assets.open()?;
        let subject = Subject::load(&self.outfit.on(&self.model), &assets)?;
        file.file.check()?;
        let shots = self.shots(&subject, loops)?;

        let mut frame = Frame::new(Camera::new(Vec3::X, Vec3::ZERO, FOV));
        if self.transparent {
            frame.background = [0; 4];
        }
        let sheet = self.sheet.then(|| Sheet::new(self.picture.size(), shots.len() as u32, frame.background));
        let size = sheet.as_ref().map_or(self.picture.size(), |sheet| sheet.cell);
        // One picture is worth the cost on any driver.
        let antialias = if self.picture.antialias == Antialias::Off { Antialias::Off } else { Antialias::On };
        let mut renderer = ShotRenderer {
            offscreen: Offscreen::with(size, antialias)?,
            camera: self.camera(&subject, &shots, size),
            command: &self,
            subject: &subject,
            meshes: HashMap::new(),
            background: frame.background,
        };
        let progress = terminal::progress(shots.len() as u64, "frames");
        let pictures = progress.wrap_iter(shots.iter()).map(|shot| renderer.draw(shot));
        if loops {
            file.write_loop(pictures)?;
        } else if let Some(mut sheet) = sheet {
            for ((index, shot), picture) in (0..).zip(&shots).zip(pictures) {
                sheet.place(index, picture?, shot.number);
            }
            file.write_still(sheet.image)?;
        } else {
            file.write_still(renderer.draw(&shots[0])?)?;
        }
        Ok(())
    }

    fn clips(&self, subject: &Subject, moving: bool) -> Result<Clips> {
        let Some(player) = subject.asset.player() else {
            if !self.animation.is_empty() {
                return Err(Error::new(format!(
                    "{}: is not a player, so it has no named animations",
                    self.model
                )));
            }
            return Ok([moving.then(|| subject.all_frames(Part::Legs)), None]);
        };
        let animations: Result<Vec<Animation>, md3::Error> =
            self.animation.iter().map(|name| name.parse()).collect();
        let mut animations =
            animations.map_err(|error| Error::new(format!("{error} (`md3-arena info` lists them)")))?;
        if animations.is_empty() && moving {
            animations = vec![Animation::LegsIdle, Animation::TorsoStand];
        }
        let last = |moves: fn(Animation) -> bool| {
            animations.iter().rfind(|&&a| moves(a)).map(|&a| player.config().clip(a))
        };
        Ok([last(Animation::moves_legs), last(Animation::moves_torso)])
    }

    fn shots(&self, subject: &Subject, loops: bool) -> Result<Vec<Shot>> {
        let (held, clips) = (self.frames.of(&subject.asset)?, self.clips(subject, loops || self.sheet)?);
        // The longer animation sets the length.
        let duration = |part: usize| clips[part].map_or(-1.0, |clip| clip.duration());
        let lead = usize::from(duration(1) > duration(0));
        let shot = |seconds: f32, turn: f32| {
            let frames = [0, 1].map(|part| clips[part].map_or(held[part], |clip| clip.at(seconds)));
            Shot { frames, number: frames[lead].nearest(), seconds, yaw: self.angle[0] + 360.0 * turn }
        };
        let Some(clip) = clips[lead].filter(|_| loops || self.sheet) else { return Ok(vec![shot(0.0, 0.0)]) };
        if self.sheet {
            let (steps, cells) = (clip.count.max(1), clip.count.clamp(1, MOST_CELLS));
            let step = |cell| u64::from(cell) * u64::from(steps) / u64::from(cells);
            return Ok((0..cells).map(|cell| shot(step(cell) as f32 / clip.fps, 0.0)).collect());
        }
        // One that does not loop stays on its last frame for a step, so that it is seen.
        let once = clip.count.max(1) as f32 / clip.fps;
        let seconds =
            if self.spin { once * (SPIN_SECONDS / once).ceil() } else { once }.min(LONGEST_GIF_SECONDS);
        let count = (seconds * GIF_FPS as f32).round().max(1.0);
        let parts = (0..count as u32).map(|index| index as f32 / count);
        // The animation starts over, but materials run on.
        let turn = |part| if self.spin { part } else { 0.0 };
        Ok(parts
            .map(|part| Shot { seconds: part * seconds, ..shot(part * seconds % once, turn(part)) })
            .collect())
    }

    /// One target and distance that hold every shot.
    fn camera(&self, subject: &Subject, shots: &[Shot], size: [u32; 2]) -> Camera {
        let points = |shot: &Shot| subject.positions(shot.frames, self.flash);
        let bounds = shots.iter().filter_map(|shot| Bounds::of(points(shot))).reduce(Bounds::union);
        let (target, size) = (bounds.map_or(Vec3::ZERO, Bounds::center), extent(size));
        let fitted = |shot| self.view_of(shot, target, 1.0).fitted(points(shot), size.x / size.y, MARGIN);
        let distance = shots.iter().map(|shot| fitted(shot).distance()).fold(0.0, f32::max);
        self.view_of(&shots[0], target, distance)
    }

    fn view_of(&self, shot: &Shot, target: Vec3, distance: f32) -> Camera {
        Camera::orbiting(target, shot.yaw, self.angle[1], distance, FOV)
    }
}

struct ShotRenderer<'a> {
    command: &'a Command,
    subject: &'a Subject,
    offscreen: Offscreen,
    camera: Camera,
    /// By piece.
    meshes: HashMap<usize, Option<Mesh>>,
    background: [u8; 4],
}

impl ShotRenderer<'_> {
    fn draw(&mut self, shot: &Shot) -> Result<RgbaImage> {
        let camera = self.command.view_of(shot, self.camera.target, self.camera.distance());
        let mut frame =
            Frame { background: self.background, time: shot.seconds.into(), ..Frame::new(camera) };
        for placed in self.subject.placed(shot.frames, self.command.flash) {
            let build = || self.subject.mesh(&placed, self.command.lod, |_| true);
            if let Some(mesh) = self.meshes.entry(placed.index).or_insert_with(build) {
                frame.models.add_mesh(mesh, placed.transform, placed.frames);
            }
        }
        self.offscreen.capture(&frame)
    }
}
