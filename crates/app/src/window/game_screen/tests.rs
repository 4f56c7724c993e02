use winit::event::{MouseScrollDelta, WindowEvent};

use super::*;
use crate::play::game::Setup;
use std::path::Path;

const SIZE: Vec2 = Vec2::new(320.0, 240.0);

fn drop_on(screen: &mut GameScreen, game: &mut Game, path: std::path::PathBuf) -> (String, bool) {
    screen.handle(game, &WindowEvent::DroppedFile(path));
    let tick = game.sim().tick_count();
    screen.update_arena(game, 0.05, SIZE);
    assert!(game.sim().tick_count() > tick, "the arena stopped");
    (game.player().unwrap().asset.name().into(), screen.notices.current().unwrap().0.is_error)
}

#[test]
fn a_dropped_model_is_played_and_a_bad_one_only_shows_its_error() {
    let assets = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/models");
    let game = &mut Game::start(&Setup { bots: Some(0), ..Setup::default() }).unwrap();
    let mut screen = GameScreen::new(game, Arc::default(), u64::MAX);
    assert_eq!(drop_on(&mut screen, game, assets.join("players/wisp")), ("wisp".into(), false));
    assert_eq!(
        drop_on(&mut screen, game, assets.join("players/bastion/upper.md3")),
        ("bastion".into(), false)
    );
    assert_eq!(drop_on(&mut screen, game, assets.join("players/wisp/default.png")), ("bastion".into(), true));
    assert_eq!(
        drop_on(&mut screen, game, assets.join("weapons2/pulser/pulser.md3")),
        ("pulser".into(), false)
    );

    let (folder, wisp) = (tempfile::tempdir().unwrap(), md3::Asset::load(&game.content.assets.files, "wisp"));
    let glb = folder.path().join("ada.glb");
    std::fs::write(&glb, md3::gltf::export(&wisp.unwrap(), None).unwrap().glb).unwrap();
    assert_eq!(drop_on(&mut screen, game, glb), ("ada".into(), false));
}

#[test]
fn the_wheel_zooms_by_points_whatever_the_scale_factor() {
    let distance_after = |pixels: f64, scale_factor| {
        let game = &mut Game::start(&Setup { bots: Some(0), ..Setup::default() }).unwrap();
        let mut screen = GameScreen::new(game, Arc::default(), u64::MAX);
        screen.pointer.point_size = scale_factor;
        screen.update_arena(game, 0.0, SIZE);
        let (device_id, delta) =
            (winit::event::DeviceId::dummy(), MouseScrollDelta::PixelDelta((0.0, pixels).into()));
        screen.handle(
            game,
            &WindowEvent::MouseWheel { device_id, delta, phase: winit::event::TouchPhase::Moved },
        );
        screen.update_arena(game, 0.1, SIZE);
        screen.frame().camera.distance()
    };
    assert_eq!(distance_after(120.0, 2.0), distance_after(60.0, 1.0));
    assert!(distance_after(120.0, 1.0) < distance_after(60.0, 1.0));
}

#[test]
fn the_model_and_skin_keys_go_round_them_all() {
    let game = &mut Game::start(&Setup { bots: Some(0), ..Setup::default() }).unwrap();
    let mut screen = GameScreen::new(game, Arc::default(), u64::MAX);
    let mut press = |command| {
        screen.obey(game, command);
        game.player().unwrap().choice.model.clone()
    };
    assert_eq!([const { Command::NextModel }; 3].map(&mut press), ["wisp", "bastion", "vanguard"]);
    assert_eq!(
        [const { Command::NextSkin }; 3].map(&mut press),
        ["vanguard/green", "vanguard/white", "vanguard/default"]
    );
}
