//! How bots behave, how many fit, and the bundled scenes.

use std::collections::BTreeSet;

use arena::{ActorId, Event, Run};
use md3::glam::Vec2;

use crate::models::{Models, bundled_scene};
use crate::support::{Game, PLAYER, actor, block, scene};

fn refusal(text: &str) -> String {
    Run::new(scene(text), &mut Models::synthetic()).err().expect("a refusal").to_string()
}

#[test]
fn bots_use_every_move_and_mostly_live() {
    let mut game = Game::new("bots = 30");
    let mut seen = BTreeSet::new();
    let mut dead = 0;
    for _ in 0..1000 {
        for actor in game.step(4).actors() {
            dead += usize::from(!actor.alive);
            seen.extend([actor.legs.animation, actor.torso.animation]);
        }
    }
    let legs = ["RUN", "WALK", "WALKCR", "BACK", "BACKWALK", "JUMP", "LAND", "IDLE", "IDLECR"]
        .map(|name| format!("LEGS_{name}"));
    let others =
        ["TORSO_ATTACK", "TORSO_GESTURE", "BOTH_DEATH1", "BOTH_DEATH2", "BOTH_DEATH3"].map(String::from);
    assert_eq!(
        legs.into_iter().chain(others).filter(|name| !seen.contains(name)).collect::<Vec<_>>(),
        [""; 0]
    );
    assert!((1..3000).contains(&dead), "{dead} of 30,000");
}

#[test]
fn bots_seldom_touch_a_wall() {
    let mut game =
        Game::new(&format!("size = [600, 600]\nbots = 10\n{}", block([-100.0, -100.0], [100.0, 100.0])));
    let touches = |position: &&Vec2| !(110.5..289.5).contains(&position.abs().max_element());
    let touching: usize = (0..3000).map(|_| game.step(1).living().iter().filter(touches).count()).sum();
    assert!(touching < 1500, "{touching} of 30,000");
}

#[test]
fn bots_are_a_mix_of_the_models_that_load() {
    let mut models = Models::synthetic();
    models.bots = ["plain", "missing", "broad", "wild"].map(String::from).into();
    let game = Game::with(scene("bots = 9"), models);
    assert_eq!(
        (0..9).map(|i| game.sim().summary(ActorId(i as u32), 1.0).character).collect::<BTreeSet<_>>().len(),
        3
    );
}

#[test]
fn the_seed_places_the_bots_after_the_listed_actors() {
    let start =
        |seed: u32| Game::new(&format!("seed = {seed}\nbots = 5\n{}", actor("still", 3.0, 4.0))).living();
    assert_eq!((start(1), start(1).len(), start(1)[0]), (start(1), 6, Vec2::new(3.0, 4.0)));
    assert_ne!(start(1), start(2));
}

#[test]
fn a_scene_holds_only_what_it_lists() {
    let mut game = Game::new("");
    let sim = game.step(3).sim();
    assert_eq!((sim.actor_count(), sim.obstacle_count(), sim.player(), sim.hit_count()), (0, 4, None, 0));
}

#[test]
fn without_a_size_the_arena_fits_its_contents_and_grows() {
    assert_eq!(Game::new(&actor("still", -2000.0, 0.0)).sim().size(), Vec2::new(4128.0, 1024.0));
    let mut game = Game::new("bots = 400");
    assert_eq!(game.sim().size(), Vec2::splat(1600.0));
    assert_eq!(game.apply(Event::AddBots(2100)).sim().size(), Vec2::splat(4000.0));
    assert_eq!(game.apply(Event::RemoveBots(9999)).step(1).sim().size(), Vec2::splat(4000.0));
}

#[test]
fn events_add_and_remove_bots_and_bring_in_a_player() {
    let mut game = Game::new(&format!("bots = 3\n{}", actor("still", 0.0, 0.0)));
    let bots = game.step(10).living().split_off(1);
    game.apply(Event::AddBots(4)).apply(Event::SetPlayerModel("broad".into())).apply(Event::RemoveBots(4));
    assert_eq!((game.sim().player(), game.living().split_off(2)), (Some(ActorId(8)), bots));
    assert_eq!(game.apply(Event::RemoveBots(100)).step(1).sim().actor_count(), 2);
    assert!(game.living()[1].length() >= 19.999);
}

#[test]
fn too_large_a_crowd_is_refused() {
    assert_eq!(
        refusal(&format!("bots = 1000000\n{PLAYER}[[actor]]")),
        "test.toml: 1000001 actors besides the player are more than the limit of 1,000,000"
    );
    assert!(
        refusal("size = [320, 320]\nbots = 101")
            .starts_with("test.toml:2: a solid arena of 320 x 320 holds at most 100 actors")
    );
    assert_eq!(Game::new("size = [320, 320]\nbots = 100").sim().actor_count(), 100);
    let walled_in = format!("size = [320, 320]\nbots = 90\n{}", block([-160.0, -160.0], [160.0, 100.0]));
    assert!(refusal(&walled_in).contains("free floor for only"));
    assert!(refusal("\n[[actor]]\nmodel = 'plaim'").starts_with("test.toml:4: "));
}

#[test]
fn the_narrowest_arenas_take_all_the_bots_that_they_may() {
    for (size, bots) in
        [([20.0, 20_000.0], 390), ([20_000.0, 20.5], 400), ([21.0, 49.0], 1), ([43.0, 900.0], 37)]
    {
        let mut game = Game::new(&format!("size = {size:?}\nbots = {bots}"));
        let limit = Vec2::from(size) / 2.0 - 10.0;
        assert!(game.step(30).living().iter().all(|position| position.abs().cmple(limit).all()), "{size:?}");
        assert_eq!(game.living().len(), bots);
    }
}

#[test]
fn many_small_events_give_each_bot_a_place_of_its_own() {
    let rows = "[[event]]\nadd_bots = 2\n[[event]]\nremove_bots = 1\n".repeat(2500);
    let game = Game::new(&rows);
    let bots = game.living();
    assert_eq!((bots.len(), game.sim().size()), (2500, Vec2::splat(4001.0)));
    assert!(bots.iter().enumerate().all(|(i, a)| bots[..i].iter().all(|b| a.distance(*b) >= 20.0)));
}

#[test]
fn a_refused_event_changes_nothing() {
    let mut game = Game::new(&format!("size = [320, 320]\nsolid = false\nbots = 200\n{PLAYER}"));
    let before = game.step(5).run.recording(Vec::new());
    for event in [Event::SetSolid(true), Event::AddBots(u32::MAX), Event::SetPlayerModel("nobody".into())] {
        assert!(game.run.apply(event, &mut game.models).is_err());
        assert_eq!(game.run.recording(Vec::new()), before);
    }
}

#[test]
fn an_idle_newcomer_sees_a_hit_within_seconds_and_is_left_alive() {
    for seed in 0..10 {
        let mut arena = bundled_scene("arena");
        arena.seed = seed;
        let mut game = Game::with(arena, Models::bundled());
        assert_eq!((game.sim().actor_count(), game.sim().size()), (33, Vec2::splat(1024.0)));
        let states = game.follow(12 * 60);
        assert!(!states[0].circle_hit || seed != bundled_scene("arena").seed);
        assert!(states[..5 * 60].iter().any(|state| state.circle_hit), "seed {seed}");
        assert!(states.iter().all(|state| state.alive));
    }
}

#[test]
fn each_teaching_scene_opens_explained_and_clear() {
    for name in ["box-box", "circle-circle", "circle-box"] {
        let scene = bundled_scene(name);
        assert!(scene.explain);
        let game = Game::with(scene, Models::bundled());
        assert_eq!((game.sim().player(), game.sim().hit_count()), (Some(ActorId(0)), 0));
        assert!(game.sim().nearest_neighbour(ActorId(0)).is_some());
    }
}
