//! Clips from rows, frame groups and the names of frames.

use super::*;

fn beside(file: &str, text: &str) -> Asset {
    load(
        &Tree::of("models/imp/imp.md3", model(8)).with(&format!("models/imp/{file}"), text),
        "models/imp/imp",
    )
}

#[test]
fn a_models_rows_are_named_before_or_after_or_by_their_place() {
    let cases: [(&str, &[&str]); 5] = [
        (
            "//pump\n0 2 0 24 // BUILD\n0 2 0 24 //BUILD\n2 -4 0 48 // ATTACK1 (shrink)\n0 0 0 0 // SPAWN - unused",
            &["BUILD 0 2 0 24", "BUILD_2 0 2 0 24", "ATTACK1 2 -4 0 48", "SPAWN 0 0 0 1"],
        ),
        ("boundingbox -9 -9 0 9 9 32\nidle 0 2 2 3\nfall: 2 6 0 9", &["idle 0 2 2 3", "fall 2 6 0 9"]),
        (
            "0 2 2 3 idle\n2 6 0 9 # walk left\n0 1 0 5",
            &["idle 0 2 2 3", "walk_left 2 6 0 9", "clip_2 0 1 0 5"],
        ),
        ("sex n\nnonsegmented\n0 2 2 3\n2 6 0 9", &["STAND 0 2 2 3", "GESTURE 2 6 0 9"]),
        ("OPEN 0 4 -1 20\nHUM 4 4 0 20", &["OPEN 0 4 0 20", "HUM 4 4 4 20"]),
    ];
    for (text, expected) in cases {
        let asset = beside("animation.cfg", text);
        assert_eq!(
            (clips(&asset), asset.warnings()),
            (expected.iter().map(|&row| row.into()).collect(), &[][..])
        );
    }
    assert_eq!(clips(&beside("imp.cfg", "health 0\nOBJECT_IDLE 0 2 2 3")), ["OBJECT_IDLE 0 2 2 3"]);
    assert!(beside("imp.cfg", "flashColor 1 0.5 0").warnings().is_empty());
}

#[test]
fn a_file_that_cannot_be_read_rightly_is_refused_with_its_line() {
    let cases = [
        ("animation.cfg", "0 2 0 10\n2 4 20\n6 2 0 10", "line 2: found 3 numbers"),
        ("animation.cfg", "0 2 10\n2 4 20\n6 2 10\n7 1 10", "line 1: found 3 numbers"),
        ("animation.cfg", "0 two 0 10", "line 1: expected a number for the frame count"),
        ("imp.md3.framegroups", "0 4\nwalk 4 4", "line 2: expected a number for the first frame"),
        ("md3.cfg", "md3load imp.md3\nloop i 2 [ md3anim idle $i 1 ]", "line 2: `md3anim` is skipped"),
        ("md3.cfg", "md3anim idle 0 1", "line 1: `md3anim` comes before any `md3load`"),
    ];
    for (file, text, cause) in cases {
        let asset = beside(file, text);
        assert!(asset.clips().is_empty(), "{text}");
        assert_mentions(&asset.warnings()[0], &[file, cause]);
    }
    let too_long = beside("animation.cfg", "0 9 0 10 // RUN");
    assert_mentions(&too_long.warnings()[0], &["ends at frame 7", "RUN (to frame 8)"]);
}

#[test]
fn a_folders_rows_are_not_for_its_other_models() {
    let tree = Tree::of("models/gun/hand.md3", model(8))
        .with("models/gun/shell.md3", model(3))
        .with("models/gun/animation.cfg", "0 8 0 20 // FIRE");
    let [hand, shell] = ["hand", "shell"].map(|name| load(&tree, &format!("models/gun/{name}")));
    assert_eq!((hand.clips().len(), shell.clips().len(), shell.warnings().len()), (1, 0, 0));
    assert!(load(&Tree::ada(), "models/players/ada/lower.md3").clips().is_empty());
}

#[test]
fn frame_groups_have_defaults_and_two_kinds_of_name() {
    let asset = beside("imp.md3.framegroups", "/* made\nby hand */\n0 4 10 1 // walk\n4 4 20 0 fall\n1 2\n");
    assert_eq!(clips(&asset), ["walk 0 4 4 10", "fall 4 4 0 20", "clip_2 1 2 2 20"]);
    assert_eq!(asset.clip("FALL").unwrap().clip.first, 4);
    assert_fails(asset.clip("wlak"), &["imp", "did you mean `walk`"]);
    assert_fails(beside("readme", "").clip("walk"), &["no named animations"]);
}

#[test]
fn frame_names_give_clips_unless_they_are_an_exporters() {
    let named = |names: &str| {
        let mut bytes = model(names.split(',').count());
        let start = get(&bytes, 92);
        for (index, name) in names.split(',').enumerate() {
            let field = &mut bytes[start + 56 * index + 40..][..16];
            field.fill(0);
            field[..name.len()].copy_from_slice(name.as_bytes());
        }
        clips(&load(&Tree::of("a.md3", bytes), "a.md3"))
    };
    assert_eq!(named("stand_01,stand_02,death1,death2"), ["stand 0 2 2 10", "death 2 2 0 10"]);
    assert_eq!(named("pain101,pain102,pain201,pain202"), ["pain 0 2 0 10", "pain_2 2 2 0 10"]);
    assert_eq!(named("run1,run2"), ["run 0 2 2 10"]);
    for junk in
        ["frame_1,frame_2", "MilkShape 3D,MilkShape 3D", "blue_0,blue_1,,d_1", "Frame 99,Frame 100,Frame 300"]
    {
        assert_eq!(named(junk), [""; 0], "{junk}");
    }
}

#[test]
fn a_players_rows_may_go_by_their_names() {
    let text = "speed 320\nboundingbox -15 -15 -24 15 15 32\nfixedlegs false\nBOTH_DEATH1 0 5 0 20\n\
        BOTH_LADDER 5 5 5 30\nTORSO_STAND_GUN 10 1 0 15\nTORSO_ATTACK_GUN 11 6 0 15\nLEGS_RUN 30 8 8 24\n\
        LEGS_IDLE 38 2 2 5\nTORSO_STAND_BO 17 1 0 30";
    let config = AnimationConfig::parse(text).unwrap();
    assert!(config.warnings().is_empty() && !config.fixed_legs());
    let firsts = [LegsRun, LegsWalk, LegsIdle, TorsoStand, TorsoAttack, BothDeath3, BothDead1];
    assert_eq!(firsts.map(|animation| config.clip(animation).first), [10, 10, 18, 10, 11, 0, 4]);
    let ladder = config.clip_named("both_ladder").unwrap();
    assert_eq!((ladder.clip.first, ladder.moves_legs, ladder.moves_torso), (5, true, true));
    assert_eq!((config.clips().len(), config.clip_named("LEGS_BACK").unwrap().clip.reversed), (7, true));
    assert_fails(AnimationConfig::parse("LEGS_RUN 0 1 0 9"), &["needs a TORSO_"]);
    assert_fails(AnimationConfig::parse("LEGS_RUN 0 1 0 9\nclimb 1 1 0 9"), &["line 2", "`climb`"]);
    assert_fails(AnimationConfig::parse("LEGS_RUN 0 1 0 9\nTORSO_STAND 1 1 9"), &["line 2", "3 numbers"]);
}

#[test]
fn remarks_name_a_players_rows_only_where_another_games_rows_are_among_them() {
    let mut rows: Vec<_> =
        config_rows().iter().zip(md3::Animation::ALL).map(|(row, name)| format!("{row} // {name}")).collect();
    let run = |rows: &[String]| AnimationConfig::parse(rows.join("\n")).unwrap().clip(LegsRun).first;
    let mut mislabelled = rows.clone();
    mislabelled[14] = mislabelled[14].replace("LEGS_WALK", "LEGS_RUN");
    assert_eq!((run(&rows), run(&mislabelled)), (32, 32));
    rows.push("100 2 2 15 // LEGS_CLIMB".into());
    assert_eq!(
        AnimationConfig::parse(rows.join("\n")).unwrap().clip_named("LEGS_CLIMB").unwrap().clip.first,
        72
    );
    rows.insert(6, "2 2 0 15 // BOTH_SIT".into());
    assert_eq!(run(&rows), 32);
}

#[test]
fn a_mistyped_first_number_is_blamed_on_its_own_line() {
    for (row, typo) in [(0, "O 4 0 20"), (15, "l53 4 4 20"), (24, "g6 4 4 20")] {
        // With rows to spare, skipping the line would shift the rest without an error.
        for spare_rows in [0, 6] {
            let mut rows = config_rows();
            rows[row] = typo.into();
            rows.extend(vec!["0 4 0 20".into(); spare_rows]);
            assert_fails(
                AnimationConfig::parse(rows.join("\n")),
                &[&format!("line {}:", row + 1), "first frame"],
            );
        }
    }
}
