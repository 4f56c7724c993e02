//! Changing obstacles and still actors while a scene runs.

use arena::{ActorId, Change, Event, Obstacle, Scene, SceneActor};
use collide::{Aabb, Circle};
use md3::glam::Vec2;

use crate::models::Models;
use crate::support::{Game, PLAYER, actor, block, hold};

fn crate_at(x: f32) -> Obstacle {
    Obstacle::new(Aabb::from_xywh(x, -20.0, 40.0, 40.0))
}

#[test]
fn an_obstacle_that_is_moved_on_to_an_actor_hits_it_at_once_and_then_pushes_it_out() {
    let mut game = Game::new(&format!("{PLAYER}{}", block([200.0, -20.0], [240.0, 20.0])));
    let change = Change::Replace(0, crate_at(4.0));
    let undo = change.inverse(game.sim().listed_obstacles()).unwrap();
    assert!(game.apply(Event::EditObstacle(change)).first().circle_hit && game.sim().obstacle_hit(0));
    assert!(game.step(1).first().at().abs_diff_eq(Vec2::new(-6.0, 0.0), 0.01));
    assert!(!game.apply(Event::EditObstacle(undo)).first().circle_hit);
    assert_eq!(game.sim().listed_obstacles(), [crate_at(200.0)]);
}

#[test]
fn still_actors_come_and_go_before_the_player_and_the_bots() {
    let mut game =
        Game::new(&format!("bots = 3\n{}{PLAYER}{}", actor("still", 0.0, 300.0), hold(0, "right")));
    let bots = game.living().split_off(2);
    game.apply(Event::EditActor(Change::Remove(0)));
    assert_eq!((game.sim().player(), game.living().split_off(1)), (Some(ActorId(0)), bots.clone()));
    game.apply(Event::EditActor(Change::Insert(0, SceneActor::at(Vec2::X * 60.0))));
    assert_eq!(
        (game.sim().player(), game.sim().bot_count(), game.living().split_off(2)),
        (Some(ActorId(1)), 3, bots)
    );
    assert_eq!(game.apply(Event::RemoveBots(3)).step(40).living()[1], Vec2::X * 40.0);
    game.apply(Event::EditActor(Change::Replace(0, SceneActor::at(Vec2::X * 100.0))));
    assert_eq!(game.step(40).living(), [Vec2::X * 100.0, Vec2::X * 80.0]);
}

#[test]
fn an_edit_that_a_scene_could_not_hold_is_refused_and_changes_nothing() {
    let mut game = Game::new(&format!("{PLAYER}{}", block([200.0, -20.0], [240.0, 20.0])));
    let hash = game.sim().hash();
    for (event, cause) in [
        (Event::EditObstacle(Change::Remove(1)), "no obstacle 1"),
        (Event::EditObstacle(Change::Insert(0, Obstacle::new(Circle::new(Vec2::ZERO, -1.0)))), "negative"),
        (Event::EditObstacle(Change::Replace(0, crate_at(2e9))), "must be from"),
        (Event::EditActor(Change::Remove(0)), "only still actors"),
        (Event::EditActor(Change::Insert(1, SceneActor::at(Vec2::X * 1e8))), "must be from"),
    ] {
        let error = game.run.apply(event, &mut game.models).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(game.sim().hash(), hash);
}

#[test]
fn the_edited_scene_opens_as_it_was_left() {
    let mut game = Game::new(&format!("bots = 2\n{PLAYER}{}", hold(0, "up")));
    game.step(5).apply(Event::EditObstacle(Change::Insert(0, crate_at(470.0)))).apply(Event::AddBots(1));
    game.apply(Event::EditActor(Change::Insert(1, SceneActor::at(Vec2::X * 60.0))))
        .apply(Event::SetPlayerModel("broad".into()));
    let saved = Scene::parse(&game.run.edited_scene().to_toml().unwrap(), "saved.toml").unwrap();
    assert_eq!(saved.actors[0].model.as_deref(), Some("broad"));
    let mut reopened = Game::with(saved, Models::synthetic());
    assert_eq!(reopened.step(5).living()[..2], [Vec2::ZERO, Vec2::X * 60.0]);
    let facts = |game: &Game| (game.sim().size(), game.sim().bot_count(), game.sim().obstacles().to_vec());
    assert_eq!(facts(&reopened), facts(&game));
}
