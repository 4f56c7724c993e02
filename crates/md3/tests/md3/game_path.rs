//! Which game folder a path is in.

use md3::GamePath;

use crate::support::{Tree, bytes::RawModel};

fn model(shader: &str) -> Vec<u8> {
    RawModel::triangle(1, "body", shader).bytes()
}

/// The name of `folder` in its game folder, once `tree` is on disk.
#[track_caller]
fn name_in(tree: &Tree, folder: &str) -> String {
    let disk = tree.on_disk();
    let path = disk.path().join(folder);
    let place = GamePath::of(&path);
    assert_eq!(place.root.join(&place.inside), path);
    place.name()
}

#[test]
fn a_games_models_folder_is_known_by_what_is_in_and_around_it() {
    let untidy = Tree::of("game/sources/notes.txt", "");
    let prop = "game/models/props/crate.md3";
    let trees = [
        Tree::default(),
        Tree::of(prop, model("crate.tga")).with("game/textures/a.tga", ""),
        untidy.clone().with(prop, model("models/props/crate.tga")),
        untidy.clone().with(prop, model("textures/wood")).with("game/textures/wood.tga", ""),
        untidy.clone().with(prop, model("")).with("game/pak0.pk3", ""),
        untidy.clone().with(prop, model("")).with("game/scripts/props.shader", ""),
    ];
    for (index, tree) in trees.iter().enumerate() {
        assert_eq!(name_in(tree, "game/models/props"), "models/props", "tree {index}");
    }
    assert_eq!(name_in(&untidy, "game/Models/Players/Ada"), "models/players/ada");
    assert_eq!(name_in(&Tree::player("game/models/players/ada/"), "game/models"), "models");
}

#[test]
fn a_folder_above_that_is_only_called_models_changes_nothing() {
    for above in ["home/work", "home/models", "home/Models/quake"] {
        let name = |tree: Tree, folder: &str| {
            let moved = tree.0.into_iter().map(|(name, bytes)| (format!("{above}/{name}"), bytes));
            name_in(&Tree(moved.collect()), &format!("{above}/{folder}"))
        };
        let game = Tree::player("neon/models/players/ada/").with("neon/scripts/a.shader", "");
        assert_eq!(name(game.clone(), "neon"), "", "{above}");
        assert_eq!(name(game.clone(), "neon/scripts"), "", "{above}");
        assert_eq!(name(game, "neon/models/players/ada"), "models/players/ada", "{above}");
        assert_eq!(name(Tree::player("ada/"), "ada"), "", "{above}");
        assert_eq!(name(Tree::player("ada/").without(".md3"), "ada"), "", "{above}");
        assert_eq!(name(Tree::of("glow/scripts/a.shader", ""), "glow"), "", "{above}");
    }
}

#[test]
fn somebodys_own_models_folder_is_no_games() {
    assert_eq!(name_in(&Tree::of("Documents/models/notes.txt", ""), "Documents/models"), "");
    let home = Tree::of("home/Pictures/a.png", "").with("home/scripts/backup.sh", "");
    assert_eq!(name_in(&home, "home/models/new"), "");
    assert_eq!(name_in(&home.with("home/models/lamp/a.md3", model("models/misc/a")), "home/models/lamp"), "");
}
