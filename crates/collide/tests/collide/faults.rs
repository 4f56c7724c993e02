//! Faults that other libraries have shipped, each in all four directions and their mirror images.

use collide::{Obstacles, Ray, Shape, Vec2};

use crate::support::{Turn, assert_near, disc, rect, v};

#[test]
fn a_fast_ball_does_not_tunnel() {
    for turn in Turn::all() {
        let ball = turn.disc(0.0, 0.0, 0.5);
        let wall = turn.rect([50.0, 50.1], [-5.0, 5.0]);
        let hit = ball.sweep(turn.v(100.0, 0.0), &wall).unwrap();
        assert_eq!((hit.t, hit.normal, hit.point), (0.495, turn.v(-1.0, 0.0), turn.v(50.0, 0.0)));
        assert_eq!(Obstacles::new([wall]).move_and_slide(ball, turn.v(100.0, 0.0)).moved, turn.v(49.5, 0.0));
    }
}

#[test]
fn a_seam_between_tiles_is_no_wall() {
    for turn in Turn::all() {
        let tiles: Vec<Shape> = (-3..6).map(|x| turn.rect([x as f32, x as f32 + 1.0], [-1.0, 0.0])).collect();
        for floor in [Obstacles::new(&tiles), Obstacles::new(tiles.iter().rev())] {
            for mover in
                [turn.rect([0.0, 1.0], [0.0, 1.0]), turn.disc(0.5, 0.5, 0.5), turn.disc(1.0, 0.5, 0.5)]
            {
                for down in [0.0, -1e-9, -0.1, -1.0, -10.0] {
                    assert_eq!(floor.move_and_slide(mover, turn.v(1.0, down)).moved, turn.v(1.0, 0.0));
                }
            }
        }
    }
}

#[test]
fn a_grazed_corner_does_not_stop_motion() {
    for turn in Turn::all() {
        let post = turn.rect([1.0, 2.0], [-1.0, 0.0]);
        for mover in [turn.rect([0.0, 1.0], [2.0, 3.0]), turn.disc(0.5, 2.5, 0.5)] {
            assert_eq!(mover.sweep(turn.v(0.0, -3.0), &post), None);
            assert_eq!(
                Obstacles::new([post]).move_and_slide(mover, turn.v(0.0, -3.0)).moved,
                turn.v(0.0, -3.0)
            );
        }
    }
}

#[test]
fn leaving_a_corner_is_no_hit() {
    for turn in Turn::all() {
        let mover = turn.rect([0.0, 1.0], [1.0, 2.0]);
        let block = turn.rect([1.0, 2.0], [0.0, 1.0]);
        assert_eq!(mover.sweep(turn.v(-1.0, -1.0), &block), None);
        assert_eq!(
            Obstacles::new([block]).move_and_slide(mover, turn.v(-1.0, -1.0)).moved,
            turn.v(-1.0, -1.0)
        );
    }
}

#[test]
fn a_centre_inside_a_box_leaves_by_the_nearest_face() {
    for turn in Turn::all() {
        let shelf = turn.rect([-4.0, 4.0], [-1.0, 1.0]);
        let ball = turn.disc(3.0, 0.5, 0.25);
        let forth = shelf.contact(&ball).unwrap();
        let back = ball.contact(&shelf).unwrap();
        assert_eq!((forth.normal, forth.depth, forth.point), (turn.v(0.0, 1.0), 0.75, turn.v(3.0, 0.25)));
        assert_eq!((back.normal, back.depth, back.point), (turn.v(0.0, -1.0), 0.75, turn.v(3.0, 1.0)));
    }
}

#[test]
fn coincident_centres_have_a_fixed_normal() {
    for turn in Turn::all() {
        for shape in [turn.disc(3.0, 3.0, 1.0), turn.rect([2.0, 4.0], [2.0, 4.0])] {
            let contact = shape.contact(&turn.disc(3.0, 3.0, 1.0)).unwrap();
            assert_eq!((contact.normal, contact.depth), (Vec2::X, 2.0));
        }
    }
}

#[test]
fn a_touching_start_blocks_only_going_in() {
    for turn in Turn::all() {
        for mover in [turn.rect([0.0, 1.0], [0.0, 1.0]), turn.disc(0.5, 0.5, 0.5)] {
            for other in [turn.rect([1.0, 2.0], [0.0, 1.0]), turn.disc(1.5, 0.5, 0.5)] {
                assert_eq!(mover.sweep(turn.v(0.0, 1.0), &other), None);
                assert_eq!(mover.sweep(turn.v(-1.0, 0.0), &other), None);
                let hit = mover.sweep(turn.v(1.0, 0.0), &other).unwrap();
                assert_eq!((hit.t, hit.normal, hit.point), (0.0, turn.v(-1.0, 0.0), turn.v(1.0, 0.5)));
            }
        }
    }
}

#[test]
fn a_corner_is_swept_as_round() {
    for turn in Turn::all() {
        let ball = turn.disc(3.0, 10.0, 5.0);
        let block = turn.rect([-9.0, 0.0], [-9.0, 0.0]);
        let hit = ball.sweep(turn.v(0.0, -10.0), &block).unwrap();
        assert_eq!((hit.t, hit.normal, hit.point), (0.6, turn.v(0.6, 0.8), Vec2::ZERO));
        let hit = block.sweep(turn.v(0.0, 10.0), &ball).unwrap();
        assert_eq!((hit.t, hit.normal), (0.6, turn.v(-0.6, -0.8)));
        assert_near(hit.point, turn.v(0.0, 6.0), 1e-6);
    }
}

#[test]
fn a_ray_reports_the_face_that_it_crosses() {
    for turn in Turn::all() {
        let hit =
            Ray::new(turn.v(0.0, 0.9), turn.v(1.0, 0.0)).cast(&turn.rect([1.0, 2.0], [-9.0, 1.0])).unwrap();
        assert_eq!((hit.t, hit.normal, hit.point), (1.0, turn.v(-1.0, 0.0), turn.v(1.0, 0.9)));
    }
}

#[test]
fn a_ray_along_an_edge_hits() {
    for turn in Turn::all() {
        let ray = Ray::new(turn.v(0.0, 1.0), turn.v(1.0, 0.0));
        for shape in [turn.rect([2.0, 3.0], [1.0, 2.0]), turn.disc(2.0, 2.0, 1.0)] {
            assert_eq!(ray.cast(&shape).unwrap().t, 2.0);
            assert_eq!(Obstacles::new([shape]).cast_ray(ray, 2.0).unwrap().hit.t, 2.0);
        }
    }
}

#[test]
fn far_from_the_origin_a_wall_still_stops_and_lets_slide() {
    const FAR: f32 = (1 << 22) as f32;
    for turn in Turn::all() {
        let wall = turn.rect([FAR + 4.0, FAR + 5.0], [-50.0, 50.0]);
        let walls = Obstacles::new([wall]);
        for mover in [turn.rect([FAR, FAR + 1.0], [0.0, 1.0]), turn.disc(FAR, 0.0, 1.0)] {
            assert_eq!(mover.sweep(turn.v(10.0, 0.0), &wall).unwrap().t, 0.3);
            let stopped = walls.move_and_slide(mover, turn.v(10.0, 0.0));
            assert_eq!(stopped.moved, turn.v(3.0, 0.0));
            assert_eq!(walls.move_and_slide(stopped.shape, turn.v(10.0, 2.0)).moved, turn.v(0.0, 2.0));
        }
    }
}

#[test]
fn an_empty_shape_meets_nothing() {
    const NAN: f32 = f32::NAN;
    const INF: f32 = f32::INFINITY;
    let empty = [
        rect([NAN, 1.0], [-1.0, 1.0]),
        rect([-1.0, NAN], [-1.0, 1.0]),
        rect([-1.0, 1.0], [NAN, 1.0]),
        rect([-1.0, 1.0], [-1.0, NAN]),
        rect([1.0, -1.0], [-1.0, 1.0]),
        rect([-1.0, 1.0], [1.0, -1.0]),
        disc(NAN, 0.0, 1.0),
        disc(0.0, NAN, 1.0),
        disc(0.0, 0.0, NAN),
        disc(0.0, 0.0, -1.0),
        disc(0.0, 0.0, -1e-40),
        disc(INF, 0.0, INF),
    ];
    let full = [
        rect([-9.0, 9.0], [-9.0, 9.0]),
        rect([-INF, INF], [-INF, INF]),
        disc(0.0, 0.0, 9.0),
        disc(0.0, 0.0, INF),
    ];
    for shape in empty {
        assert!(shape.is_empty() && shape.bounds().is_empty() && !shape.contains_point(Vec2::ZERO));
        assert_eq!(shape.closest_point(Vec2::ZERO), None);
        assert_eq!(Ray::new(v(-5.0, 0.0), Vec2::X).cast(&shape), None);
        for (a, b) in full.iter().chain(&empty).flat_map(|other| [(shape, *other), (*other, shape)]) {
            assert!(!a.intersects(&b) && !a.overlaps(&b), "{a:?} {b:?}");
            assert_eq!((a.contact(&b), a.sweep(Vec2::X, &b), a.closest_points(&b)), (None, None, None));
            assert_eq!(a.distance(&b), INF);
            assert!(!Obstacles::new([a]).intersects(&b));
        }
    }
}
