//! Any model is one tree of pieces, which is posed and bounded by one path.

use md3::{
    Angle, AnimationConfig, Assembly, Asset, Model, ModelBuilder, PieceKind, Player, Vertex, Weapon,
    WeaponState,
    glam::{Affine3A, EulerRot, Quat, Vec3},
};

use crate::{
    poses::assert_footprints_hold,
    support::{ADA, Tree, assert_fails},
};

const FRAMES: usize = 6;

/// A rod from the origin to `length` along X, which grows by a unit each frame. `tags` stay on its origin.
fn rod(length: f32, tags: &[&str]) -> Model {
    rod_with_tags_at(length, tags, &[Affine3A::IDENTITY; FRAMES])
}

fn rod_with_tags_at(length: f32, tags: &[&str], transforms: &[Affine3A; FRAMES]) -> Model {
    let corners = |frame: usize| [Vec3::ZERO, Vec3::X * (length + frame as f32), Vec3::ONE];
    let vertices = (0..FRAMES).flat_map(corners).map(|corner| Vertex::new(corner, Vec3::Z)).collect();
    let mut builder =
        ModelBuilder::new("rod", FRAMES).surface("rod", "", vec![[0, 1, 2]], vec![[0.0; 2]; 3], vertices);
    for tag in tags {
        builder = builder.tag(tag, transforms);
    }
    builder.build().unwrap()
}

/// A rod whose tags jump and tumble from frame to frame, so that what hangs from them swings in wide arcs.
fn tumbling(tags: &[&str]) -> Model {
    let mut random = fastrand::Rng::with_seed(5);
    let transforms = [(); FRAMES].map(|()| {
        let [x, y, z] = [(); 3].map(|()| 6.0 * random.f32());
        Affine3A::from_rotation_translation(Quat::from_euler(EulerRot::XYZ, x, y, z), Vec3::new(x, y, z))
    });
    rod_with_tags_at(10.0, tags, &transforms)
}

fn load(tree: &Tree, name: &str) -> Assembly {
    Asset::load(&tree.files(), name).unwrap().assembly().clone()
}

fn names(assembly: &Assembly, weapon: WeaponState) -> Vec<&str> {
    assembly.rest_pose().with_weapon(weapon).placed().map(|placed| &*placed.piece.name).collect()
}

/// How far along X the footprint and the exact bounds reach at rest.
fn reach(assembly: &Assembly) -> [f32; 2] {
    [assembly.rest_pose().footprint().max.x, assembly.rest_pose().bounds().unwrap().max.x]
}

#[test]
fn a_linked_part_is_inside_the_bounds() {
    let tree = Tree::of("tank/hull.md3", rod(10.0, &["tag_top"]).to_bytes())
        .with("tank/turret.md3", rod(80.0, &[]).to_bytes())
        .with("tank/md3.cfg", "md3load hull.md3\nmd3load turret.md3\nmd3link 0 1 tag_top 5 0 0");
    assert_eq!(reach(&load(&tree, "tank")), [85.0; 2]);
}

#[test]
fn a_props_barrel_is_part_of_it_but_a_held_weapon_is_not() {
    let tree = Tree::ada()
        .with("gun.md3", rod(10.0, &["tag_barrel", "tag_flash"]).to_bytes())
        .with("gun_barrel.md3", rod(200.0, &[]).to_bytes())
        .with("gun_flash.md3", rod(400.0, &[]).to_bytes());
    let prop = load(&tree, "gun.md3");
    assert_eq!(names(&prop, WeaponState::Hidden), ["model", "barrel"]);
    assert_eq!(reach(&prop), [200.0; 2]);

    let ada = Player::load(&tree.files(), "ada").unwrap();
    let armed = ada.holding(Some(&Weapon::new(prop).unwrap()));
    assert_eq!(names(&armed, WeaponState::Hidden), ["legs", "torso", "head"]);
    assert_eq!(names(&armed, WeaponState::Firing)[3..], ["weapon", "barrel", "flash"]);
    assert_eq!(reach(&armed), reach(&ada));
    assert!(armed.shape_numbers().eq(ada.shape_numbers()));
    assert_fails(Weapon::new(ada.into()), &["ada", "is a player"]);
}

#[test]
fn a_barrel_that_hangs_from_the_hand_is_no_piece_of_the_weapon() {
    let tree =
        Tree::of("gun.md3", rod(10.0, &[]).to_bytes()).with("gun_barrel.md3", rod(20.0, &[]).to_bytes());
    assert!(load(&tree, "gun.md3").piece(PieceKind::Barrel).is_some());
    let with_hand = tree.with("gun_hand.md3", rod(1.0, &["tag_weapon", "tag_barrel"]).to_bytes());
    assert!(load(&with_hand, "gun.md3").piece(PieceKind::Barrel).is_none());
}

#[test]
fn a_footprint_holds_whatever_swings_from_a_tag() {
    let hull = Assembly::new("hull", tumbling(&["tag_top"]), Vec::new());
    let turret = Assembly::new("turret", tumbling(&["tag_gun"]), Vec::new());
    let gun = Assembly::new("gun", rod(60.0, &[]), Vec::new());
    let tank = hull.attaching("tag_top", &turret).unwrap().attaching("tag_gun", &gun).unwrap();
    assert_footprints_hold(&tank, 2000);

    let ada = Player::load(&Tree::ada().files(), "ada").unwrap();
    assert_footprints_hold(&ada.attaching("tag_head", &tank).unwrap(), 2000);
    assert_footprints_hold(&hull.attaching("tag_top", &ada).unwrap(), 2000);
}

#[test]
fn shape_numbers_tell_apart_models_that_differ_only_in_a_linked_part() {
    let hull = Assembly::new("hull", rod(10.0, &["tag_top"]), Vec::new());
    let numbers = |length: f32| -> Vec<f32> {
        let turret = Assembly::new("turret", rod(length, &[]), Vec::new());
        hull.attaching("tag_top", &turret).unwrap().shape_numbers().collect()
    };
    assert_eq!(numbers(30.0), numbers(30.0));
    assert_ne!(numbers(30.0), numbers(31.0));
}

#[test]
fn a_player_made_from_bytes_poses_as_one_loaded_from_files() {
    let tree = Tree::ada();
    let bytes = |file: &str| &tree.0[&format!("{ADA}{file}")];
    let parts = ["lower.md3", "upper.md3", "head.md3"].map(|file| Model::parse(bytes(file)).unwrap());
    let made = Player::new("ada", parts, AnimationConfig::parse(bytes("animation.cfg")).unwrap());
    let loaded = Player::load(&tree.files(), "ada").unwrap();
    let [made, loaded] = [&made, &loaded].map(|player| {
        let pose = player.pose_at(3.5, 20.25).aiming(Angle::from_degrees(30.0), Angle::ZERO);
        (pose.bounds(), pose.footprint(), pose.weapon_transform())
    });
    assert_eq!(made, loaded);
}
