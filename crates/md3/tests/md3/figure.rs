//! Draw lists.

use md3::{
    Asset, Figure, Materials, Part, Player, Weapon, WeaponState,
    glam::{Affine3A, Vec3},
};

use crate::support::{
    Tree,
    bytes::{RawModel, pixel},
    red_of,
};

/// Ada, and a gun whose two tags move along X with its two frames.
fn armoury() -> Tree {
    let tag = |frame: usize, index: usize| {
        [(10 * index + frame) as f32, 0., 0., 1., 0., 0., 0., 1., 0., 0., 0., 1.]
    };
    Tree::ada()
        .with(
            "gun.md3",
            RawModel::triangle(2, "gun", "gun").with_tags(&["tag_barrel", "tag_flash"], tag).bytes(),
        )
        .with("gun_barrel.md3", RawModel::triangle(1, "barrel", "gun").bytes())
        .with("gun_flash.md3", RawModel::triangle(1, "flash", "flash").bytes())
        .with("gun.tga", pixel(70))
        .with("flash.tga", pixel(90))
}

#[test]
fn a_draw_list_has_each_surface_that_shows_with_its_place_frames_and_material() {
    // The skin names the head's image with no folder, and hides the torso.
    let tree = armoury().with("models/players/ada/head_red.skin", "h_head,default.tga");
    let files = tree.with("models/players/ada/upper_red.skin", "u_torso,nodraw").files();
    let ada = Player::load(&files, "ada/red").unwrap();
    let materials = Materials::new(&files);
    let gun = Weapon::load(&files, "gun.md3").unwrap();
    let figure = Figure::new(&materials, &files, &ada).holding(&materials, &files, Some(&gun));
    let pose = ada.pose_at(2.5, 9).standing_at(Vec3::X * 50.0);

    let listed = |state| -> Vec<_> {
        figure
            .draw_list(&pose.with_weapon(state))
            .map(|draw| (draw.kind.name(), red_of(draw.material)))
            .collect()
    };
    let all = [("legs", 200), ("head", 10), ("weapon", 70), ("barrel", 70), ("flash", 90)];
    assert_eq!(listed(WeaponState::Firing), all);
    assert_eq!(listed(WeaponState::Held), all[..4]);
    assert_eq!(listed(WeaponState::Hidden), all[..2]);

    let draws: Vec<_> = figure.draw_list(&pose.with_weapon(WeaponState::Firing)).collect();
    assert_eq!((draws[0].surface.name(), draws[0].frames), ("l_legs", 2.5.into()));
    assert_eq!(
        (draws[1].transform, draws[2].transform),
        (pose.transform(Part::Head), pose.weapon_transform())
    );
    assert_eq!(draws[4].transform, pose.weapon_transform() * Affine3A::from_translation(Vec3::X * 10.0));
    assert_eq!(figure.holding(&materials, &files, None).pieces().len(), 3);
}

#[test]
fn a_single_models_barrel_follows_its_frames() {
    let files = armoury().files();
    let figure = Figure::of_asset(&Materials::new(&files), &Asset::load(&files, "gun.md3").unwrap());
    let placed = figure.place(&figure.assembly().pose_at(0.5, 0));
    let placed: Vec<_> =
        placed.map(|placed| (placed.piece.kind.name(), placed.transform.translation.x)).collect();
    assert_eq!(placed, [("model", 0.0), ("barrel", 0.5)]);
}
