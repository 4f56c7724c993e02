//! From motion to animations and swings.

use md3::{
    Angle,
    Animation::{self, *},
    AnimationConfig, Gait, Locomotion, Motion, Part, Player,
    glam::{Vec2, Vec3},
};

use crate::support::{Tree, assert_near, config_text};

const TICK: f32 = 1.0 / 60.0;

fn moving(x: f32, y: f32, gait: Gait) -> Motion {
    let mut motion = Motion::new(Vec2::new(x, y), Angle::ZERO);
    motion.gait = gait;
    motion
}

/// The animation, its rate, and the legs' and torso's yaws after a second.
fn settled(keywords: &str, motion: Motion, torso: Animation) -> (Animation, f32, [f32; 2]) {
    let config = AnimationConfig::parse(format!("{keywords}\n{}", config_text())).unwrap();
    let mut locomotion = Locomotion::new(Angle::ZERO);
    let strides: Vec<_> = (0..60).map(|_| locomotion.update(&config, &motion, torso, TICK)).collect();
    (strides[59].animation, strides[59].rate, [locomotion.legs_yaw.degrees(), locomotion.torso_yaw.degrees()])
}

#[test]
fn velocity_and_gait_choose_the_stride_and_the_swing() {
    for (motion, expected) in [
        (moving(0.0, 0.0, Gait::Run), (LegsIdle, 1.0, [0.0, 0.0])),
        (moving(10.0, 0.0, Gait::Crouch), (LegsIdleCr, 1.0, [0.0, 0.0])),
        (moving(320.0, 0.0, Gait::Run), (LegsRun, 1.0, [0.0, 0.0])),
        (moving(80.0, 0.0, Gait::Walk), (LegsWalk, 0.5, [0.0, 0.0])),
        (moving(0.0, 9000.0, Gait::Run), (LegsRun, 2.0, [45.0, 11.25])),
        (moving(0.0, -80.0, Gait::Crouch), (LegsWalkCr, 1.0, [315.0, 348.75])),
        (moving(-160.0, 0.0, Gait::Run), (LegsBack, 0.5, [0.0, 0.0])),
        (moving(-160.0, 0.0, Gait::Walk), (LegsBackWalk, 1.0, [0.0, 0.0])),
        (moving(f32::NAN, 0.0, Gait::Run), (LegsIdle, 1.0, [0.0, 0.0])),
    ] {
        assert_eq!(settled("", motion, TorsoStand), expected, "{motion:?}");
    }
    assert_eq!(settled("fixedlegs", moving(0.0, 320.0, Gait::Run), TorsoStand).2, [11.25, 11.25]);
    assert_eq!(settled("fixedtorso", moving(0.0, 320.0, Gait::Run), TorsoStand).2, [45.0, 0.0]);
}

#[test]
fn at_rest_the_body_lets_the_aim_wander_unless_the_torso_is_busy() {
    let aiming = |degrees| Motion::new(Vec2::ZERO, Angle::from_degrees(degrees));
    assert_eq!(settled("", aiming(20.0), TorsoStand).2, [0.0, 0.0]);
    assert_eq!(settled("", aiming(30.0), TorsoStand).2, [0.0, 30.0]);
    assert_eq!(settled("", aiming(50.0), TorsoStand).2, [50.0, 50.0]);
    assert_eq!(settled("", aiming(20.0), TorsoAttack).2, [20.0, 20.0]);
}

#[test]
fn a_jump_lands_and_a_turn_takes_as_long_at_any_frame_rate() {
    let config = AnimationConfig::parse(config_text()).unwrap();
    for rate in [30, 60, 240] {
        let mut locomotion = Locomotion::new(Angle::ZERO);
        let seconds = 1.0 / rate as f32;
        let mut motion = moving(-320.0, 0.0, Gait::Run);
        motion.airborne = true;
        assert_eq!(locomotion.update(&config, &motion, TorsoStand, seconds).animation, LegsJumpB);
        let mut lasts = |motion: Motion, animation| {
            let frames = (0..).take_while(|_| {
                locomotion.update(&config, &motion, TorsoStand, seconds).animation == animation
            });
            frames.count() as f32 * seconds
        };
        let landing = lasts(moving(0.0, 0.0, Gait::Run), LegsLandB);
        let turning = lasts(Motion::new(Vec2::ZERO, Angle::from_degrees(170.0)), LegsTurn);
        assert!((landing - 8.0 * TICK).abs() < 0.01 && (turning - 0.3).abs() < 0.04, "{landing}, {turning}");
    }
}

#[test]
fn an_animator_strides_with_the_ground_and_the_head_keeps_to_the_aim() {
    let ada = Player::load(&Tree::ada().files(), "ada").unwrap();
    let mut motion = moving(0.0, 160.0, Gait::Run);
    motion.pitch = Angle::from_degrees(20.0);
    let mut animator = ada.animator();
    let mut locomotion = Locomotion::new(Angle::ZERO);
    let mut halved = ada.animator();
    halved.play(LegsRun);
    for _ in 0..40 {
        locomotion.animate(&mut animator, &motion, TICK);
        halved.advance(TICK / 2.0);
    }
    assert_eq!(animator.legs(), halved.legs());

    let nose = ada.pose(&animator).transform(Part::Head).inverse().transform_vector3(Vec3::X);
    let looks = locomotion.pose(&ada, &animator, &motion).transform(Part::Head).transform_vector3(nose);
    assert_near(looks, [20f32.to_radians().cos(), 0.0, 20f32.to_radians().sin()], 1e-4);
}
