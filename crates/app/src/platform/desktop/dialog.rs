//! The system's own dialog for choosing a file or a folder.

use std::pin::Pin;
use std::sync::{Arc, Mutex};

use rfd::{AsyncFileDialog, FileHandle};
use winit::window::Window;

use crate::platform::dialog::{Answer, FileDialog, Wanted};
use crate::platform::error::Error;
use crate::platform::exit::lock;

const NO_DIALOG_ADVICE: &str = "Install zenity (Debian and Ubuntu: apt install zenity), or your desktop's \
    xdg-desktop-portal. Until then, drop a file on the window, or use the command line: see `md3-arena --help`.";

/// Shows the dialog over `window`, and returns at once. `on_answer` is called on another thread.
pub fn show(request: FileDialog, window: Arc<Window>, on_answer: impl FnOnce(Answer) + Send + 'static) {
    FAILURES.listen();
    let dialog = to_rfd(&request).set_parent(&*window);
    // macOS wants the dialog made on the main thread. It may be waited for on any.
    let choice: Pin<Box<dyn Future<Output = Option<FileHandle>> + Send>> = match request.wanted {
        Wanted::File => Box::pin(dialog.pick_file()),
        Wanted::Folder => Box::pin(dialog.pick_folder()),
        Wanted::NewFile(name) => Box::pin(dialog.set_file_name(name).save_file()),
    };
    std::thread::spawn(move || {
        let chosen = pollster::block_on(choice);
        // The dialog has only the window's raw handle, so the window had to last until now.
        drop(window);
        on_answer(match (chosen, FAILURES.take()) {
            (Some(file), _) => Ok(Some(file.path().into())),
            (None, None) => Ok(None),
            (None, Some(cause)) => {
                Err(Error::new(format!("this system has no file dialog ({cause})"))
                    .with_advice(NO_DIALOG_ADVICE))
            }
        });
    });
}

fn to_rfd(request: &FileDialog) -> AsyncFileDialog {
    let mut dialog = AsyncFileDialog::new().set_title(&request.title);
    // zenity would not start in a folder that has gone.
    let folder = std::path::absolute(&request.folder).unwrap_or_default();
    if let Some(folder) = folder.ancestors().find(|folder| folder.is_dir()) {
        dialog = dialog.set_directory(folder);
    }
    if request.extensions.is_empty() {
        return dialog;
    }
    // Linux's dialogs mind the case, and old packs are often in capitals.
    let mut extensions: Vec<String> = request.extensions.iter().map(|&usual| usual.into()).collect();
    if cfg!(target_os = "linux") {
        extensions.extend(request.extensions.iter().map(|usual| usual.to_uppercase()));
    }
    dialog = dialog.add_filter(request.extensions.join(", "), &extensions);
    // macOS has no menu of filters, and would merge this with the other.
    if request.wanted == Wanted::File && !cfg!(target_os = "macos") {
        dialog = dialog.add_filter("All files", &["*"]);
    }
    dialog
}

/// rfd gives one answer for a dialog that was cancelled and for one that never showed. Only its log tells them apart.
struct FailureLog(Mutex<Option<String>>);

static FAILURES: FailureLog = FailureLog(Mutex::new(None));

impl FailureLog {
    fn listen(&'static self) {
        if log::set_logger(self).is_ok() {
            log::set_max_level(log::LevelFilter::Error);
        }
    }

    fn take(&self) -> Option<String> {
        lock(&self.0).take()
    }
}

impl log::Log for FailureLog {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        metadata.target().starts_with("rfd")
    }

    fn log(&self, record: &log::Record<'_>) {
        // The portal may fail, and zenity then serve. That is tried last.
        if self.enabled(record.metadata())
            && let Some((_, cause)) = record.args().to_string().split_once("with zenity: ")
        {
            *lock(&self.0) = Some(format!("no desktop portal answers, and zenity did not start: {cause}"));
        }
    }

    fn flush(&self) {}
}
