//! Aiming, building, the menu and the lessons, in the real window with the real mouse.

use image::RgbaImage;

use crate::support::{CLEAR, HIT, assert_mentions, count};
use crate::window::tape;
use crate::x11::{Desktop, wait_until};

/// From straight above, with one pixel to a unit on the floor and the origin at (400, 300).
const FROM_ABOVE: &str = "version = 1
size = [760, 560]
camera = { eye = [0, 0, 600], target = [0, 0, 0], fov = 53.13 }
[[actor]]
control = 'player'
[[actor]]
position = [150, 150]
[[obstacle]]
box = { min = [-232, 118], max = [-168, 182] }
";

fn open(arguments: &str) -> Desktop {
    let mut desktop = Desktop::new();
    desktop.folder.write("above.toml", FROM_ABOVE);
    desktop.open(desktop.command(arguments));
    desktop.wait_for("the bounds show", |screen| count(screen, CLEAR) > 200);
    desktop
}

/// The recording's last state, which must be the one that was played.
#[track_caller]
fn replayed(desktop: &Desktop) -> serde_json::Value {
    let (state, warnings) = desktop.folder.exits(0, "simulate tape.toml --json");
    assert_eq!(warnings, "");
    assert_mentions(&state, &[tape(desktop)["recording"]["hash"].as_str().unwrap()]);
    serde_json::from_str(&state).unwrap()
}

#[test]
fn the_mouse_aims_and_fires_while_the_keys_move() {
    let mut desktop = open("play above.toml --record tape.toml");
    let rows = |desktop: &Desktop| {
        tape(desktop).get("input").and_then(|rows| rows.as_array().cloned()).unwrap_or_default()
    };
    let holds = |row: &toml::Value, key: &str| row["hold"].as_array().unwrap().contains(&key.into());
    desktop.xdotool("mousemove 550 150 mousedown 1");
    wait_until("the shot is recorded", || rows(&desktop).iter().any(|row| holds(row, "fire")));
    desktop.xdotool("keydown s");
    wait_until("the step is recorded", || rows(&desktop).iter().any(|row| holds(row, "down")));
    desktop.quit();

    let (rows, state) = (rows(&desktop), replayed(&desktop));
    let aim = |row: &toml::Value| row["aim"].as_float().unwrap();
    // The pointer is on the other actor, so the aim is at the middle of that one's circle.
    assert!((aim(rows.iter().find(|row| holds(row, "fire")).unwrap()) - 45.0).abs() < 2.0);
    // It backs away to the south, with its aim still on the pointer.
    let player = &state["actors"][0];
    assert!(
        player["position"][1].as_f64() < Some(-20.0)
            && (46.0..90.0).contains(&player["facing"].as_f64().unwrap()),
        "{player}"
    );
    assert!(state["score"]["kills"].as_u64() >= Some(1));
}

#[test]
fn an_obstacle_dragged_into_an_actor_turns_red_and_is_undone_saved_reopened_and_replayed() {
    let mut desktop = open("play above.toml --record tape.toml");
    let (is_red, is_clear) =
        (|screen: &RgbaImage| count(screen, HIT) > 100, |screen: &RgbaImage| count(screen, HIT) == 0);
    assert!(is_clear(&desktop.screen()));
    // The crate's top is 48 high, where a unit is 1.087 pixels.
    desktop.xdotool(
        "key r mousemove 183 137 mousedown 1 sleep 0.3 mousemove 400 120 sleep 0.3 mousemove 520 137",
    );
    desktop.wait_for("the crate hits the actor", is_red);
    desktop.xdotool("mouseup 1 key ctrl+z");
    desktop.wait_for("the whole drag is undone", is_clear);
    desktop.xdotool("key ctrl+y");
    desktop.wait_for("it is done again", is_red);
    desktop.xdotool("key ctrl+s");
    wait_until("the scene is saved", || desktop.folder.path("arena-1.toml").exists());
    desktop.xdotool("key Escape");
    desktop.quit();

    let (played, saved) = (replayed(&desktop), desktop.folder.json("simulate arena-1.toml --ticks 1"));
    assert_eq!(
        (&played["obstacles"], &played["actors"][0]["position"]),
        (&saved["obstacles"], &saved["actors"][0]["position"])
    );
    assert_eq!(
        saved["obstacles"][0],
        serde_json::json!({ "bounds": { "min": [78.0, 118.0], "max": [142.0, 182.0] }, "hit": true })
    );

    // Reopened from the menu, by keys alone: it is the eighth scene listed, after the six built in and above.toml.
    desktop.open(desktop.command("play above.toml"));
    desktop.wait_for("the first scene shows", |screen| count(screen, CLEAR) > 200 && is_clear(screen));
    desktop.choose_in_menu(&["Down"; 8]);
    desktop.wait_for("the saved scene shows", is_red);
    desktop.quit();
}

#[test]
fn survival_and_the_menus_scenes_open_whatever_the_folder_holds() {
    const HEALTH: [u8; 3] = [0x70, 0xf0, 0x80];
    let mut desktop = open("play above.toml");
    desktop.folder.write("survival/notes.txt", "");
    desktop.folder.write("box-box", "no scene");
    desktop.xdotool("key j");
    desktop.wait_for("the round starts", |screen| count(screen, HEALTH) > 1000);
    desktop.choose_in_menu(&["Down"; 2]);
    desktop.wait_for("the second scene shows", |screen| {
        count(screen, HEALTH) < 1000 && count(screen, CLEAR) > 200
    });
    desktop.quit();
    assert_eq!(desktop.stderr(), "");
}

#[test]
fn a_lessons_shapes_are_dragged_into_each_other_and_one_key_goes_through_them_all() {
    let mut desktop = open("play above.toml");
    let in_lesson = |screen: &RgbaImage| screen[(4, 300)].0 == [0x1a, 0x1e, 0x26, 255];
    desktop.xdotool("key l");
    desktop.wait_for("the first lesson opens", in_lesson);
    desktop.wait_for_rest();
    assert_eq!(count(&desktop.screen(), HIT), 0);
    desktop.xdotool("mousemove 490 260 mousedown 1 sleep 0.3 mousemove 570 240 sleep 0.3 mouseup 1");
    desktop.wait_for("the boxes collide", |screen| count(screen, HIT) > 300);
    // In the last of the fourteen, the legs run until they are paused.
    desktop.xdotool(&format!("key --delay 300{}", " l".repeat(13)));
    desktop.wait_for_motion();
    desktop.xdotool("key p");
    desktop.wait_for_rest();
    assert!(in_lesson(&desktop.screen()));
    desktop.xdotool("key l");
    desktop.wait_for("the arena is back", |screen| !in_lesson(screen));
    desktop.quit();
}

#[test]
fn a_lesson_opens_by_name_and_one_click_walks_its_character_into_the_steep_slope() {
    let mut desktop = Desktop::new();
    desktop.open(desktop.command("play --lesson slopes"));
    desktop.wait_for("the lesson opens", |screen| screen[(4, 300)].0 == [0x1a, 0x1e, 0x26, 255]);
    assert_eq!(count(&desktop.screen(), HIT), 0);
    desktop.xdotool("mousemove 780 150 click 1");
    desktop.wait_for("the slope stops it", |screen| count(screen, HIT) > 100);
    desktop.xdotool("key Escape");
    desktop.quit();

    let (_, complaint) = desktop.folder.exits(2, "--lesson slope");
    assert_mentions(&complaint, &["slopes", "circle-box"]);
}

#[test]
fn the_arrows_open_the_menus_pages_and_a_player_chosen_in_the_viewer_is_played() {
    let mut desktop = open("play above.toml --record tape.toml");
    // Left goes round to the keys, and Right from there to the lessons.
    desktop.choose_in_menu(&["Left", "Right", "Right", "Down"]);
    desktop.wait_for("a lesson opens", |screen| screen[(4, 300)].0 == [0x1a, 0x1e, 0x26, 255]);
    desktop.act("key Escape");

    desktop.xdotool("key v");
    desktop.wait_for("the viewer opens", |screen| count(screen, CLEAR) == 0);
    desktop.act("key space");
    // The library's third player.
    desktop.act("mousemove 60 153 sleep 0.05 click 1");
    desktop.xdotool("key Escape");
    desktop.wait_for("the arena is back", |screen| count(screen, CLEAR) > 200);
    desktop.act("key period");
    desktop.quit();
    assert_mentions(&tape(&desktop)["event"].to_string(), &["wisp"]);
}
