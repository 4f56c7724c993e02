//! `move_and_slide` and `find_room` for a shape that starts inside obstacles.

use collide::{Filter, Obstacles, Shape, Vec2, World};

use crate::support::{Random, Turn, assert_near, ulp, v};

fn movers(turn: Turn, x: f32, y: f32) -> [Shape; 2] {
    [turn.rect([x - 0.5, x + 0.5], [y - 0.5, y + 0.5]), turn.disc(x, y, 0.5)]
}

#[track_caller]
fn assert_pushed(obstacles: &Obstacles, mover: Shape, expected: Vec2) {
    let slide = obstacles.move_and_slide(mover, Vec2::ZERO);
    assert!(!slide.stuck && !obstacles.overlaps(&slide.shape), "{mover:?} {slide:?}");
    assert_near(slide.moved, expected, 1e-4);

    let mut world = World::new();
    for shape in obstacles.shapes() {
        world.insert(shape, 1);
    }
    assert_eq!(world.find_room(mover, f32::INFINITY, Filter::ALL), Some(slide.shape));
    assert_eq!(world.find_room(mover, expected.length() * 0.99, Filter::ALL), None);
    assert_eq!(world.find_room(slide.shape, 0.0, Filter::ALL), Some(slide.shape));
}

#[test]
fn there_is_room_to_stand_up_under_a_one_way_platform_but_not_under_a_ceiling() {
    for turn in Turn::all() {
        let mut world = World::new();
        world.insert(turn.rect([-9.0, 9.0], [-1.0, 0.0]), 1);
        let overhead = world.insert(turn.rect([-9.0, 9.0], [1.5, 1.75]), 1);
        let standing = turn.rect([0.0, 1.0], [0.0, 2.0]);
        assert_eq!(world.find_room(standing, 0.0, Filter::ALL), None);
        assert_eq!(world.find_room(standing, f32::NAN, Filter::ALL), None);
        world.set_one_way(overhead, Some(turn.v(0.0, 1.0)));
        assert_eq!(world.find_room(standing, 0.0, Filter::ALL), Some(standing));
    }
}

#[test]
fn leaves_one_obstacle_by_the_shortest_way() {
    let mut random = Random(1);
    let mut pushes = 0;
    for _ in 0..30_000 {
        let about = random.point(1.0) * random.pick(&[0.0, 1000.0]);
        let most = random.pick(&[2.0, 50.0]);
        let obstacle = random.shape(about, 1.0, most);
        let mover = random.shape(about, 2.0, 1.0);
        if let Some(contact) = obstacle.contact(&mover) {
            let slide = Obstacles::new([obstacle]).move_and_slide(mover, Vec2::ZERO);
            assert!(!slide.stuck && !slide.shape.overlaps(&obstacle), "{obstacle:?} {mover:?}");
            assert_near(
                slide.moved,
                contact.normal * contact.depth,
                4.0 * ulp(&obstacle).max(ulp(&slide.shape)),
            );
            pushes += 1;
        }
    }
    assert!(pushes > 10_000, "only {pushes} overlap");
}

#[test]
fn rises_out_of_a_tiled_floor_from_any_depth() {
    for turn in Turn::all() {
        let tile = |x: i32, y: i32| turn.rect([x as f32, x as f32 + 1.0], [y as f32 - 1.0, y as f32]);
        let floor: Obstacles = (-20..20).flat_map(|x| (-15..=0).map(move |y| tile(x, y))).collect();
        for (x, depth) in [0.0, 0.1, 0.5, 0.55]
            .into_iter()
            .flat_map(|x| [0.01, 0.3, 0.5, 0.9, 1.0, 2.5, 6.0].map(|depth| (x, depth)))
        {
            for mover in movers(turn, x, 0.5 - depth) {
                assert_pushed(&floor, mover, turn.v(0.0, depth));
                assert_near(floor.move_and_slide(mover, turn.v(2.0, -1.0)).moved, turn.v(2.0, depth), 1e-4);
            }
        }
    }
}

#[test]
fn leaves_both_walls_of_a_corner() {
    for turn in Turn::all() {
        let corner =
            Obstacles::new([turn.rect([-9.0, 9.0], [-9.0, 0.0]), turn.rect([-9.0, 0.0], [-9.0, 9.0])]);
        for (x, y) in [(0.3, 0.1), (-0.2, 0.4), (-1.0, -2.0)] {
            for mover in movers(turn, x, y) {
                assert_pushed(&corner, mover, turn.v(0.5 - x, 0.5 - y));
            }
        }
    }
}

#[test]
fn leaves_a_gap_that_is_too_narrow_by_its_open_end() {
    for turn in Turn::all() {
        let pillars = Obstacles::new([turn.disc(-4.0, 0.0, 4.0), turn.disc(4.0, 0.0, 4.0)]);
        assert_pushed(&pillars, turn.disc(0.0, 1.0, 1.0), turn.v(0.0, 2.0));
        let crates =
            Obstacles::new([turn.rect([-5.0, -0.4], [-5.0, 0.0]), turn.rect([0.4, 5.0], [-5.0, 0.0])]);
        assert_pushed(&crates, turn.rect([-0.5, 0.5], [-1.0, 0.0]), turn.v(0.0, 1.0));
    }
}

#[test]
fn is_not_pushed_through_a_wall() {
    for turn in Turn::all() {
        let walls =
            Obstacles::new([turn.rect([-99.0, 99.0], [-0.5, -0.4]), turn.rect([-99.0, 99.0], [0.4, 0.5])]);
        for mover in movers(turn, 0.0, 0.0) {
            let slide = walls.move_and_slide(mover, turn.v(3.0, 2.0));
            assert!(slide.stuck);
            assert_eq!(slide.moved, turn.v(3.0, 0.0));
        }
    }
}

#[test]
fn finds_room_among_scattered_obstacles() {
    let mut random = Random(2);
    let mut inside = 0;
    let mut stuck = 0;
    for _ in 0..200 {
        let obstacles: Obstacles = (0..25).map(|_| random.shape(Vec2::ZERO, 10.0, 2.0)).collect();
        for _ in 0..100 {
            let mover = random.shape(Vec2::ZERO, 10.0, 0.8);
            let slide = obstacles.move_and_slide(mover, v(0.1, 0.2));
            assert_eq!(slide.stuck, obstacles.overlaps(&slide.shape), "{mover:?} {slide:?}");
            inside += usize::from(obstacles.overlaps(&mover));
            stuck += usize::from(slide.stuck);
        }
    }
    // A few start in pockets between obstacles, with no straight way out but through one.
    assert!(inside > 5000 && stuck <= inside / 2000, "{stuck} of {inside} are stuck");
}
