//! Players in one piece, in other folders, and with prefixed parts.

use super::*;

fn alien() -> Tree {
    Tree::of("models/players/bug/nonseg.md3", model(12))
        .with("models/players/bug/a.tga", pixel(1))
        .with("models/players/bug/b.tga", pixel(2))
        .with("models/players/bug/nonseg_default.skin", "body,models/players/bug/a.tga")
        .with("models/players/bug/nonseg_adv.skin", "body,models/players/bug/b.tga")
        .with(
            "models/players/bug/animation.cfg",
            "nonsegmented\n0 0 0 9 //NSPA_WALK\n4 4 4 30 //NSPA_RUN\n8 4 0 30 //NSPA_DEATH1\n1 3 3 10 //NSPA_STAND",
        )
}

#[test]
fn a_player_in_one_piece_is_found_by_name_and_plays_the_nearest_clips() {
    let files = alien().files();
    assert_eq!(
        (files.players(), files.skins("bug")),
        (vec!["bug".into()], vec!["default".into(), "adv".into()])
    );
    let bug = Asset::load(&files, "bug/adv").unwrap();
    assert_eq!((bug.name(), bug.skin_name(), reds(&bug)), ("bug", "adv", vec![2]));
    let player = Player::load(&files, "bug").unwrap();
    let roles = [LegsIdle, LegsTurn, LegsRun, LegsWalk, BothDeath2, BothDead2];
    assert_eq!(roles.map(|animation| player.config().clip(animation).first), [1, 1, 4, 4, 8, 11]);
    assert!(player.config().clip(LegsBack).reversed);
    assert_eq!(player.pose_at(1, 0).standing_at(Vec3::ZERO).bounds().unwrap().min.z, 0.0);
    assert_eq!((findings(&alien()), check_asset(&bug)), (vec![], vec![]));

    let folder = alien().with("bug.pk3", alien().zipped()).on_disk();
    for name in
        ["models/players/bug/adv", "models/players/bug/nonseg_adv.skin", "bug.pk3/adv", "bug.pk3/bug/adv"]
    {
        assert_eq!(reds(&open_on_disk(folder.path(), name).unwrap()), [2], "{name}");
    }
}

#[test]
fn players_are_found_in_any_folder_under_models() {
    let mut tree = Tree::player("models/wop_players/pad/").without("icon_");
    tree.0.retain(|name, _| !name.ends_with(".tga"));
    let tree = tree
        .with(&format!("{ADA}default.tga"), pixel(10))
        .with(&format!("{ADA}red.tga"), pixel(200))
        .with("models/wop_players/pad/head_red.md3", RawModel::triangle(1, "h_hat", "").bytes())
        .with("models/wop_players/pad/head_red.skin", "h_hat,models/players/ada/default");
    assert_eq!((tree.files().players(), findings(&tree)), (vec!["pad".into()], vec![]));
    assert_eq!(reds(&load(&tree, "pad/red")), [200, 200, 10]);
    assert_eq!(
        Player::load(&tree.files(), "pad/red").unwrap().model(Part::Head).surfaces()[0].name(),
        "h_hat"
    );

    let mut twins = tree.clone();
    twins.0.extend(Tree::player("models/npc/town/pad/").0);
    assert_fails(Asset::load(&twins.files(), "pad"), &["models/npc/town/pad, models/wop_players/pad"]);
    assert!(twins.files().players().iter().all(|name| Player::load(&twins.files(), name).is_ok()));
}

#[test]
fn parts_with_a_prefix_are_a_player_like_any_other() {
    let prefixed = |name: &str| match name.rsplit_once('/').unwrap() {
        (_, image) if image.ends_with(".tga") => name.to_owned(),
        (_, file) => format!("models/chars/ada/ada_{}", file.replace("_default", "")),
    };
    let files =
        Tree(Tree::ada().0.into_iter().map(|(name, bytes)| (prefixed(&name), bytes)).collect()).files();
    assert_eq!((files.players(), files.skins("ada").join(" ")), (vec!["ada".into()], "default red".into()));
    let ada = Asset::load(&files, "ada").unwrap();
    assert_eq!((reds(&ada), reds(&ada.with_skin_named("red").unwrap())), (vec![10; 3], vec![200; 3]));
    assert!(files.is_of_player("models/chars/ada/ada_head.md3") && check_asset(&ada).is_empty());
}
