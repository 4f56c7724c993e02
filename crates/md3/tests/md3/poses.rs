//! Placing, turning and aiming a player, and the ground that it then covers.

use md3::{
    Angle, Assembly, Blend, Footprint, Part, Player, Pose,
    glam::{Affine3A, Vec2, Vec3, Vec3Swizzles},
};

use crate::support::{LEGS_FRAMES, Tree, assert_near, bytes::RawModel};

fn degrees(degrees: f32) -> Angle {
    Angle::from_degrees(degrees)
}

/// Ada, whose waist leans 20° forward.
fn leaning() -> Player {
    let mut tag =
        (Affine3A::from_translation(Vec3::Z * 8.0) * Affine3A::from_rotation_y(0.35)).to_cols_array();
    tag.rotate_right(3);
    let legs = RawModel::triangle(LEGS_FRAMES, "l_legs", "").with_tags(&["tag_torso"], |_, _| tag);
    Player::load(&Tree::ada().with("models/players/ada/lower.md3", legs.bytes()).files(), "ada").unwrap()
}

#[test]
fn placing_a_pose_moves_every_part_alike() {
    let ada = leaning();
    let pose = ada.pose_at(3.5, 20.25).aiming(degrees(30.0), Angle::ZERO);
    let placed = pose.facing(degrees(-70.0)).standing_at(Vec3::new(100.0, 50.0, 6.0));
    let world = Affine3A::from_translation(Vec3::new(100.0, 50.0, 30.0))
        * Affine3A::from_rotation_z(-70f32.to_radians());
    for part in Part::ALL {
        assert!(placed.transform(part).abs_diff_eq(world * pose.transform(part), 1e-4), "{part:?}");
    }
    assert!(placed.weapon_transform().abs_diff_eq(world * pose.weapon_transform(), 1e-4));
}

#[test]
fn aiming_turns_about_the_vertical_though_the_tag_leans() {
    let ada = leaning();
    let pose = ada.pose_at(0, 0).facing(degrees(40.0));
    // The direction in the weapon's space that is level and straight ahead before any turn.
    let barrel = pose.weapon_transform().inverse().transform_vector3(degrees(40.0).direction().extend(0.0));
    let points = |pose: Pose<'_>| pose.weapon_transform().transform_vector3(barrel);
    let level = degrees(130.0).direction().extend(0.0);
    assert_near(points(pose.aiming(degrees(90.0), Angle::ZERO)), level, 1e-5);
    assert_near(
        points(pose.aiming(degrees(90.0), degrees(30.0))),
        level * 0.75f32.sqrt() + Vec3::Z * 0.5,
        1e-5,
    );
    let waist = |pose: Pose<'_>| Vec3::from(pose.transform(Part::Torso).translation);
    assert_near(waist(pose.aiming(degrees(90.0), degrees(30.0))), waist(pose), 1e-5);
}

#[test]
fn looking_turns_the_head_alone() {
    let ada = leaning();
    let pose = ada.pose_at(0, 7).facing(degrees(10.0)).aiming(degrees(20.0), Angle::ZERO);
    let nose = pose.transform(Part::Head).inverse().transform_vector3(degrees(30.0).direction().extend(0.0));
    let looking = pose.looking(degrees(60.0), degrees(-45.0));
    let head = looking.transform(Part::Head);
    assert_near(head.transform_vector3(nose), Vec3::new(0.0, 1.0, -1.0).normalize(), 1e-5);
    assert_eq!(head.translation, pose.transform(Part::Head).translation);
    assert_eq!(looking.weapon_transform(), pose.weapon_transform());
}

pub fn ground_points(pose: &Pose<'_>) -> Vec<Vec2> {
    pose.placed().flat_map(|placed| placed.positions()).map(|position| position.xy()).collect()
}

/// Tries random frames with every kind of turn.
pub fn assert_footprints_hold(player: &Assembly, poses: u32) {
    let mut random = fastrand::Rng::with_seed(11);
    let mut tried = Vec::new();
    for index in 0..poses {
        let [legs, torso] = [player.pieces().first(), player.pieces().get(1)].map(|piece| {
            let frames = 0..piece.map_or(1, |piece| piece.model().frame_count()) as u32 + 1;
            Blend::new(random.u32(frames.clone()), random.u32(frames), random.f32())
        });
        let [facing, yaw, pitch, head_yaw, head_pitch] = [(); 5].map(|()| Angle::from_steps(random.u32(..)));
        let pose = match index % 3 {
            0 => player.pose_at(legs, torso).aiming(yaw, Angle::ZERO),
            1 => player.pose_at(legs, torso).aiming(yaw, pitch),
            _ => player.pose_at(legs, torso).aiming(yaw, pitch).looking(head_yaw, head_pitch),
        };
        let pose = pose.facing(facing).standing_at(Vec3::new(300.0, -200.0, 9.0));
        let footprint = pose.footprint();
        for point in ground_points(&pose) {
            let in_box = point.clamp(footprint.min, footprint.max).distance(point) < 0.01;
            let in_circle = point.distance(footprint.center) < footprint.radius + 0.01;
            assert!(in_box && in_circle, "pose {index}: {point} is outside {footprint:?}");
        }
        tried.push(pose);
    }

    // One more than there are poses, which stays as it is.
    let mut together = vec![Footprint::default(); tried.len() + 1];
    Footprint::of_each(tried.iter().copied(), &mut together);
    assert!(together.into_iter().eq(tried.iter().map(Pose::footprint).chain([Footprint::default()])));
}

#[test]
fn a_footprint_holds_every_vertex_at_any_turn() {
    assert_footprints_hold(&leaning(), 4000);
    assert_footprints_hold(&Player::load(&Tree::ada().files(), "ada").unwrap(), 4000);
}

#[test]
fn the_footprint_of_a_single_model_is_its_own_box() {
    let files = Tree::of("m.md3", RawModel::triangle(2, "s", "").bytes()).files();
    let model = md3::Asset::load(&files, "m.md3").unwrap().assembly().clone();
    let pose = model.pose_at(0.5, 0).facing(degrees(90.0));
    let footprint = pose.footprint();
    let exact = pose.bounds().unwrap();
    assert!(
        footprint.min.abs_diff_eq(exact.min.xy(), 1e-4) && footprint.max.abs_diff_eq(exact.max.xy(), 1e-4)
    );
}

#[test]
fn shape_numbers_follow_the_models_and_not_the_skin() {
    let numbers = |player: &Player| player.shape_numbers().collect::<Vec<f32>>();
    let [plain, red] = ["ada", "ada/red"].map(|name| Player::load(&Tree::ada().files(), name).unwrap());
    assert_eq!(numbers(&plain), numbers(&red));
    assert_ne!(numbers(&plain), numbers(&leaning()));
}
