//! A program written against release 0.1.0. It must keep compiling and passing as it is: never edit it.

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use app::{Camera, Frame, Mesh, Offscreen};
use collide::{Aabb, BroadPhase, Circle, Contact, Hit, Obstacles, Ray, Shape, Vec2};
use md3::glam::{Affine3A, Vec3};
use md3::{Animation, Asset, Blend, GameFiles, Materials, Model, Part, Player};

/// `Shape` has these two variants and no others.
fn width(shape: Shape) -> f32 {
    match shape {
        Shape::Aabb(Aabb { min, max }) => max.x - min.x,
        Shape::Circle(Circle { center: _, radius }) => 2.0 * radius,
    }
}

/// Callers may be generic over the bound that the queries had.
fn touches<T: Into<Shape> + Copy>(level: &Obstacles, shape: &T) -> bool {
    level.intersects(shape) && level.shapes().iter().any(|obstacle| obstacle.intersects(shape))
}

fn collision() {
    let (ball, wall) = (Circle::new(Vec2::ZERO, 0.5), Aabb::from_xywh(50.0, -5.0, 0.1, 10.0));
    let hit: Hit = ball.sweep(Vec2::new(100.0, 0.0), &wall).unwrap();
    assert_eq!((hit.t, hit.normal), (0.495, Vec2::NEG_X));
    let contact: Contact = ball.contact(&ball.translated(Vec2::X * 0.75)).unwrap();
    assert_eq!((contact.normal, contact.depth), (Vec2::X, 0.25));

    let level = Obstacles::new((0..100).map(|x| Aabb::from_xywh(x as f32, -1.0, 1.0, 1.0)));
    let slide = level.move_and_slide(Aabb::from_xywh(0.0, 2.0, 1.0, 2.0), Vec2::new(5.0, -9.0));
    assert_eq!(slide.shape.min, Vec2::new(5.0, 0.0));
    assert!(slide.touches().any(|touch| touch.normal.y > 0.7) && touches(&level, &slide.shape));
    assert_eq!(level.cast_ray(Ray::new(Vec2::new(7.5, 3.0), Vec2::NEG_Y), 9.0).unwrap().obstacle, 7);
    assert_eq!([width(ball.into()), width(level.shapes()[3])], [1.0, 1.0]);
    assert_eq!(
        BroadPhase::new().pairs(&[slide.shape, wall, Circle::new(Vec2::new(6.0, 1.0), 0.5).bounds()]),
        [[0, 2]]
    );
}

fn models(assets: &Path) -> Result<(), md3::Error> {
    let files = GameFiles::open(assets)?;
    let player = Player::load(&files, "wisp/gold")?;
    let mut animator = player.animator();
    animator.play(Animation::LegsRun);
    animator.advance(0.25);
    let (pose, materials) = (player.pose(&animator), Materials::new(&files));
    for part in Part::ALL {
        for surface in player.model(part).surfaces() {
            let material = materials.resolve(&files, "models/players/wisp", player.skin(part), surface);
            let first = pose.transform(part).transform_point3(surface.positions(pose.frames(part))[0]);
            assert!(material.warnings.is_empty() && first.length() < 60.0);
        }
    }
    assert!(pose.bounds().unwrap().size().z > 30.0);
    assert!(Asset::open(&files, "models/weapons2/pulser/pulser.md3")?.weapon().is_some());
    assert_eq!(Player::load(&files, "nobody").unwrap_err().kind(), md3::ErrorKind::NotFound);
    assert_eq!(Model::parse(&player.model(Part::Head).to_bytes())?, **player.model(Part::Head));
    Ok(())
}

fn picture(assets: &Path) -> Result<(), Box<dyn Error>> {
    let model = Model::open(assets.join("models/players/wisp/lower.md3"))?;
    let center = model.bounds(2.4).ok_or("no vertices")?.center();
    let mesh: Arc<Mesh> =
        Mesh::textured(model, image::RgbaImage::from_pixel(2, 2, image::Rgba([0, 255, 0, 255])));
    let mut frame = Frame::new(Camera::new(center + Vec3::X * 80.0, center, 35.0));
    frame.add(&mesh, Affine3A::IDENTITY, Blend::from(2.4));
    let image: Result<image::RgbaImage, app::Error> = Offscreen::new(64, 64)?.capture(&frame);
    assert!(image?.pixels().filter(|pixel| pixel[0] == 0 && pixel[1] > 100).count() > 100);
    Ok(())
}

pub fn main(assets: &Path) -> Result<(), Box<dyn Error>> {
    collision();
    models(assets)?;
    picture(assets)?;
    assert_eq!(
        app::run(["md3-arena", "simulate", "box-box", "--ticks", "1"].map(Into::into)),
        ExitCode::SUCCESS
    );
    Ok(())
}
