//! Coarser triangle lists.

use md3::glam::Vec3;
use md3::simplify::{Corner, all_triangles, simplified};
use md3::{Model, ModelBuilder, Vertex};

/// A strip 20 long and 4 wide, flat in frame 0 and folded up at x = 10 in frame 1.
fn hinge() -> Model {
    let grid = || (0..21).flat_map(|x| (0..5).map(move |y| (x as f32, y as f32)));
    let flat = grid().map(|(x, y)| Vec3::new(x, y, 0.0));
    let folded = grid().map(|(x, y)| Vec3::new(x.min(10.0), y, (x - 10.0).max(0.0)));
    let vertices = flat.chain(folded).map(|position| Vertex::new(position, Vec3::Z)).collect();
    let cells = (0..20).flat_map(|x| (0..4).map(move |y| x * 5 + y));
    let triangles = cells.flat_map(|v| [[v, v + 1, v + 5], [v + 1, v + 6, v + 5]]).collect();
    let uvs = grid().map(|(x, y)| [x, y]).collect();
    ModelBuilder::new("hinge", 2).surface("strip", "", triangles, uvs, vertices).build().unwrap()
}

#[test]
fn a_joint_survives_although_it_is_flat_in_the_first_frame() {
    let model = hinge();
    let triangles = simplified(&model, 6).remove(0);
    assert!((4..=6).contains(&triangles.len()), "{}", triangles.len());
    for frame in [0.0, 1.0] {
        let positions = model.surfaces()[0].positions(frame);
        let area = |triangle: &[Corner; 3]| {
            let [a, b, c] = triangle.map(|corner| positions[corner.position.1 as usize]);
            (b - a).cross(c - a).length() / 2.0
        };
        assert!((triangles.iter().map(area).sum::<f32>() - 80.0).abs() < 0.01, "frame {frame}");
    }
}

#[test]
fn with_no_seam_the_texture_follows_the_positions() {
    assert!(simplified(&hinge(), 20)[0].iter().flatten().all(|corner| corner.uv == corner.position.1));
}

#[test]
fn a_budget_that_is_already_met_changes_nothing() {
    assert_eq!(simplified(&hinge(), 160), all_triangles(&hinge()));
}
