//! Aiming apart from moving, and what bots do about the player.

use arena::{ActorId, Input};
use md3::glam::Vec2;

use crate::models::{Models, bundled_scene};
use crate::support::{Game, PLAYER, assert_near, block, scene, turn};

#[test]
fn a_scripted_aim_holds_while_the_keys_move_and_the_shot_follows_it() {
    let mut game = Game::new(&format!(
        "{PLAYER}[[input]]\nhold = ['right', 'fire']\naim = 135\n[[input]]\ntick = 40\nhold = ['right']"
    ));
    let shot = game.step(1).sim().projectiles(1.0).next().unwrap();
    assert!(shot.velocity.normalize().abs_diff_eq(Vec2::new(-1.0, 1.0).normalize(), 1e-4));
    let state = game.step(30).first();
    assert!(state.at().x > 100.0 && state.at().y == 0.0 && state.legs.animation == "LEGS_BACK");
    assert_eq!(state.facing, 135.0);
    assert_eq!(game.step(60).first().facing, 0.0);
    let sidestep = game.press(Input::LEFT.aiming(90.0), 30).first();
    assert_eq!((turn(sidestep.torso.facing, sidestep.legs.facing), sidestep.torso.facing), (45.0, 90.0));
}

fn assert_the_gun_points_along_the_shot(models: fn() -> Models, names: &[String]) {
    for name in names {
        let mut game = Game::with(scene(&format!("size = [9000, 9000]\n{PLAYER}model = '{name}'")), models());
        for tick in 0..240 {
            let keys =
                [Input::NONE, Input::UP, Input::LEFT | Input::CROUCH, Input::RIGHT | Input::DOWN][tick / 60];
            let sim = game.press((keys | Input::FIRE).aiming(tick as f32 * 1.7), 1).sim();
            let gun = sim.pose(ActorId(0), 1.0).weapon_transform().matrix3.x_axis;
            for shot in sim.projectiles(1.0).filter(|shot| shot.age == 0.0 && tick > 0) {
                let off = Vec2::new(gun.x, gun.y).normalize().perp_dot(shot.velocity.normalize());
                assert_near(off.asin().to_degrees(), 0.0, 0.1);
            }
        }
        assert!(game.sim().projectiles(1.0).count() > 3, "{name}");
    }
}

#[test]
fn the_gun_points_where_the_shot_goes() {
    assert_the_gun_points_along_the_shot(Models::bundled, &["vanguard", "bastion", "wisp"].map(String::from));
}

#[test]
#[ignore = "needs OpenArena's data: run `just test-openarena`"]
fn real_players_guns_point_where_the_shot_goes() {
    assert_the_gun_points_along_the_shot(
        Models::openarena,
        &["sarge", "major", "gargoyle", "skelebot"].map(String::from),
    );
}

#[test]
fn bots_come_close_once_and_then_give_room() {
    for seed in 0..10 {
        let mut arena = bundled_scene("arena");
        arena.seed = seed;
        let mut game = Game::with(arena, Models::bundled());
        let mut is_crowded = || {
            let bodies = game.step(1).living();
            bodies[1..].iter().any(|bot| bot.distance(bodies[0]) < 50.0)
        };
        let crowded: Vec<_> = (0..12 * 60).map(|_| is_crowded()).collect();
        let count = |ticks: &[bool]| ticks.iter().filter(|crowded| **crowded).count();
        assert!(
            (30..240).contains(&count(&crowded)) && count(&crowded[8 * 60..]) < 20,
            "seed {seed}: {}",
            count(&crowded)
        );
    }
}

#[test]
fn bots_fight_back_only_with_a_line_of_sight() {
    // The player fires at the wall. Bots hold their own fire for longer than this.
    let shots_from_bots = |walls: &str| {
        let mut game =
            Game::new(&format!("size = [700, 700]\nbots = 3\n{PLAYER}position = [335, 335]\n{walls}"));
        let mut fired = |_| {
            let sim = game.press(Input::FIRE.aiming(45.0), 1).sim();
            sim.projectiles(1.0)
                .filter(|shot| {
                    shot.age == 0.0 && shot.velocity.normalize().dot(Vec2::ONE.normalize()) < 0.9999
                })
                .count()
        };
        ((0..600).map(&mut fired).sum::<usize>(), game.sim().score().deaths)
    };
    let (shots, deaths) = shots_from_bots("");
    assert!(shots >= 2 && deaths >= 1, "{shots} shots, {deaths} deaths");
    assert_eq!(
        shots_from_bots(&(block([310.0, 310.0], [320.0, 350.0]) + &block([310.0, 310.0], [350.0, 320.0]))),
        (0, 0)
    );
}
