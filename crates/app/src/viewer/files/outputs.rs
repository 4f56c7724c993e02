//! The files that the viewer writes. Each function finds a bad name at once, and returns the slow part.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::RgbaImage;
use md3::gltf::Options;
use md3::material::Image;
use md3::{Asset, ReadLog};

use super::Report;
use crate::content::{Assets, NewSkin, PackJob, Packed, Subject};
use crate::platform::Watch;
use crate::platform::error::Result;
use crate::platform::jobs::{Progress, Work};
use crate::platform::output::{Output, Replace};
use crate::platform::pictures::PictureFile;
use crate::render::{Antialias, Offscreen};
use crate::viewer::preview::{Playhead, export_gltf};
use crate::viewer::viewport::Viewport;

/// The dialog gives the name of a file that exists only once the user has agreed to replace it. That holds for the
/// file as it is now: the writer still refuses one that is saved or made meanwhile, or that the viewer has read.
const AS_AGREED: Replace = Replace::Anything { input: None };

fn saved(path: &Path) -> Report {
    Report::of(format!("Saved {}", path.display()))
}

pub(crate) fn picture(
    path: &Path,
    mut view: Viewport,
    at: Playhead,
    reads: &ReadLog,
) -> Result<impl Work<Report> + use<>> {
    let mut file = PictureFile::open(path, AS_AGREED, reads)?;
    let report = saved(path);
    Ok(async move |progress: &Progress| {
        progress.report("drawing", 0.0);
        let mut offscreen = Offscreen::new(view.picture_size, Antialias::On).await?;
        let picture = offscreen.capture(&view.picture(at)).await?;
        let bytes = file.encode_still(picture)?;
        progress.commit();
        file.file.write(&bytes)?;
        Ok(report)
    })
}

pub(crate) fn gif(
    path: &Path,
    mut view: Viewport,
    moments: Vec<Playhead>,
    reads: &ReadLog,
) -> Result<impl Work<Report> + use<>> {
    let mut file = PictureFile::open(path, AS_AGREED, reads)?;
    let report = saved(path);
    Ok(async move |progress: &Progress| {
        progress.report("drawing", 0.0);
        let mut offscreen = Offscreen::new(view.picture_size, Antialias::On).await?;
        let mut left = moments.iter().enumerate();
        let next_picture = async || {
            let (done, &at) = left.next()?;
            progress.report("drawing", done as f32 / moments.len() as f32);
            Some(offscreen.capture(&view.picture(at)).await)
        };
        let bytes = file.encode_loop(next_picture).await?;
        progress.commit();
        file.file.write(&bytes)?;
        Ok(report)
    })
}

pub(crate) fn template<Draw>(
    path: &Path,
    draw: Draw,
    reads: &ReadLog,
) -> Result<impl Work<Report> + use<Draw>>
where
    Draw: FnOnce() -> Result<Image, md3::Error> + Send + 'static,
{
    let file = PictureFile::open(path, AS_AGREED, reads)?;
    let report = saved(path);
    Ok(async move |progress: &Progress| {
        progress.report("drawing", 0.0);
        let Image { width, height, rgba } = draw()?;
        progress.commit();
        file.write_still(RgbaImage::from_raw(width, height, rgba).unwrap_or_default())?;
        Ok(report)
    })
}

pub(crate) fn export(
    path: &Path,
    subject: Arc<Subject>,
    options: Options,
) -> Result<impl Work<Report> + use<>> {
    let output = Output::open(path, AS_AGREED, subject.reads())?;
    let report = saved(path);
    Ok(async move |progress: &Progress| {
        progress.report("exporting", 0.0);
        let notes = export_gltf(&subject, &options, output, progress)?;
        Ok(Report { notes, ..report })
    })
}

/// `games` are what the game will have besides.
pub(crate) fn pack(path: &Path, folder: PathBuf, games: Vec<PathBuf>) -> Result<impl Work<Report> + use<>> {
    let reads = ReadLog::new();
    // The dialog has asked before replacing a pk3, even one in the game's folder.
    let job = PackJob::open(path, true, &reads)?;
    Ok(async move |progress: &Progress| {
        let assets = Assets::open_noting(&games, &reads)?;
        let packed = job.reporting_to(progress).run(&folder, &assets.files, Default::default(), &[])?;
        let outcome = if packed.failure_count() > 0 {
            let cause = "it would fail in the game. If the game has what is missing, add its folder from the File menu.";
            Report {
                failed: true,
                ..Report::of(format!("{} was not written: {cause}", packed.path.display()))
            }
        } else {
            let next_step = Some(Packed::WHERE_IT_GOES);
            Report { next_step, console_command: packed.console_command(), ..saved(&packed.path) }
        };
        let changes = packed.pack.changes.iter().map(ToString::to_string);
        let notes = changes.chain(packed.pack.notes.iter().map(ToString::to_string)).collect();
        Ok(Report { notes, findings: packed.pack.findings, ..outcome })
    })
}

/// The skin takes the folder's name. Returns its MODEL too.
pub(crate) fn new_skin(asset: &Asset, folder: &Path) -> Result<(String, Report)> {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let NewSkin { copy, warning, .. } = NewSkin::write(asset, &name, folder)?;
    let next = if Watch::SEES_SAVES {
        "It reloads as you save"
    } else {
        "Unzip it, paint, and drop the folder here"
    };
    let summary = format!("Made {} in {}. {next}.", copy.model, folder.display());
    let mut notes: Vec<String> = warning.into_iter().collect();
    notes.extend(
        copy.images.iter().map(|(image, template)| format!("Paint {image} (UV template: {template})")),
    );
    notes.extend(copy.changes.iter().map(ToString::to_string));
    Ok((copy.model, Report { notes, ..Report::of(summary) }))
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::sync::mpsc;
    use std::time::Duration;

    use super::*;
    use crate::platform::jobs::Job;

    fn one_pixel() -> Result<Image, md3::Error> {
        Ok(Image { width: 1, height: 1, rgba: vec![255; 4] })
    }

    /// Cancels `work` before it starts, and waits until it has stopped.
    fn cancel(work: impl Work<Report>) {
        let (to_work, from_test) = mpsc::channel::<()>();
        let (to_test, from_work) = mpsc::channel::<()>();
        let job = Job::start("Writing".into(), async move |progress| {
            let _dropped_at_the_end = to_test;
            let _ = from_test.recv();
            work(progress).await
        });
        assert!(job.cancel());
        drop(to_work);
        assert!(from_work.recv().is_err());
    }

    #[test]
    fn a_pack_tells_how_far_it_is_and_says_how_to_install_it_and_a_cancelled_one_writes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("gold.pk3");
        let wisp = Asset::load(&Assets::open(&[]).unwrap().files, "wisp").unwrap();
        new_skin(&wisp, &folder.path().join("gold")).unwrap();
        let work = || pack(&path, folder.path().join("gold"), Vec::new()).unwrap();

        cancel(work());
        assert!(!path.exists());

        let job = Job::start("Packing".into(), work());
        let report = job.wait(Duration::MAX).unwrap().unwrap();
        assert!(job.status().is_some_and(|status| status.stage == "zipping" && status.fraction > 0.9));
        assert!(path.exists() && report.needs_reading() && report.next_step.unwrap().contains("baseq3"));
        assert_eq!(report.console_command.unwrap(), "/model wisp/gold");
    }

    #[test]
    fn a_file_that_is_made_or_saved_after_the_dialog_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.png");
        for theirs in ["made meanwhile", "and then saved again"] {
            let work = template(&path, one_pixel, &ReadLog::new()).unwrap();
            fs::write(&path, theirs).unwrap();
            assert!(pollster::block_on(work(&Progress::default())).is_err());
            assert_eq!(fs::read_to_string(&path).unwrap(), theirs);
        }
        let work = template(&path, one_pixel, &ReadLog::new()).unwrap();
        pollster::block_on(work(&Progress::default())).unwrap();
        assert_eq!(image::open(&path).unwrap().width(), 1);
    }
}
