//! Cube's models, and any model on any tag.

use super::*;

#[test]
fn cubes_config_links_parts_that_play_along() {
    let raised = |_, _| [0., 0., 5., 1., 0., 0., 0., 1., 0., 0., 0., 1.];
    let config = "md3load lower.md3; md3skin * \"<dds>../a.tga\" masks.jpg // legs\nexec packages/models/anims.cfg\n\
        md3load \"upper.md3\"\nmd3skin BODY b.tga\nmd3anim forward 1 2\nmd3link 0 1 tag_torso 1 0 0\nmdlscale (* 2 50)";
    let tree = Tree::of("models/ogre/md3.cfg", config)
        .with("models/anims.cfg", "md3anim \"forward|left\" 2 4 18\nmd3anim dying 6 2")
        .with(
            "models/ogre/lower.md3",
            RawModel::triangle(8, "legs", "").with_tags(&["tag_torso"], raised).bytes(),
        )
        .with("models/ogre/upper.md3", model(3))
        .with("models/ogre/red/md3.cfg", "md3load ../lower.md3\nmd3skin legs ../b.tga")
        .with("models/a.tga", pixel(1))
        .with("models/ogre/b.tga", pixel(2));
    let ogre = load(&tree, "models/ogre");
    assert_eq!(clips(&ogre), ["forward 2 4 4 18", "left 2 4 4 18", "dying 6 2 0 10"]);
    assert_eq!((findings(&tree), reds(&load(&tree, "models/ogre/red"))), (vec![], vec![2]));
    let figure = Figure::of_asset(&Materials::new(ogre.files()), &ogre);
    let draws: Vec<_> = figure.draw_list(&figure.assembly().pose_at(3.5, 0)).collect();
    assert_eq!([red_of(draws[0].material), red_of(draws[1].material)], [1, 2]);
    assert_eq!(draws[1].frames, Blend::new(1, 2, 0.5));
    assert_near(draws[1].transform.translation.into(), [1.0, 0.0, 5.0], 0.0);
}

#[test]
fn a_cube_model_needs_no_config() {
    let tree = Tree::of("armor/tris.md3", model(1))
        .with("armor/skin.jpg", pixel(1))
        .with("armor/green/skin.png", pixel(2));
    assert_eq!(["armor/tris.md3", "armor/tris.md3/green"].map(|name| reds(&load(&tree, name))), [[1], [2]]);
}

#[test]
fn any_model_hangs_from_any_tag() {
    let along_x = |frame: usize, _| [frame as f32, 0., 0., 1., 0., 0., 0., 1., 0., 0., 0., 1.];
    let tree = Tree::ada()
        .with("car.md3", RawModel::triangle(4, "car", "").with_tags(&["tag_seat"], along_x).bytes())
        .with("hat.md3", RawModel::triangle(1, "hat", "").with_tags(&["tag_head"], |_, _| IDENTITY).bytes());
    let [car, ada, hat] = ["car.md3", "ada", "hat.md3"].map(|name| load(&tree, name));
    let materials = Materials::new(&tree.files());
    let driven = Figure::of_asset(&materials, &car).attaching(&materials, "TAG_SEAT", &ada).unwrap();
    let figure = driven.attaching(&materials, "tag_head", &hat).unwrap();
    let figure = figure.attaching(&materials, "hat:tag_head", &car).unwrap();
    let placed: Vec<_> = figure.place(&figure.assembly().pose_at(2.5, 0)).collect();
    let names: Vec<_> = placed.iter().map(|placed| &*placed.piece.name).collect();
    assert_eq!(names, ["model", "ada_legs", "ada_torso", "ada_head", "hat", "car"]);
    let player = ada.player().unwrap();
    let head = player.pose(&player.animator()).transform(Part::Head).translation;
    assert_near(placed[5].transform.translation.into(), Vec3::from(head) + Vec3::X * 2.5, 1e-3);
    assert_fails(
        figure.clone().attaching(&materials, "tag_set", &hat),
        &["tag_head", "did you mean `tag_seat`"],
    );

    // What hangs from a weapon goes with it, and the rest stays.
    let armed =
        Figure::of_asset(&materials, &ada).holding(&materials, car.files(), Some(&car.to_weapon().unwrap()));
    let armed =
        armed.attaching(&materials, "tag_seat", &hat).unwrap().attaching(&materials, "tag_head", &hat);
    let unarmed = armed.unwrap().holding(&materials, car.files(), None);
    let last = unarmed.place(&player.pose(&player.animator())).last().unwrap();
    assert_eq!((last.index, last.transform.translation), (3, head));
}
