//! One hash of a whole game's results. It must be the same with any glam, any features and any CPU.

use collide::{Aabb, Convex, Filter, Mover, MoverSettings, Ray, Vec2, World};

use crate::support::{Random, v};

/// A hash of the bits of vectors.
struct Hash(u64);

impl Hash {
    fn add<const N: usize>(&mut self, vectors: [Vec2; N]) {
        for vector in vectors {
            self.0 =
                Random(self.0 ^ u64::from(vector.x.to_bits()) << 32 ^ u64::from(vector.y.to_bits())).bits();
        }
    }
}

#[test]
fn the_results_are_pinned() {
    let mut random = Random(1);
    let mut world = World::new();
    world.insert(Aabb::from_xywh(-900.0, -150.0, 1800.0, 50.0), 1);
    let bodies: Vec<_> =
        (0..200).map(|_| world.insert(random.any_shape(Vec2::ZERO, 100.0, 4.0), 1)).collect();
    let settings = MoverSettings::platformer(Vec2::Y).with_step_height(1.0).with_snap_distance(1.0);
    let mut hero = Mover::new(Convex::capsule(v(0.0, 110.0), v(0.0, 113.0), 1.5), settings);

    let mut hash = Hash(0);
    for _ in 0..2000 {
        for _ in 0..20 {
            world.translate(random.pick(&bodies), random.point(1.0));
        }
        let step = hero.step(&world, random.point(3.0) - v(0.0, 1.0), Filter::ALL);
        hash.add([step.moved, step.velocity]);

        let probe = random.any_shape(Vec2::ZERO, 100.0, 4.0);
        let motion = random.point(50.0);
        let ray = world.cast_ray(Ray::new(probe.bounds().min, motion), 1.0, Filter::ALL);
        for found in ray.into_iter().chain(world.sweep(&probe, motion, Filter::ALL)) {
            hash.add([found.hit.point, found.hit.normal, v(found.hit.t, found.body.index() as f32)]);
        }
        world.for_each_intersecting(&probe, Filter::ALL, |body| {
            let contact = probe.contact(&world.shape(body).unwrap()).unwrap();
            hash.add([contact.normal * contact.depth, contact.point]);
        });
        for [a, b] in world.pair_changes(1, 1).began {
            hash.add([v(a.index() as f32, b.index() as f32)]);
        }
    }
    assert_eq!(hash.0, 0xe81f_0173_16fa_afba, "{:#x}", hash.0);
}
