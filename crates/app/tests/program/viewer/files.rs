//! Opening and saving with no command line.

use super::*;
use crate::support::{Folder, assert_alike, assert_mentions, squares};
use crate::x11::wait_until;

// The File menu's rows.
const OPEN: Point = [60, 41];
const ADD_GAME: Point = [60, 65];
const SAVE_PICTURE: Point = [60, 99];
const SAVE_GIF: Point = [60, 123];
const SAVE_TEMPLATE: Point = [60, 147];
const EXPORT: Point = [60, 171];
const NEW_SKIN: Point = [60, 205];
const PACK: Point = [60, 229];
const FIRST_RECENT: Point = [60, 284];
// In the dialog.
const UP: Point = [116, 117];
const FIRST_ENTRY: Point = [200, 147];
const CANCEL: Point = [560, 505];
const CONFIRM: Point = [655, 505];

impl Desktop {
    fn choose(&mut self, row: Point) {
        self.click(FILE_MENU);
        self.click(row);
    }

    /// Also waits until the viewer has seen its job end.
    #[track_caller]
    pub(super) fn wait_for_file(&mut self, name: &str) {
        wait_until(&format!("{name} is written"), || self.folder.path(name).exists());
        self.wait_for_rest();
    }

    fn glb(&mut self, name: &str) -> serde_json::Value {
        self.wait_for_file(name);
        let bytes = std::fs::read(self.folder.path(name)).unwrap();
        let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        serde_json::from_slice(&bytes[20..][..length]).unwrap()
    }
}

/// `work/a.md3` is a square whose material is in `game`.
fn write_square(folder: &Folder) {
    folder.write("work/a.md3", squares(&[("shell", 0.0)]).to_bytes());
    folder.write("game/scripts/a.shader", "shell\n{\n{\nmap teal.png\n}\n}\n");
    folder.write_image("game/teal.png", [0x55, 0xa0, 0x9e, 255]);
}

#[test]
fn a_model_is_found_by_clicking_gets_its_game_folder_and_comes_back_from_the_recent_files() {
    let mut desktop = Desktop::new();
    write_square(&desktop.folder);
    desktop.view("view");
    let start = desktop.area(PICTURE);
    desktop.choose(OPEN);
    desktop.click(CANCEL);
    desktop.wait_for("the dialog has gone", |screen| crop(screen, PICTURE) == start);
    // Escape closes the dialog, and not the viewer.
    desktop.act("key ctrl+o");
    desktop.act("key Escape");

    desktop.act("key ctrl+o");
    for point in [FIRST_ENTRY, UP, [FIRST_ENTRY[0], FIRST_ENTRY[1] + 22], FIRST_ENTRY, CONFIRM] {
        desktop.click(point);
    }
    wait_until("its material is missed", || desktop.stderr().contains("shell"));
    desktop.choose(ADD_GAME);
    desktop.enter("../game");
    desktop.click(CONFIRM);
    desktop.wait_for_colour(PICTURE, TEAL, |count| count > 50_000);
    desktop.act("key ctrl+o");
    desktop.enter("../work/a.md3");
    desktop.quit();

    desktop.view("view");
    desktop.choose(FIRST_RECENT);
    desktop.wait_for_colour(PICTURE, TEAL, |count| count > 50_000);
    desktop.quit();
}

#[test]
fn a_file_alone_opens_in_the_arena_or_the_viewer_and_a_pk3_fills_the_library() {
    let mut desktop = Desktop::new();
    desktop.folder.write("scene.toml", "version = 1\n[[actor]]\ncontrol = 'player'\n");
    desktop.open(desktop.command("scene.toml"));
    desktop.wait_for("the bounds show", |screen| count(screen, crate::support::CLEAR) > 100);
    desktop.quit();

    write_square(&desktop.folder);
    let model = |material| squares(&[(material, 0.0)]).to_bytes();
    desktop.folder.write_pk3(
        "two.pk3",
        [("models/a.md3".into(), model("none")), ("models/zed.md3".into(), model("shell"))],
    );
    desktop.view("two.pk3 --assets game");
    desktop.click([70, 52]);
    desktop.enter("zed");
    desktop.wait_for_colour(PICTURE, TEAL, |count| count > 50_000);
    desktop.quit();

    assert_mentions(&desktop.folder.exits(2, "two.pk3 --bots 3").1, &["--bots", "--player two.pk3"]);
    assert_mentions(&desktop.folder.exits(2, "rendr").1, &["did you mean `render`?"]);
    assert_mentions(&desktop.folder.exits(1, "gone.md3").1, &["gone.md3"]);
}

#[test]
fn what_is_in_view_is_saved_as_a_picture_a_gif_and_a_template() {
    let mut desktop = Desktop::new();
    desktop.folder.write("old.png", "precious");
    desktop.view("vanguard");
    desktop.act("key 2");
    let shown = desktop.area(PICTURE);
    desktop.choose(SAVE_PICTURE);
    desktop.enter("old");
    assert_eq!(std::fs::read(desktop.folder.path("old.png")).unwrap(), b"precious");
    desktop.act("key Return");
    wait_until("it is replaced", || image::open(desktop.folder.path("old.png")).is_ok());
    desktop.wait_for_rest();
    let saved = desktop.folder.image("old.png");
    // The saved one has smooth edges.
    assert_alike("saved", &crop(&saved, [2, 2, PICTURE[2], PICTURE[3]]), &shown, 0.03);

    desktop.choose(SAVE_TEMPLATE);
    desktop.act("key Return");
    desktop.wait_for_file("default_uv.png");
    assert_eq!(desktop.folder.image("default_uv.png").dimensions(), (512, 512));

    // Quitting waits for it.
    desktop.choose(SAVE_GIF);
    desktop.xdotool("key Return");
    desktop.wait_for("the dialog has gone", |screen| crop(screen, PICTURE) == shown);
    desktop.quit();
    let frames = desktop.folder.gif("vanguard.gif");
    assert!(
        frames.len() > 10
            && frames[0].dimensions() == saved.dimensions()
            && frames[0] != frames[frames.len() / 2]
    );
}

#[test]
fn an_export_takes_the_choices_in_its_dialog() {
    let mut desktop = Desktop::new();
    desktop.view("vanguard");
    desktop.choose(EXPORT);
    desktop.enter("all");
    let all = desktop.glb("all.glb");
    // Those in view, facing +Z, in metres, for the whole body.
    desktop.act("key ctrl+e");
    for point in [[226, 467], [107, 493], [177, 493], [243, 493]] {
        desktop.click(point);
    }
    desktop.act("key ctrl+a");
    desktop.enter("some");
    desktop.wait_for_file("some.glb");
    desktop.act("key ctrl+e");
    desktop.click([329, 467]);
    desktop.click([655, 521]);
    let pose = desktop.glb("vanguard.glb");
    desktop.quit();

    assert!(all["animations"].as_array().unwrap().len() >= 25 && pose["animations"].is_null());
    let flags = "--face-z --metres --whole-body --animation LEGS_IDLE --animation TORSO_STAND";
    desktop.folder.exits(0, &format!("export vanguard {flags} --out same.glb"));
    let [some, same] = ["some.glb", "same.glb"].map(|name| std::fs::read(desktop.folder.path(name)).unwrap());
    assert!(some == same);
}

#[test]
fn a_skin_is_made_painted_and_packed() {
    let mut desktop = Desktop::new();
    desktop.view("wisp");
    desktop.choose(NEW_SKIN);
    desktop.enter("teal");
    desktop.act("key Return");
    let player = desktop.folder.path("teal/models/players/wisp");
    let is_paint =
        |name: &String| name.ends_with(".png") || (name.ends_with(".tga") && !name.starts_with("icon"));
    let names = player.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let before = desktop.area(PICTURE);
    for name in names.filter(is_paint) {
        desktop.folder.write_image(&format!("teal/models/players/wisp/{name}"), [0x55, 0xa0, 0x9e, 255]);
    }
    desktop.wait_for("the paint shows", |screen| difference(&crop(screen, PICTURE), &before) > 0.03);

    desktop.choose(PACK);
    desktop.act("key Return");
    desktop.act("key Return");
    desktop.wait_for_file("teal.pk3");
    // The list of what was changed.
    desktop.act("key Escape");
    desktop.folder.exits(0, "check teal.pk3 --strict");

    let inspector = desktop.area(INSPECTOR);
    desktop.folder.write("teal/models/players/wisp/head_teal.skin", "h_head,models/gone.tga");
    desktop.wait_for("the fault shows", |screen| crop(screen, INSPECTOR) != inspector);
    desktop.act("key ctrl+p");
    desktop.act("key Return");
    desktop.enter("broken");
    desktop.wait_for_colour([100, 100, 450, 400], [0xff, 0x9c, 0x94], |count| count > 20);
    desktop.wait_for_rest();
    desktop.act("key Return");
    desktop.quit();
    assert!(!desktop.folder.path("broken.pk3").exists());
}
