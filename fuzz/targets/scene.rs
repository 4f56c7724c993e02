//! A scene or a recording is refused, or it is written back unchanged, runs, and replays to the same hash.

#![no_main]

use std::sync::LazyLock;

use arena::{CharacterId, Input, ModelSource, Rig, Run, Scene};

/// More would only slow the search.
const MOST_BOTS: u32 = 64;
const TICKS: u32 = 6;

static RIGS: LazyLock<[Rig; 2]> = LazyLock::new(|| {
    let files = md3::GameFiles::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../assets")).unwrap();
    ["wisp", "bastion"].map(|name| Rig::new(&md3::Player::load(&files, name).unwrap(), Some(md3::glam::Vec3::X)))
});

/// A name's length picks one of two models, or none.
struct Models;

impl ModelSource for Models {
    fn character(&mut self, model: Option<&str>, _: Option<&str>) -> Result<(CharacterId, Rig), String> {
        let index = model.map_or(0, str::len) % 3;
        Ok((CharacterId(index as u32), RIGS.get(index).ok_or("no such model")?.clone()))
    }
}

fn played(scene: Scene) -> Option<Run> {
    let mut run = Run::new(scene, &mut Models).ok()?;
    // An event that is refused does not stop the run.
    (0..TICKS).for_each(|_| _ = run.step(Input::NONE, &mut Models));
    Some(run)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(scene) = Scene::from_bytes(bytes, "fuzz") else { return };
    let text = scene.to_toml().unwrap();
    assert_eq!(Scene::parse(&text, "written").unwrap().to_toml().unwrap(), text);

    let added = text.lines().filter_map(|line| line.strip_prefix("add_bots = ")?.parse().ok());
    if added.fold(scene.bots, u32::saturating_add) > MOST_BOTS || (scene.repeat.is_some() && scene.size.is_some_and(|size| size.max_element() > 5000.0)) {
        return;
    }
    let Some(run) = played(scene) else { return };
    let recording = Scene::parse(&run.recording(Vec::new()).to_toml().unwrap(), "recording").unwrap();
    assert_eq!(played(recording).unwrap().sim().hash(), run.sim().hash());
});
