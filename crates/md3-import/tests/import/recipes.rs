//! Saving the guesses, and overruling them.

use std::path::Path;

use md3::{Animation, Part};
use md3_import::{Kind, Options, Recipe, import};

use crate::support::character::{Character, Names, Style};
use crate::support::*;

#[test]
fn a_saved_recipe_makes_the_same_files_from_another_folder() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("ada.glb");
    let saved = folder.path().join("recipes/ada.toml");
    std::fs::write(&model, Character::new(Style { names: Names::None, ..Style::default() }).document().glb())
        .unwrap();
    std::fs::create_dir(saved.parent().unwrap()).unwrap();
    let mut options = Options::new("ada");
    let mut fractions = Vec::new();
    let first = import(&[&model], &options, |progress| fractions.push(progress.fraction)).unwrap();
    assert!(fractions.is_sorted() && fractions.len() > 5 && fractions.ends_with(&[1.0]));
    let text = first.recipe.to_toml(saved.parent().unwrap());
    for line in [
        "version = 1",
        "files = [\"../ada.glb\"]",
        "facing = \"+z\"",
        "LEGS_RUN = \"Run\"",
        "LEGS_SWIM = false",
        "spine = \"#1\"",
    ] {
        assert!(text.lines().any(|found| found == line), "{text}");
    }
    std::fs::write(&saved, &text).unwrap();
    options.recipe = Recipe::open(&saved).unwrap();
    let second = import(&[] as &[&Path], &options, |_| {}).unwrap();
    assert!(second.files == first.files);
    assert_eq!((second.recipe.to_toml(saved.parent().unwrap()), second.sources.last()), (text, Some(&saved)));
}

/// Version 1, with every key. It must open in every later release.
const EVERY_KEY: &str = r#"
version = 1
files = ["ada.glb"]
kind = "player"
up = "+y"
facing = "-z"
height = 48
triangles = 600
leave_out = ["mixamorig:LeftHand"]

[bones]
spine = "mixamorig:Spine1"

[clips]
LEGS_IDLE = "Sit_Idle"
LEGS_RUN = false
BOTH_DEATH2 = { clip = "Death", from = 0.5, to = 1.0, reversed = true }
"#;

#[test]
fn every_key_overrules_its_guess() {
    let document = Character::new(Style::default()).document();
    let import = with_recipe(&document, EVERY_KEY).unwrap();
    let chosen = ["spine", "facing", "right_upper_arm", "LEGS_IDLE", "LEGS_RUN", "BOTH_DEATH2"]
        .map(|subject| choice(&import, subject));
    assert_eq!(chosen, ["mixamorig:Spine1", "-z", "mixamorig:LeftArm", "Sit_Idle", "", "Death"]);
    assert!(choice(&import, "triangles").split(',').next().unwrap().parse::<u32>().unwrap() <= 600);
    let player = player(&import);
    assert!((standing(&player).bounds().unwrap().size().z - 48.0).abs() < 0.05);
    let heads: Vec<_> = frames(&player, Animation::BothDeath2)
        .map(|frame| player.pose_at(frame, frame).transform(Part::Head).translation.z)
        .collect();
    assert!(heads.is_sorted() && heads[0] < heads[heads.len() - 1] - 20.0, "{heads:?}");
    assert_eq!(
        Recipe::parse(&import.recipe.to_toml(Path::new(""))).unwrap().to_toml(Path::new("")),
        import.recipe.to_toml(Path::new(""))
    );

    let single = with_recipe(&document, "kind = \"model\"").unwrap();
    assert_eq!((single.kind, asset(&single).clips().len()), (Kind::Model, 5));
}

#[test]
fn a_recipe_opens_however_an_editor_saved_it_or_says_how_to_save_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ada.toml");
    let open = |bytes: &[u8]| {
        std::fs::write(&path, bytes).unwrap();
        Recipe::open(&path)
    };
    let utf16 = |text: &str| -> Vec<u8> { text.encode_utf16().flat_map(u16::to_le_bytes).collect() };
    let plain = open(EVERY_KEY.as_bytes()).unwrap();
    let marked = format!("\u{feff}{}", EVERY_KEY.replace('\n', "\r\n"));
    assert_eq!(open(marked.as_bytes()).unwrap(), plain);
    assert_eq!(open(&utf16(&marked)).unwrap(), plain);
    assert_fails(open(&utf16("height = 56")), &["ada.toml", "line 1", "save it as UTF-8"]);
    assert_fails(
        open(b"height = 56\nleave_out = [\"\xe9p\xe9e\"]"),
        &["ada.toml", "line 2", "save it as UTF-8"],
    );
}

#[test]
fn a_mistake_is_named_with_its_place() {
    let document = Character::new(Style::default()).document();
    for (recipe, parts) in [
        ("version = 2\nnew_key = 1", &["version", "newer than the 1"][..]),
        ("\nhieght = 3", &["line 2", "hieght"]),
        ("facing = \"north\"", &["line 1", "+x"]),
        ("facing = \"+y\"\nup = \"y\"", &["facing", "`up`"]),
        ("height = 56\nfacing = \u{201c}+x\u{201d}", &["line 2", "a curly quote"]),
        ("[clips]\nLEGS_RUN = \"Run\u{201d}", &["line 2", "a curly quote"]),
        ("height\u{a0}= 56", &["line 1", "a non-breaking space"]),
        ("```toml\nheight = 56\n```", &["line 1", "Markdown fence"]),
        ("[bones]\nheight = 56", &["line 2", "top of the file"]),
        ("[clips]\nLEGS_RUN = { clip = \"Run\", form = 2 }", &["line 2", "did you mean `from`"]),
        ("height = nan", &["height"]),
        ("triangles = 0", &["triangles"]),
        ("[bones]\nright_hnad = \"x\"", &["did you mean `right_hand`"]),
        ("[bones]\nhead = \"mixamorig:Haed\"", &["recipe", "bones.head", "did you mean `mixamorig:Head`"]),
        ("[clips]\nLEGS_RUNN = false", &["did you mean `LEGS_RUN`"]),
        ("[clips]\nLEGS_RUN = \"run\"", &["clips.LEGS_RUN", "did you mean `Run`"]),
        ("[clips]\nLEGS_RUN = { clip = \"Run\", from = 2, to = 1 }", &["line 2", "LEGS_RUN", "`from`"]),
        ("leave_out = [\"Body\"]", &["leave_out", "no triangles"]),
    ] {
        assert_fails(with_recipe(&document, recipe), parts);
    }
}
