//! The benchmark's map for the real game.

use crate::bsp::{entity, with_entities};
use crate::layout::{EYE, TARGET, places};

/// The game's checksum of [`bsp`]'s bytes. After any change, `sv_mapChecksum` in its console gives the new one.
const CHECKSUM: u32 = 1_550_450_025;
/// The game raises an intermission camera by a player's view height.
const VIEW_HEIGHT: f32 = 26.0;

/// The map has the camera, a spawn point out of sight for the spectator, and one for each bot.
pub fn bsp() -> Vec<u8> {
    let pitch = f64::from(EYE.z - TARGET.z).atan2(f64::from(TARGET.y - EYE.y)).to_degrees();
    let (eye, angles) =
        (format!("{} {} {:.1}", EYE.x, EYE.y, EYE.z - VIEW_HEIGHT), format!("{pitch:.2} 90 0"));
    let mut text = entity("worldspawn", &[]);
    text += &entity("info_player_intermission", &[("origin", &eye), ("angles", &angles)]);
    text += &entity("info_player_deathmatch", &[("origin", "0 -1500 25"), ("nobots", "1")]);
    for (at, facing) in places() {
        let (origin, angle) = (format!("{} {} 25", at.x, at.y), facing.to_string());
        text +=
            &entity("info_player_deathmatch", &[("origin", &origin), ("nohumans", "1"), ("angle", &angle)]);
    }
    with_entities(&text)
}

/// Bots join only a map that has a navigation file. They stay paused, so any map's serves, given our checksum.
pub fn navigation(mut aas: Vec<u8>) -> Vec<u8> {
    // Version 5 scrambles its header.
    let key = if aas[4] == 5 { 119 } else { 0 };
    for (index, byte) in (0u8..).zip(CHECKSUM.to_le_bytes()) {
        aas[8 + usize::from(index)] = byte ^ index.wrapping_mul(key);
    }
    aas
}
