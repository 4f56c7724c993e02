//! Joining parts into players.

use md3::{
    Animation, Code, Part, PieceKind, Player, Weapon,
    glam::{Affine3A, Vec3},
};

use crate::support::{
    ADA, LEGS_FRAMES, TORSO_FRAMES, Tree, assert_fails, assert_mentions, assert_near,
    bytes::{IDENTITY, RawModel, pixel},
    config_with, materials_of, open_on_disk, red_of,
};

const PARTS: &str = "lower = lower.md3\nupper = upper.md3\nhead = head.md3\nanimation = animation.cfg\n";

fn load(tree: &Tree, name: &str) -> Result<Player, md3::Error> {
    Player::load(&tree.files(), name)
}

fn ada_with(file: &str, contents: impl Into<Vec<u8>>) -> Tree {
    Tree::ada().with(&format!("{ADA}{file}"), contents)
}

#[test]
fn a_child_is_its_parent_times_the_tag_times_its_own_turn() {
    let yawed = |frame: usize, _| [0., 0., frame as f32, 0., 1., 0., -1., 0., 0., 0., 0., 1.];
    let ahead =
        |frame: usize, index: usize| [frame as f32, 0., index as f32, 1., 0., 0., 0., 1., 0., 0., 0., 1.];
    let lower = RawModel::triangle(LEGS_FRAMES, "l", "").with_tags(&["tag_torso"], yawed);
    let upper = RawModel::triangle(TORSO_FRAMES, "u", "").with_tags(&["tag_head", "tag_weapon"], ahead);
    let player =
        load(&ada_with("lower.md3", lower.bytes()).with(&format!("{ADA}upper.md3"), upper.bytes()), "ada")
            .unwrap();

    let pose = player.pose_at(5.5, 2.0);
    assert_near(pose.transform(Part::Torso).transform_point3(Vec3::X), [0.0, 1.0, 5.5], 1e-6);
    assert_near(pose.transform(Part::Head).translation.into(), [0.0, 2.0, 5.5], 1e-6);
    assert_near(pose.weapon_transform().translation.into(), [0.0, 2.0, 6.5], 1e-6);
    assert_eq!(pose.frames(Part::Head), 0.into());
    assert_near(pose.bounds().unwrap().min, [-10.0, -10.0, 0.0], 1e-5);
    assert_near(pose.bounds().unwrap().max, [15.5, 12.0, 5.5], 1e-5);
}

#[test]
fn a_missing_tag_is_the_identity_and_a_warning() {
    let player =
        load(&ada_with("lower.md3", RawModel::triangle(LEGS_FRAMES, "l", "").bytes()), "ada").unwrap();
    assert_eq!(player.pose_at(3.0, 3.0).transform(Part::Torso), Affine3A::IDENTITY);
    assert_mentions(&player.warnings()[0], &["lower.md3", "tag_torso"]);
}

#[test]
fn animations_past_the_last_frame_are_clamped_with_one_warning() {
    let player =
        load(&ada_with("animation.cfg", config_with(Animation::LegsRun, "179 9 9 15")), "ada").unwrap();
    let mut animator = player.animator();
    animator.play(Animation::LegsRun);
    animator.advance(0.5);
    assert_eq!(player.pose(&animator).frames(Part::Legs).to as usize, LEGS_FRAMES - 1);
    assert_eq!(player.warnings().iter().map(|w| w.code()).collect::<Vec<_>>(), [Code::AnimationRange]);
}

#[test]
fn a_missing_file_is_an_error_that_names_it() {
    for file in ["head.md3", "lower.md3", "animation.cfg"] {
        let tree = Tree::ada().without(file);
        assert_fails(load(&tree, "ada"), &[file]);
        assert!(tree.files().players().is_empty());
    }
}

#[test]
fn levels_of_detail_are_optional_and_may_differ() {
    assert_eq!(load(&Tree::ada(), "ada").unwrap().lods(Part::Legs).len(), 1);
    let tree = ada_with("lower_1.md3", RawModel::triangle(3, "l_legs_1", "").bytes());
    let player = load(&tree.with(&format!("{ADA}lower_2.md3"), "broken"), "ada").unwrap();
    assert_eq!(
        player.lods(Part::Legs).iter().map(|lod| lod.frame_count()).collect::<Vec<_>>(),
        [LEGS_FRAMES, 3]
    );
    assert_mentions(&player.warnings()[0], &["lower_2.md3"]);
}

#[test]
fn skins_are_chosen_by_name_then_default_then_first() {
    let skin_of = |tree: &Tree, name| load(tree, name).unwrap().skin_name().to_owned();
    assert_eq!(skin_of(&Tree::ada(), "ADA/Red"), "red");
    assert_eq!(skin_of(&Tree::ada(), "ada"), "default");
    assert_eq!(skin_of(&Tree::ada().without("_default"), "ada"), "red");
    assert_eq!(skin_of(&Tree::ada().without(".skin"), "ada"), "default");
    assert_fails(load(&Tree::ada(), "ada/rde"), &["did you mean `red`"]);
    assert_fails(load(&Tree::ada(), "adda"), &["did you mean `ada`"]);
}

#[test]
fn an_incomplete_skin_is_not_listed_but_loads() {
    let tree = Tree::ada().without("head_red");
    assert_eq!(tree.files().skins("ada"), ["default"]);
    let player = load(&tree, "ada/red").unwrap();
    assert_eq!(player.skin(Part::Head).material("h_head"), Some("models/players/ada/default.tga"));
    assert_eq!(player.warnings()[0].code(), Code::IncompleteSkin);
}

#[test]
fn weapons_get_their_barrel_and_flash() {
    let piece =
        |frames| RawModel::triangle(frames, "s", "").with_tags(&["tag_flash"], |_, _| IDENTITY).bytes();
    let tree =
        Tree::of("w/gun.md3", piece(1)).with("w/gun_barrel.md3", piece(2)).with("w/Gun_Flash.md3", piece(3));
    let gun = Weapon::load(&tree.files(), "w/gun.md3").unwrap();
    assert_eq!(
        [PieceKind::Barrel, PieceKind::Flash].map(|kind| gun.piece(kind).unwrap().model().frame_count()),
        [2, 3]
    );
    assert!(
        Weapon::load(&tree.without("barrel").files(), "w/gun.md3")
            .unwrap()
            .piece(PieceKind::Barrel)
            .is_none()
    );
}

#[test]
fn a_text_file_may_gather_parts_from_anywhere() {
    let text = "lower = ../a/lower.md3\nupper = ../a/upper.md3\nhead = ../b/face.md3\nanimation = ../a/animation.cfg\n\
                lower_skin = ../a/red.tga\nupper_skin = ../a/upper_default.skin\nweapon = ../b/face.md3\nweapon_skin = ../a/red.tga";
    let face = RawModel::triangle(1, "face", "face").bytes();
    let folder = Tree::player("a/")
        .with("b/face.md3", face)
        .with("b/face.tga", pixel(7))
        .with("c/me.txt", text)
        .on_disk();
    let asset = open_on_disk(folder.path(), "c/me.txt").unwrap();
    assert_eq!(materials_of(&asset).iter().map(red_of).collect::<Vec<_>>(), [200, 10, 7]);
    assert!(asset.assembly().piece(PieceKind::Weapon).unwrap().skin.image().unwrap().ends_with("red.tga"));
    assert_eq!(asset.sources().len(), 7);
}

#[test]
fn faults_in_a_text_file_give_the_line() {
    let open = |text: String| open_on_disk(Tree::player("").with("me.txt", text).on_disk().path(), "me.txt");
    assert!(open(PARTS.into()).is_ok());
    assert_fails(open(format!("{PARTS}wepon = x")), &["me.txt", "line 5", "did you mean `weapon`"]);
    assert_fails(open(format!("{PARTS}head = upper.md3")), &["line 5", "already given on line 3"]);
    assert_fails(open(format!("{PARTS}weapon gun.md3")), &["line 5", "key = path"]);
    assert_fails(open(format!("{PARTS}head_skin = gone.skin")), &["line 5", "gone.skin"]);
    assert_fails(open(PARTS.replace("= head", "= haed")), &["line 3", "did you mean `head.md3`"]);
    assert_fails(open(PARTS.replace("upper =", "# ")), &["me.txt", "no `upper = ...`"]);
}
