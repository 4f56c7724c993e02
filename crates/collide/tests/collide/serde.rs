//! Stored forms, and copies made through them against copies that were never saved.

use collide::{Aabb, Convex, Filter, Mover, MoverSettings, Shape, Vec2, World};
use serde_json::json;

use crate::mover_at_random::Room;
use crate::movers::Game;
use crate::movers::yard::Yard;
use crate::support::{Random, disc, rect, v};
use crate::world::{Checked, SCATTERED};
use crate::world_pairs::Swarm;

#[test]
fn shapes_have_a_plain_form() {
    let shapes = [rect([0.0, 1.0], [2.0, 3.0]), disc(4.0, 5.0, 6.0)];
    let text = r#"[{"aabb":{"min":[0.0,2.0],"max":[1.0,3.0]}},{"circle":{"center":[4.0,5.0],"radius":6.0}}]"#;
    assert_eq!(serde_json::to_string(&shapes).unwrap(), text);
    assert_eq!(serde_json::from_str::<[Shape; 2]>(text).unwrap(), shapes);
}

#[test]
fn a_misspelt_field_is_named() {
    let error = serde_json::from_str::<Shape>(r#"{"circle":{"centre":[0,0],"radius":1}}"#).unwrap_err();
    assert!(error.to_string().contains("centre"), "{error}");
}

fn through_json<T: ::serde::Serialize + ::serde::de::DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

fn through_postcard<T: ::serde::Serialize + ::serde::de::DeserializeOwned>(value: &T) -> T {
    let bytes = postcard::to_allocvec(value).unwrap();
    let (copy, rest) = postcard::take_from_bytes(&bytes).unwrap();
    assert!(rest.is_empty());
    copy
}

#[test]
fn listing_a_small_worlds_pairs_changes_nothing_that_is_stored() {
    let mut random = Random(5);
    let mut world = World::new();
    for _ in 0..100 {
        world.insert(random.any_shape(Vec2::ZERO, 9.0, 1.0), 1);
    }
    let before = serde_json::to_string(&world).unwrap();
    assert!(world.pairs(1, 1).len() > 10);
    assert!(serde_json::to_string(&world).unwrap() == before);
}

#[test]
fn a_loaded_world_lists_thousands_of_pairs_in_the_same_order_at_any_pace() {
    let mut original = Swarm::new(3, false);
    let mut copies: Vec<Swarm> = Vec::new();
    let mut longest = 0;
    for tick in 0..Swarm::TICKS {
        if tick % 5 == 0 {
            let mut copy = original.clone();
            copy.world =
                if tick % 2 == 0 { through_postcard(&copy.world) } else { through_json(&copy.world) };
            copies.insert(0, copy);
            copies.truncate(3);
        }
        for copy in &mut copies {
            copy.advance();
        }
        for &[a, b] in original.advance() {
            let expected = original.world.pairs(a, b);
            longest = longest.max(expected.len());
            for copy in &mut copies {
                assert!(copy.world.pairs(a, b) == expected, "tick {tick}, masks {a} and {b}");
            }
        }
    }
    assert!(longest > 4096);
}

#[test]
fn a_world_of_one_vacant_slot_is_not_taken_for_a_version() {
    let mut world = World::new();
    let gone = world.insert(disc(0.0, 0.0, 1.0), 1);
    world.remove(gone);
    assert_eq!(through_postcard(&world).insert(Aabb::EMPTY, 1), world.insert(Aabb::EMPTY, 1));
}

#[test]
fn a_convex_comes_back_the_same() {
    let mut random = Random(1);
    for _ in 0..2000 {
        let shape = random.convex(Vec2::ZERO, 100.0, 3.0).translated(random.point(9.0));
        assert_eq!(format!("{:?}", through_json(&shape)), format!("{shape:?}"));
    }
    let nine: Vec<_> = (0..9).map(|x| [x, x * x]).collect();
    let error = serde_json::from_value::<Convex>(json!({ "corners": nine })).unwrap_err();
    assert!(error.to_string().contains("at most 8 corners"), "{error}");
}

#[test]
fn a_world_that_was_saved_and_loaded_goes_on_as_the_original_does() {
    let mut random = Random(2);
    let mut checked = Checked::default();
    for _ in 0..30 {
        for _ in 0..200 {
            checked.change(&mut random, SCATTERED, 300);
        }
        let speed = random.pick(&[0.003, 0.03, 0.5]);
        for _ in 0..random.int(1, 30) {
            for body in checked.world.bodies().collect::<Vec<_>>() {
                checked.world.translate(body, random.point(speed));
            }
            checked.world.pairs(1, 1);
        }
        checked.world.pair_changes(1, 3);
        checked.change(&mut random, SCATTERED, 300);
        let futures = [checked.world.clone(), through_json(&checked.world), through_postcard(&checked.world)]
            .map(|mut world| {
                let mut random = Random(3);
                let mut seen = Vec::new();
                for _ in 0..20 {
                    let body = random.pick(&world.bodies().collect::<Vec<_>>());
                    world.translate(body, random.point(9.0));
                    seen.push(world.insert(random.any_shape(v(20.0, -300.0), 30.0, 2.0), 1));
                    world.remove(random.pick(&[body, seen[0]]));
                    world.for_each_near(&Aabb::from_xywh(0.0, -320.0, 30.0, 30.0), Filter::ALL, |id| {
                        seen.push(id)
                    });
                    seen.extend(world.pairs(1, 1).as_flattened());
                    let changes = world.pair_changes(1, 3);
                    seen.extend([changes.pairs, changes.began, changes.ended].concat().as_flattened());
                }
                (seen, serde_json::to_string(&world).unwrap())
            });
        let [(expected_answers, expected_text), copies @ ..] = futures;
        assert!(expected_answers.len() > 100);
        for (answers, text) in copies {
            assert!(answers == expected_answers, "they answer differently");
            assert!(text == expected_text, "they are saved differently");
        }
    }
}

#[test]
fn a_game_can_roll_back_at_any_point_of_a_tick() {
    let mut random = Random(4);
    for _ in 0..10 {
        let mut room = Room::new(&mut random, 20);
        for _ in 0..100 {
            room.move_shuttles();
            if random.one_in(9) {
                room.hero.drop_through();
            }
            let motion = random.point(9.0);
            room.hero.settings.corner_nudge = random.float(0.0, 3.0);
            assert_eq!(through_postcard(&room.hero), room.hero);
            let (world, mut hero) = through_json(&(room.world.clone(), room.hero.clone()));
            assert_eq!(
                hero.step(&world, motion, Filter::ALL),
                room.hero.step(&room.world, motion, Filter::ALL)
            );
            assert_eq!(hero, room.hero);
        }
    }
}

#[test]
fn movers_that_were_saved_and_loaded_go_on_as_the_originals_do() {
    let mut random = Random(6);
    for _ in 0..4 {
        let mut yard = Yard::new(&mut random);
        let ids: Vec<_> = yard.game.world.bodies().collect();
        yard.game.world.set_conveyor(ids[0], v(0.5, 0.0));
        // Removed bodies make a list of exceptions that is longer than a filter holds in itself.
        let mut filter = Filter::ALL;
        for _ in 0..150 {
            let gone = yard.game.world.insert(Aabb::EMPTY, 1);
            yard.game.world.remove(gone);
            filter = filter.except(gone);
        }
        assert_eq!(through_json(&filter), filter);
        yard.game.movers.set_filter(ids[5], filter);

        for _ in 0..150 {
            let motions = yard.plan(&mut random);
            let saved = (yard.game.world.clone(), yard.game.movers.clone());
            yard.game.tick(&motions);
            let expected = serde_json::to_string(&(&yard.game.world, &yard.game.movers)).unwrap();
            for (world, movers) in [through_json(&saved), through_postcard(&saved), saved] {
                let mut copy = Game { world, movers };
                copy.tick(&motions);
                assert!(serde_json::to_string(&(&copy.world, &copy.movers)).unwrap() == expected);
            }
        }
    }
}

#[test]
fn a_damaged_world_is_refused() {
    let mut world = World::new();
    let ids = [0.0, 5.0].map(|x| world.insert(disc(x, 0.0, 1.0), 1));
    world.remove(ids[0]);
    for (place, value, complaint) in [
        ("/vacant", json!([1]), "vacant"),
        ("/vacant", json!([0, 0]), "vacant"),
        ("/vacant", json!([2]), "vacant"),
        ("/conveyors", json!([[0, [1, 0]]]), "conveyors"),
        (
            "/legs",
            json!([[1, { "time": 1, "motion": { "by": [0, 0], "turn": [0, 0], "pivot": [0, 0] } }]]),
            "legs",
        ),
        ("/version", json!(3), "later collide"),
        ("/slots/1/generation", json!(2), "generation"),
        ("/slots/1/body/one_way", json!([0, 0]), "one_way"),
    ] {
        let mut stored = serde_json::to_value(&world).unwrap();
        *stored.pointer_mut(place).unwrap() = value;
        let error = serde_json::from_value::<World>(stored).unwrap_err();
        assert!(error.to_string().contains(complaint), "{error}");
    }
}

#[test]
fn a_mover_from_a_later_release_is_refused() {
    let mut stored =
        serde_json::to_value(Mover::new(disc(0.0, 0.0, 1.0), MoverSettings::top_down())).unwrap();
    stored["version"] = json!(3);
    let error = serde_json::from_value::<Mover>(stored).unwrap_err();
    assert!(error.to_string().contains("later collide"), "{error}");
}

#[test]
fn a_slot_that_has_run_out_of_generations_is_not_used_again() {
    let mut stored = serde_json::to_value(World::new()).unwrap();
    stored["slots"] = json!([{ "generation": u32::MAX - 1, "body": null }]);
    stored["vacant"] = json!([0]);
    let mut world: World = serde_json::from_value(stored).unwrap();
    let last = world.insert(disc(0.0, 0.0, 1.0), 1);
    world.remove(last);
    assert_eq!((last.index(), through_json(&world).insert(disc(0.0, 0.0, 1.0), 1).index()), (0, 1));
}
