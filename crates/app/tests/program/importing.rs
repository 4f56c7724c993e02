//! `import`, and glTF as a MODEL. What is made of each kind of file is tested in `md3-import`.

#[allow(dead_code, reason = "md3-import's tests use the rest")]
#[path = "../../../md3-import/tests/import/support"]
mod generated {
    pub mod character;
    pub mod document;
}

use self::generated::character::{Action, Character, Style};
use crate::support::{Folder, assert_mentions, difference};

/// `ada.glb`, a green character with no clips, and `run.glb`, a run for her.
pub fn write_ada(folder: &Folder) {
    let with = |clips| Character::new(Style { clips, ..Style::default() });
    folder.write("ada.glb", with(Vec::new()).document().glb());
    folder.write("run.glb", with(vec![("mixamo.com".into(), Action::Run)]).animations().glb());
}

fn with_ada() -> Folder {
    let folder = Folder::new();
    write_ada(&folder);
    folder
}

fn height(info: &serde_json::Value) -> f64 {
    (info["bounds"]["max"][2].as_f64().unwrap() - info["bounds"]["min"][2].as_f64().unwrap()).round()
}

#[test]
fn one_command_makes_a_pk3_that_passes_and_says_what_it_guessed() {
    let folder = with_ada();
    let (said, _) = folder.exits(0, "import ada.glb run.glb --out Knight.pk3 --save-recipe knight.toml");
    assert_mentions(
        &said,
        &["+z (the toes)", "mixamorig:RightHand", "run (its name)", "LEGS_RUN, reversed", "/model knight"],
    );
    folder.exits(0, "check Knight.pk3 --strict");
    assert_eq!(folder.json("info Knight.pk3")["skins"].as_array().unwrap().len(), 3);

    let report = folder.json("import --recipe knight.toml --name knight --out again.pk3");
    assert_eq!((&report["kind"], &report["findings"]), (&"player".into(), &serde_json::json!([])));
    assert!(
        std::fs::read(folder.path("again.pk3")).unwrap() == std::fs::read(folder.path("Knight.pk3")).unwrap()
    );
}

#[test]
fn a_folder_and_a_single_model_pass_too() {
    let folder = with_ada();
    folder.exits(0, "import ada.glb --out game --name ada");
    folder.write("game/models/props/readme.txt", "");
    folder.exits(0, "import ada.glb run.glb --out game/models/props/statue.md3");
    folder.exits(0, "import ada.glb run.glb --out Loose.md3");
    folder.exits(0, "check game Loose.md3 --strict");
    assert_eq!(height(&folder.json("info ada --assets game")), 56.0);
    let statue = folder.json("info game/models/props/statue.md3");
    assert_eq!(statue["surfaces"][0]["shader"], "models/props/statue-colors.png");
    assert_eq!(folder.json("info Loose.md3")["animations"]["run"], statue["animations"]["run"]);
    assert!(statue["animations"]["run"]["count"].as_u64().unwrap() > 5);
}

#[test]
fn nothing_is_lost_and_nothing_is_left_by_a_refusal() {
    let folder = with_ada();
    folder.exits(0, "import ada.glb --out game --save-recipe r.toml");
    folder.exits(0, "import ada.glb --out game");
    folder.write("game/models/players/game/colors.png", "painted");
    assert_mentions(&folder.exits(1, "import ada.glb --out game").1, &["colors.png", "--overwrite"]);
    assert_eq!(std::fs::read(folder.path("game/models/players/game/colors.png")).unwrap(), b"painted");
    folder.exits(0, "import ada.glb --out game --overwrite");
    folder.exits(0, "check game --strict");

    assert_mentions(
        &folder.exits(1, "import ada.glb --out x.pk3 --save-recipe r.toml").1,
        &["r.toml", "your edits"],
    );
    assert_mentions(
        &folder.exits(1, "import ada.glb --out x.pk3 --save-recipe ada.glb --overwrite").1,
        &["is an input"],
    );
    assert_mentions(&folder.exits(2, "import ada.glb --out ada.glb").1, &["--out must be"]);
    assert_mentions(&folder.exits(2, "import ada.glb --out x.pk3 --name ../up").1, &["--name"]);
    assert_mentions(&folder.exits(1, "import adda.glb --out x.pk3").1, &["adda.glb", "no such file"]);
    assert!(!folder.path("x.pk3").exists());
}

#[test]
fn a_gltf_file_is_a_model_everywhere_and_follows_its_recipe() {
    let folder = with_ada();
    assert_eq!(height(&folder.json("info ada.glb")), 56.0);
    assert_eq!(folder.json("info ada.glb/red")["skin"], "red");
    folder.exits(0, "check ada.glb --strict");
    folder.exits(0, "export ada.glb --out back.glb");
    assert_mentions(&folder.exits(1, "export ada.glb --out ada.glb").1, &["is an input"]);
    assert_eq!(
        folder.json("info back.glb")["animations"]["LEGS_RUN"],
        folder.json("info ada.glb")["animations"]["LEGS_RUN"]
    );
    folder.exits(0, "simulate --player ada.glb --ticks 30 --record game.toml");
    assert_eq!(folder.exits(0, "simulate game.toml").1, "");

    folder.write("turned.toml", "facing = \"-z\"");
    let [plain, turned] =
        ["", "--recipe turned.toml"].map(|flags| folder.render(&format!("ada.glb --size 200x200 {flags}")));
    assert!(difference(&plain, &turned) > 0.001);
    assert_mentions(
        &folder.exits(1, "render wisp --recipe turned.toml --out x.png").1,
        &["takes no --recipe"],
    );
    folder.write("ada.recipe.toml", "height = 40");
    assert_eq!(height(&folder.json("info ada.glb")), 40.0);
}

#[cfg(target_os = "linux")]
#[test]
fn the_viewer_reloads_a_recipe_as_it_is_saved() {
    let mut desktop = crate::x11::Desktop::new();
    write_ada(&desktop.folder);
    desktop.open(desktop.command("view ada.glb"));
    let green = |screen: &image::RgbaImage| {
        let is_green = |[red, green, blue, _]: [u8; 4]| green > red.max(blue).saturating_add(40);
        screen.pixels().filter(|pixel| is_green(pixel.0)).count()
    };
    desktop.wait_for("she shows", |screen| green(screen) > 3000);
    desktop.wait_for_rest();
    let whole = green(&desktop.screen());
    desktop.folder.write("ada.recipe.toml", "height = 28");
    desktop.wait_for("she is smaller", |screen| green(screen) < whole / 2);
    desktop.folder.write("ada.recipe.toml", "height = 56\nfiles = [\"ada.glb\", \"run.glb\"]");
    desktop.wait_for("she is whole again", |screen| green(screen) > whole * 9 / 10);
    desktop.folder.write("run.glb", "half");
    crate::x11::wait_until("the further file is reported", || desktop.stderr().contains("run.glb"));
    desktop.quit();
}
