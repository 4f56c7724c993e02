//! Files that the user drops or picks. They are copied to the page's disk, and go nowhere else.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use js_sys::{Array, Uint8Array};
use md3::disk;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use super::page::message_of;
use super::storage;
use crate::platform::error::{Error, Result};
use crate::platform::files::{extension, file_name};

/// A page has 4 GiB of memory at most, and what is opened needs its share.
const MAX_BYTES: f64 = (1_u32 << 30) as f64;
/// Of several files, the one to open is the first by this order. The others are what it may need.
const KINDS_TO_OPEN: [&str; 8] = ["toml", "gltf", "glb", "vrm", "pk3", "md3", "txt", "skin"];

#[wasm_bindgen(module = "/src/platform/web/files.js")]
extern "C" {
    #[wasm_bindgen(js_name = whenDropped)]
    fn call_when_dropped(callback: &JsValue);
    #[wasm_bindgen(js_name = pick, catch)]
    async fn pick_uploads(is_folder: bool) -> Result<JsValue, JsValue>;
}

#[wasm_bindgen]
extern "C" {
    /// One file, and its path from wherever it was dropped or picked.
    pub(super) type Upload;
    #[wasm_bindgen(method, getter)]
    fn path(this: &Upload) -> String;
    #[wasm_bindgen(method, getter)]
    fn file(this: &Upload) -> web_sys::File;
}

/// Calls `on_drop` with the path to open, after each drop.
pub(super) fn when_dropped(on_drop: impl Fn(Result<PathBuf>) + Clone + 'static) {
    let take_drop = move |uploads: js_sys::Promise| {
        let on_drop = on_drop.clone();
        spawn_local(async move {
            let taken = take_in(JsFuture::from(uploads).await).await;
            on_drop(taken.and_then(|path| path.ok_or(Error::new("what was dropped holds no file"))));
        });
    };
    call_when_dropped(&Closure::<dyn Fn(js_sys::Promise)>::new(take_drop).into_js_value());
}

/// The path to open; `None` if the user cancelled.
pub(super) async fn pick(is_folder: bool) -> Result<Option<PathBuf>> {
    take_in(pick_uploads(is_folder).await).await
}

async fn take_in(uploads: Result<JsValue, JsValue>) -> Result<Option<PathBuf>> {
    let uploads: Array = uploads.map_err(|thrown| Error::new(message_of(&thrown)))?.unchecked_into();
    let path = copy_to_disk(&uploads).await?;
    if let Some(name) = path.as_ref().and_then(|path| path.iter().next()) {
        storage::keep_uploads(&name.to_string_lossy(), &uploads);
    }
    Ok(path)
}

/// Returns the path to open. One file or folder takes the place of any of its name. Several share a folder, named after
/// the one to open, so that they never mix with those of another drop.
pub(super) async fn copy_to_disk(uploads: &Array) -> Result<Option<PathBuf>> {
    let uploads: Vec<Upload> = uploads.iter().map(JsCast::unchecked_into).collect();
    let tops: BTreeSet<PathBuf> = uploads.iter().filter_map(|upload| top_of(&upload.path())).collect();
    let Some(main) = tops.iter().min_by_key(|top| rank(top)) else { return Ok(None) };
    let folder = if tops.len() > 1 { main.with_extension("") } else { PathBuf::new() };
    let replaced = if tops.len() > 1 { &folder } else { main };

    let bytes: f64 = uploads.iter().map(|upload| upload.file().size()).sum();
    if bytes + (disk::bytes_under("/") - disk::bytes_under(replaced)) as f64 > MAX_BYTES {
        let cause = "a page holds at most 1 GiB of files; give it only the pk3s that you need, or use the desktop program";
        return Err(Error::in_file(main, cause));
    }
    // All are read before any is replaced, so a failure changes nothing.
    let mut contents = Vec::new();
    for upload in &uploads {
        let read = JsFuture::from(upload.file().array_buffer()).await;
        let buffer = read.map_err(|thrown| Error::in_file(Path::new(&upload.path()), message_of(&thrown)))?;
        contents.push(Uint8Array::new(&buffer).to_vec());
    }
    disk::remove(replaced);
    for (upload, bytes) in uploads.iter().zip(contents) {
        let modified = SystemTime::UNIX_EPOCH + Duration::from_millis(upload.file().last_modified() as u64);
        disk::put(folder.join(upload.path()), bytes, modified);
    }
    let is_of_a_known_kind = rank(main) < KINDS_TO_OPEN.len();
    // Such as the `models` and `scripts` of a game folder.
    let are_parts_of_a_folder =
        tops.len() > 1 && !is_of_a_known_kind && tops.iter().any(|top| disk::is_dir(folder.join(top)));
    Ok(Some(if are_parts_of_a_folder { folder } else { folder.join(main) }))
}

/// The file or the folder that was itself dropped or picked.
fn top_of(path: &str) -> Option<PathBuf> {
    match Path::new(path).components().next()? {
        Component::Normal(name) => Some(name.into()),
        _ => None,
    }
}

fn rank(path: &Path) -> usize {
    let place = KINDS_TO_OPEN.iter().position(|kind| *kind == extension(path));
    place.filter(|_| !file_name(path).ends_with(".recipe.toml")).unwrap_or(KINDS_TO_OPEN.len())
}
