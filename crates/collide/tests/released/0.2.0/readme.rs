//! The example in 0.2.0's README, as it stood.

#[test]
#[rustfmt::skip]
fn the_readme_of_0_2_0_still_runs() {
    use collide::{Aabb, Circle, Convex, Filter, Mover, MoverSettings, Ray, Vec2, World};

    const LEVEL: u32 = 1;
    const ENEMIES: u32 = 2;

    let mut world = World::new();
    world.insert(Convex::segment(Vec2::new(-50.0, 0.0), Vec2::new(50.0, 20.0)), LEVEL);
    let lift = world.insert(Aabb::from_xywh(50.0, 16.0, 60.0, 4.0), LEVEL);
    let bat = world.insert(Circle::new(Vec2::new(200.0, 60.0), 20.0), ENEMIES);

    let mut settings = MoverSettings::platformer(Vec2::Y);
    (settings.step_height, settings.snap_distance) = (5.0, 6.0);
    let mut hero = Mover::new(Aabb::from_xywh(0.0, 20.0, 12.0, 28.0), settings);

    // The hero lands on the slope, runs up it, and rides the lift.
    let mut velocity = Vec2::ZERO;
    for tick in 0..60 {
        world.translate(lift, Vec2::new(0.0, if tick < 40 { 0.0 } else { 1.0 }));
        velocity = Vec2::new(if tick < 40 { 2.0 } else { 0.0 }, velocity.y - 0.25);
        velocity = hero.step(&world, velocity, Filter::layers(LEVEL)).velocity;
    }
    assert_eq!((hero.ground().unwrap().body, hero.bounds().min.y), (lift, 40.0));

    let shot = Ray::new(hero.bounds().center(), Vec2::X);
    assert_eq!(world.cast_ray(shot, 500.0, Filter::ALL).unwrap().body, bat);
}
