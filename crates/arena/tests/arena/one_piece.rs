//! A player that is one model, with clips under another game's names.

use arena::Input;
use md3::glam::Vec3;
use md3::{ModelBuilder, Vertex};

use crate::models::Models;
use crate::support::{Game, PLAYER, actor, scene};

/// A triangle that reaches `depth` below its origin. It dies in frames 0 to 3, stands in 4 to 7, and runs in 8 to 11.
fn one_piece_player(name: &str, depth: f32) -> [(String, Vec<u8>); 2] {
    let corners = [Vec3::new(-12.0, -12.0, -depth), Vec3::new(12.0, -12.0, 9.0), Vec3::new(0.0, 12.0, 0.0)];
    let vertices = (0..12).flat_map(|_| corners.map(|corner| Vertex::new(corner, Vec3::Z))).collect();
    let model = ModelBuilder::new(name, 12).surface("body", "", vec![[0, 1, 2]], vec![[0.0; 2]; 3], vertices);
    let config = "nonsegmented\n0 4 0 20 //NSPA_DEATH1\n4 4 4 20 //NSPA_STAND\n8 4 4 20 //NSPA_RUN";
    [
        (format!("models/players/{name}/nonseg.md3"), model.build().unwrap().to_bytes()),
        (format!("models/players/{name}/animation.cfg"), config.into()),
    ]
}

/// The synthetic models, `bug`, and `stilts`, which looks the same from above but reaches farther down.
fn models() -> Models {
    let mut files = crate::models::synthetic::files();
    files.mount_memory("bug", one_piece_player("bug", 9.0));
    files.mount_memory("stilts", one_piece_player("stilts", 40.0));
    Models::new(files, "plain", Vec::new())
}

/// The frames that the first actor shows over some ticks, in order of number.
fn frames(game: &mut Game, input: Input) -> Vec<u32> {
    game.press(input, 30);
    let mut frames: Vec<_> = (0..30).map(|_| game.press(input, 1).first().legs.frames[0]).collect();
    frames.sort_unstable();
    frames.dedup();
    frames
}

#[test]
fn a_player_in_one_piece_idles_and_runs() {
    let mut game = Game::with(scene(&format!("size = [9000, 9000]\n{PLAYER}model = 'bug'")), models());
    assert_eq!(frames(&mut game, Input::NONE), [4, 5, 6, 7]);
    assert_eq!(frames(&mut game, Input::RIGHT), [8, 9, 10, 11]);
}

#[test]
fn a_player_in_one_piece_dies_and_lies_on_its_last_frame() {
    let text = format!("{}model = 'bug'\n{PLAYER}", actor("still", 120.0, 0.0));
    let mut game = Game::with(scene(&text), models());
    game.press(Input::FIRE, 1);
    let dead = game.follow(80).into_iter().filter(|state| !state.alive);
    let mut shown: Vec<_> = dead.map(|state| state.legs.frames[0]).skip_while(|&frame| frame > 3).collect();
    shown.dedup();
    assert_eq!(shown, [0, 1, 2, 3]);
}

#[test]
fn two_models_of_one_outline_each_stand_on_the_floor() {
    let game = Game::with(scene("[[actor]]\nmodel = 'bug'\n[[actor]]\nmodel = 'stilts'"), models());
    for actor in game.sim().actors() {
        assert_eq!(game.sim().pose(actor, 1.0).bounds().unwrap().min.z, 0.0);
    }
    let heights: Vec<f32> = game.sim().actors().map(|actor| game.sim().pose(actor, 1.0).origin().z).collect();
    assert_eq!(heights, [9.0, 40.0]);
}
