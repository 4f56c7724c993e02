//! Movers that overlap, and give way.

use collide::{BodyId, Circle, Filter, MoverSettings, Response, Vec2};

use super::{Game, play};
use crate::support::{Random, Turn, v};

#[test]
fn movers_on_one_spot_come_apart() {
    for count in [2, 3, 7] {
        for response in [Response::Solid, Response::Pushable, Response::Soft] {
            for up in [Vec2::ZERO, Vec2::Y] {
                play(|game, kind, _| {
                    game.block(-200.0, -8.0, 400.0, 8.0);
                    game.block(-26.0, 0.0, 20.0, 99.0);
                    for _ in 0..count {
                        let id = game.add(
                            kind.at(Turn::all().next().unwrap(), 0.0, 0.0),
                            MoverSettings::platformer(up),
                        );
                        game.movers.set_response(id, response);
                    }
                    for _ in 0..200 {
                        game.tick(&[]);
                        assert!(!game.is_any_crushed());
                    }
                    assert!(
                        game.deepest_overlap() < 0.01,
                        "{count} {response:?} {up}: {}",
                        game.deepest_overlap()
                    );
                });
            }
        }
    }
}

/// Twenty circles of radius 15, to the left of x = -30, none of which overlap.
fn crowd(game: &mut Game, random: &mut Random) -> Vec<BodyId> {
    let mut ids = Vec::new();
    while ids.len() < 20 {
        let body = Circle::new(v(-180.0, 0.0) + random.point(130.0), 15.0);
        if !game.world.intersects(&body, Filter::ALL) {
            ids.push(game.add(body, MoverSettings::top_down()));
        }
    }
    ids
}

#[test]
fn a_crowd_flows_through_a_door() {
    let mut random = Random(1);
    let mut deepest = 0.0f32;
    for start in 0..60 {
        let mut game = Game::default();
        game.block(-8.0, 32.0, 16.0, 400.0);
        game.block(-8.0, -432.0, 16.0, 400.0);
        let ids = crowd(&mut game, &mut random);
        for _ in 0..500 {
            let heading = |at: Vec2| if at.x < 0.0 { (v(12.0, 0.0) - at).normalize() } else { Vec2::X };
            let motions: Vec<_> = ids.iter().map(|id| (*id, heading(game.feet(*id)) * 2.0)).collect();
            game.tick(&motions);
            deepest = deepest.max(game.deepest_overlap());
        }
        assert!(ids.iter().all(|id| game.feet(*id).x > 23.0), "start {start} jams");
    }

    assert!(deepest < 7.5, "they pressed {deepest} into each other");
}

#[test]
fn a_crowd_flows_round_a_hero_and_moves_none_that_is_solid() {
    let mut random = Random(2);
    for response in [Response::Soft, Response::Solid].repeat(20) {
        let mut game = Game::default();
        let hero = game.add(Circle::new(Vec2::ZERO, 15.0), MoverSettings::top_down());
        game.movers.set_response(hero, response);
        let ids = crowd(&mut game, &mut random);
        let motions: Vec<_> = ids.iter().map(|id| (*id, v(2.0, 0.0))).collect();
        for _ in 0..400 {
            game.tick(&motions);
        }
        assert!(ids.iter().all(|id| game.feet(*id).x > game.feet(hero).x + 30.0), "{response:?}");
        assert!(response == Response::Soft || game.feet(hero) == Vec2::ZERO, "{}", game.feet(hero));
    }
}

#[test]
fn two_that_meet_head_on_pass_each_other() {
    let mut game = Game::default();
    let [left, right] =
        [-50.0, 50.0].map(|x| game.add(Circle::new(v(x, 0.0), 15.0), MoverSettings::top_down()));
    for _ in 0..100 {
        game.tick(&[(left, v(2.0, 0.0)), (right, v(-2.0, 0.0))]);
    }
    assert!(game.feet(left).x > 50.0 && game.feet(right).x < -50.0);
}
