//! The browser's dialog for choosing files or a folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use md3::disk;
use winit::window::Window;

use super::uploads;
use crate::platform::dialog::{Answer, FileDialog, Wanted};

/// Shows the dialog, and returns at once. A new file needs none: the browser asks where to put the download.
pub fn show(request: FileDialog, _window: Arc<Window>, on_answer: impl FnOnce(Answer) + 'static) {
    wasm_bindgen_futures::spawn_local(async move {
        on_answer(match request.wanted {
            Wanted::File => uploads::pick(false).await,
            Wanted::Folder => uploads::pick(true).await,
            Wanted::NewFile(name) => Ok(Some(free_name(Path::new(&name)))),
        });
    });
}

/// `name` or, if the page has such a file, the first of `name2`, `name3` and so on that it has not.
fn free_name(name: &Path) -> PathBuf {
    let stem = name.file_stem().unwrap_or_default().display();
    let numbered = |number: u32| match name.extension() {
        Some(extension) => PathBuf::from(format!("{stem}{number}.{}", extension.display())),
        None => PathBuf::from(format!("{stem}{number}")),
    };
    let mut names = [name.into()].into_iter().chain((2..).map(numbered));
    names.find(|name| !disk::exists(name)).unwrap_or_default()
}
