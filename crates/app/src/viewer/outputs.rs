//! The files that the viewer writes. Each function finds a bad name at once, and returns the slow part.

use std::path::{Path, PathBuf};

use image::RgbaImage;
use md3::Asset;
use md3::gltf::Options;
use md3::pack::Change;

use super::job::Report;
use super::timeline::Timeline;
use super::uv::Layout;
use crate::content::{Assets, Choice, Subject};
use crate::platform::error::Result;
use crate::platform::output::{FileSet, Kind, Output, Replace};
use crate::platform::pictures::PictureFile;
use crate::render::{Antialias, Frame, Offscreen};

pub(super) type Work = Box<dyn FnOnce() -> Result<Report> + Send>;

fn saved(path: &Path) -> Report {
    Report::of(format!("Saved {}", path.display()))
}

/// A GIF of them all, or a still of the first.
pub(super) fn pictures(path: &Path, frames: Vec<Frame>, size: [u32; 2]) -> Result<Work> {
    let (file, report) = (PictureFile::open(path)?, saved(path));
    Ok(Box::new(move || {
        let mut offscreen = Offscreen::new(size, Antialias::On)?;
        match file.format {
            image::ImageFormat::Gif => {
                file.write_loop(frames.iter().map(|frame| offscreen.capture(frame)))?
            }
            _ => file.write_still(offscreen.capture(&frames[0])?)?,
        }
        Ok(report)
    }))
}

pub(super) fn template(path: &Path, layout: &Layout<'_>) -> Result<Work> {
    let (file, report, template) = (PictureFile::open(path)?, saved(path), layout.template()?);
    let image = RgbaImage::from_raw(template.width, template.height, template.rgba).unwrap_or_default();
    Ok(Box::new(move || file.write_still(image).map(|()| report)))
}

/// The controls in the dialog for glTF.
#[derive(Clone, Copy, Default)]
pub(super) struct ExportChoices {
    face_z: bool,
    metres: bool,
    whole_body: bool,
    clips: Clips,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Clips {
    #[default]
    All,
    InView,
    Pose,
}

impl ExportChoices {
    pub fn show(&mut self, ui: &mut egui::Ui, is_player: bool) {
        ui.horizontal_wrapped(|ui| {
            ui.radio_value(&mut self.clips, Clips::All, "Every animation");
            ui.radio_value(&mut self.clips, Clips::InView, "Those in view");
            ui.radio_value(&mut self.clips, Clips::Pose, "This pose");
        });
        ui.horizontal_wrapped(|ui| {
            ui.checkbox(&mut self.face_z, "Face +Z").on_hover_text("That is glTF's own front");
            ui.checkbox(&mut self.metres, "Metres").on_hover_text("At 32 units to one");
            let whole_body = egui::Checkbox::new(&mut self.whole_body, "Whole-body clips");
            ui.add_enabled(is_player && self.clips != Clips::Pose, whole_body)
                .on_hover_text("For programs that play one clip at a time");
        });
    }

    pub fn options(self, timeline: &Timeline, subject: &Subject) -> Options {
        let mut options = Options::default();
        (options.face_z, options.metres, options.whole_body) = (self.face_z, self.metres, self.whole_body);
        match self.clips {
            Clips::All => {}
            Clips::InView => {
                let names = timeline.lanes.iter().filter_map(|lane| lane.animation.clone());
                options.clips = names.filter(|name| subject.asset.clip(name).is_ok()).collect();
                options.clips.dedup();
            }
            Clips::Pose => options.pose = Some(timeline.shot(subject).frames),
        }
        options
    }
}

pub(super) fn export(path: &Path, assets: Assets, choice: Choice, options: Options) -> Result<Work> {
    let mut file = Output::open(path, Replace::Older(Kind::GLB))?;
    let report = saved(path);
    Ok(Box::new(move || {
        let export = choice.open(&assets)?.export(&options)?;
        file.write(&export.glb)?;
        Ok(Report { notes: export.warnings.iter().map(ToString::to_string).collect(), ..report })
    }))
}

fn notes_of(changes: &[Change]) -> impl Iterator<Item = String> {
    changes.iter().map(|change| format!("{}: {}", change.name, change.description))
}

/// `games` are what the game will have besides, and may include `folder` itself.
pub(super) fn pack(path: &Path, folder: PathBuf, mut games: Vec<PathBuf>) -> Result<Work> {
    let mut file = Output::open(path, Replace::Older(Kind::PK3))?;
    games.retain(|game| game.canonicalize().ok() != folder.canonicalize().ok());
    Ok(Box::new(move || {
        let pack = md3::pack::pack(&Assets::open(&games)?.files, &folder)?;
        let failed = pack.findings.iter().any(md3::check::Finding::is_failure);
        let summary = if failed {
            format!(
                "{} was not written: it would fail in the game. If the game has what is missing, add its folder from the File menu.",
                file.path.display()
            )
        } else {
            file.write(&pack.pk3)?;
            saved(&file.path).summary
        };
        Ok(Report { summary, failed, notes: notes_of(&pack.changes).collect(), findings: pack.findings })
    }))
}

/// The skin takes the folder's name. Returns its MODEL too.
pub(super) fn new_skin(asset: &Asset, folder: &Path) -> Result<(String, Report)> {
    let copy = md3::pack::new_skin(asset, &folder.file_name().unwrap_or_default().to_string_lossy())?;
    let mut set = FileSet::default();
    for (name, bytes) in &copy.files {
        set.add_inside(folder, name, bytes, Replace::Nothing { advice: "name another folder" })?;
    }
    set.write()?;
    let images =
        copy.images.iter().map(|(image, template)| format!("Paint {image} (UV template: {template})"));
    let summary = format!("Made {} in {}. It reloads as you save.", copy.model, folder.display());
    let notes = images.chain(notes_of(&copy.changes)).collect();
    Ok((copy.model, Report { notes, ..Report::of(summary) }))
}
