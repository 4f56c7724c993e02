//! Checks the generated files as any other program would see them: through `md3` and `image`.

mod committed;
mod models;
mod motion;
mod textures;

use std::sync::LazyLock;

use glam::Vec3;
use md3::{GameFiles, Part, Player, Pose};

const PLAYERS: [&str; 3] = ["bastion", "vanguard", "wisp"];

/// The soles' height in a player's own space.
const FLOOR: f32 = -24.0;

static ASSETS: LazyLock<assetgen::Assets> = LazyLock::new(|| assetgen::generate().unwrap());

fn files() -> GameFiles {
    let mut files = GameFiles::new();
    files.mount_memory("generated", ASSETS.files());
    files
}

fn players() -> [(&'static str, Player); 3] {
    PLAYERS.map(|name| (name, Player::load(&files(), name).unwrap()))
}

/// A part's vertices in the player's space.
fn points(player: &Player, pose: &Pose, part: Part) -> Vec<Vec3> {
    let local = player.model(part).surfaces().iter().flat_map(|surface| surface.positions(pose.frames(part)));
    local.map(|point| pose.transform(part).transform_point3(point)).collect()
}
