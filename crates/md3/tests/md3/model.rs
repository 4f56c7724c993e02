//! Reading, blending and writing one MD3.

use md3::{
    Blend, Bounds, Code, ErrorKind, Model, ModelBuilder, Vertex,
    glam::{Affine3A, Vec3},
};

use crate::support::{
    assert_fails, assert_near,
    bytes::{IDENTITY, RawModel, RawSurface, at, get, patched},
};

fn triangle(frames: usize) -> RawModel {
    RawModel::triangle(frames, "body", "skin")
}

fn parse(raw: &RawModel) -> Model {
    Model::parse(&raw.bytes()).unwrap()
}

/// Changes a field of the first surface.
fn with_surface_field(raw: &RawModel, field: usize, value: i32) -> Vec<u8> {
    let bytes = raw.bytes();
    let start = get(&bytes, at::SURFACES);
    patched(bytes, start + field, value)
}

#[test]
fn reads_every_field() {
    let model = parse(&triangle(2).with_tags(&["tag_a", "tag_b"], |_, _| IDENTITY));
    let frame = &model.frames()[1];
    let surface = &model.surfaces()[0];
    assert_eq!((model.name(), model.frame_count(), &*frame.name(), frame.radius), ("test", 2, "pose", 900.0));
    assert_eq!(frame.bounds, Bounds { min: Vec3::splat(-500.0), max: Vec3::splat(500.0) });
    assert_eq!(model.tag_names().collect::<Vec<_>>(), ["tag_a", "tag_b"]);
    assert_eq!((surface.name(), surface.shader(), surface.triangles()), ("body", "skin", &[[0, 1, 2]][..]));
    assert_eq!(surface.uvs(), [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0]]);
    assert_eq!(surface.frame(1)[2], Vertex { position: [11 * 64, -640, 0], normal: [0, 0] });
}

#[test]
fn blends_positions_linearly_between_any_two_frames() {
    let model = parse(&triangle(4));
    assert_near(model.surfaces()[0].positions(2.4)[0], [-7.6, -10.0, 0.0], 1e-5);
    assert_near(model.surfaces()[0].positions(Blend::new(3, 0, 0.25))[0], [-7.75, -10.0, 0.0], 0.0);
}

#[test]
fn decodes_normals_and_keeps_blends_unit_length() {
    let mut raw = triangle(2);
    for (vertex, normal) in
        raw.surfaces[0].vertices.iter_mut().zip([[64, 0], [0, 9], [64, 0], [64, 64], [128, 0]])
    {
        vertex.1 = normal;
    }
    let surface = parse(&raw).surfaces()[0].clone();
    assert_near(surface.normals(0.0)[0], Vec3::X, 1e-6);
    assert_near(surface.normals(1.0)[0], Vec3::Y, 1e-6);
    assert_near(surface.normals(0.5)[0], Vec3::new(1.0, 1.0, 0.0).normalize(), 1e-6);
    assert!(surface.normals(0.5)[1].is_normalized(), "opposite normals cancel");
}

#[test]
fn frames_outside_the_model_are_clamped() {
    let model = parse(&triangle(153));
    let cases =
        [(179.0, 152.0), (152.5, 152.0), (f32::INFINITY, 152.0), (-3.5, 0.0), (f32::NAN, 0.0), (1e30, 152.0)];
    for (asked, shown) in cases {
        assert_eq!(model.bounds(asked).unwrap().min.x, shown - 10.0, "frame {asked}");
    }
    assert_eq!(model.clamp(Blend::new(1, 999, f32::NAN)), Blend::new(1, 152, 0.0));
}

#[test]
fn tags_take_the_first_match_and_lose_their_scale() {
    let yawed_and_scaled = [1., 2., 3., 0., 5., 0., -7., 0., 0., 0., 0., 9.];
    let model = parse(&triangle(2).with_tags(&["tag_x", "tag_x"], |frame, index| match (frame, index) {
        (0, 0) => yawed_and_scaled,
        _ => IDENTITY,
    }));
    assert_near(model.tag("tag_x", 0.0).unwrap().transform_point3(Vec3::X), [1.0, 3.0, 3.0], 1e-6);
    let half_way = model.tag("tag_x", 0.5).unwrap();
    assert_near(half_way.translation.into(), [0.5, 1.0, 1.5], 0.0);
    assert_near(half_way.x_axis.into(), Vec3::new(1.0, 5.0, 0.0).normalize(), 1e-6);
    assert_eq!((model.tag("TAG_X", 0.0), model.tag_at(9, 0.0)), (None, Affine3A::IDENTITY));
}

#[test]
fn tags_are_found_by_name_when_frames_list_them_in_another_order() {
    let mut raw = triangle(2).with_tags(&["tag_a", "tag_b"], |_, index| IDENTITY.map(|x| x + index as f32));
    raw.tags.swap(2, 3);
    assert_eq!(parse(&raw).tag("tag_b", 1.0).unwrap().translation.x, 1.0);
}

#[test]
fn tags_that_are_not_numbers_never_get_out() {
    for garbage in [f32::NAN, f32::INFINITY, -3e38] {
        let model = parse(&triangle(3).with_tags(&["tag_x"], |frame, _| match frame {
            1 => IDENTITY.map(|x| x + 2.0),
            _ => [garbage; 12],
        }));
        assert_eq!(model.tag_at(0, 0.0), Affine3A::IDENTITY);
        assert_eq!(model.tag_at(0, 2.0), model.tag_at(0, 1.0));
        assert_eq!(model.warnings()[0].code(), Code::BadNumber);
    }
    assert_eq!(
        parse(&triangle(1).with_tags(&["zeros"], |_, _| [0.0; 12])).tag_at(0, 0.0),
        Affine3A::IDENTITY
    );
}

#[test]
fn uvs_that_are_not_numbers_become_zero() {
    let mut raw = triangle(1);
    raw.surfaces[0].uvs[1] = [f32::NAN, 0.5];
    let model = parse(&raw);
    assert_eq!((model.surfaces()[0].uvs()[1], model.warnings().len()), ([0.0, 0.5], 1));
}

#[test]
fn stored_bounds_are_not_believed() {
    let exact = Bounds { min: Vec3::new(-10.0, -10.0, 0.0), max: Vec3::new(10.0, 10.0, 0.0) };
    for stored in [0.0, 1e6, f32::NAN] {
        let model = parse(&RawModel { frames: vec![[stored; 10]], ..triangle(1) });
        assert_eq!(model.bounds(0.0), Some(exact));
        assert_eq!(Model::parse(&model.to_bytes()).unwrap(), model);
        let fitted = model.with_fitted_bounds().frames()[0];
        assert_eq!(fitted.bounds, exact);
        assert!((fitted.radius - 200_f32.sqrt()).abs() < 1e-4);
    }
}

#[test]
fn loads_models_with_no_surfaces_or_no_vertices() {
    let tags_only = RawModel { surfaces: vec![], ..triangle(3) }.with_tags(&["tag_head"], |_, _| IDENTITY);
    let model = Model::parse(&patched(tags_only.bytes(), at::SURFACES, -1)).unwrap();
    assert_eq!((model.bounds(1.0), model.tag_index("tag_head")), (None, Some(0)));

    let model = parse(&RawModel { surfaces: vec![RawSurface::default()], ..triangle(3) });
    assert_eq!((model.bounds(1.0), model.surfaces()[0].positions(1.5)), (None, vec![]));
    assert_eq!(model.with_recomputed_normals(), model);
}

#[test]
fn names_end_at_their_nul_or_their_field() {
    let long = "n".repeat(64);
    for (stored, read) in
        [(&b"ribs\0\xff\xfejunk"[..], "ribs"), (b"t\xeate", "t\u{fffd}te"), (long.as_bytes(), &long)]
    {
        let mut raw = triangle(1);
        raw.surfaces[0].name = stored.into();
        let model = parse(&raw);
        assert_eq!(model.surfaces()[0].name(), read);
        assert_eq!(Model::parse(&model.to_bytes()).unwrap(), model);
    }
}

#[test]
fn blocks_may_come_in_any_order_and_surfaces_may_share_a_name() {
    let mut raw = triangle(3).with_tags(&["tag_x"], |_, _| IDENTITY);
    raw.surfaces.push(raw.surfaces[0].clone());
    assert_eq!(parse(&raw).surfaces().len(), 2);
    assert_eq!(parse(&RawModel { backwards: true, ..raw.clone() }), parse(&raw));
}

#[test]
fn fields_that_the_data_does_not_need_may_be_wrong() {
    let raw = triangle(2);
    let harmless = [
        patched(raw.bytes(), at::END, 0),
        patched(raw.bytes(), at::TAGS, i32::MAX),
        [raw.bytes(), b"trailing junk".into()].concat(),
        with_surface_field(&raw, 0, 0),
        with_surface_field(&raw, at::END, 0),
        with_surface_field(&raw, at::SURFACE_FRAMES, 1),
    ];
    for bytes in harmless {
        assert_eq!(Model::parse(&bytes).unwrap(), parse(&raw));
    }
}

#[test]
fn vertices_need_no_alignment() {
    let shifted = [vec![0], triangle(2).bytes()].concat();
    assert_eq!(Model::parse(&shifted[1..]).unwrap(), parse(&triangle(2)));
}

#[test]
fn errors_name_the_field_and_its_offset() {
    let raw = triangle(2);
    let header = |field, value| Model::parse(&patched(raw.bytes(), field, value));
    assert_fails(Model::parse(b""), &["magic at offset 0", "ends after 0 bytes"]);
    assert_fails(Model::parse(b"IDP2...."), &["magic at offset 0", "MD2"]);
    assert_fails(header(at::VERSION, 16), &["version at offset 4", "16"]);
    assert_fails(header(at::FRAME_COUNT, 0), &["frame count at offset 76"]);
    assert_fails(header(at::FRAME_COUNT, i32::MAX), &["frame count at offset 76"]);
    assert_fails(header(at::TAG_COUNT, -1), &["tag count at offset 80", "negative"]);
    assert_fails(header(at::SURFACES, i32::MAX), &["surfaces offset at offset 100"]);

    let surface = |field, value| Model::parse(&with_surface_field(&raw, field, value));
    assert_fails(surface(at::VERTEX_COUNT, i32::MAX), &["surface 0, vertex count at offset 300"]);
    assert_fails(surface(at::TRIANGLE_COUNT, -5), &["surface 0, triangle count at offset 304"]);
    assert_fails(surface(at::VERTICES, 1 << 20), &["surface 0, vertices offset at offset 320"]);
    assert_fails(Model::open("no/such.md3"), &["no/such.md3", "no such file"]);
}

#[test]
fn a_triangle_index_out_of_range_is_an_error() {
    for index in [3, -1] {
        let mut raw = triangle(1);
        raw.surfaces[0].triangles.push([0, index, 1]);
        assert_fails(Model::parse(&raw.bytes()), &["triangle 1 at offset 288", &format!("index {index}")]);
    }
}

#[test]
fn a_surface_with_too_few_frames_is_an_error() {
    let mut raw = triangle(3);
    raw.surfaces[0].vertices.truncate(3);
    assert_fails(Model::parse(&with_surface_field(&raw, at::SURFACE_FRAMES, 1)), &["1 frames", "has 3"]);
}

#[test]
fn a_surface_that_never_ends_is_a_prompt_error() {
    let stuck = with_surface_field(&triangle(1), at::END, 0);
    assert_fails(Model::parse(&patched(stuck.clone(), at::SURFACE_COUNT, i32::MAX)), &["surface count"]);
    let padded = [stuck, vec![0; 1000]].concat();
    assert_fails(Model::parse(&patched(padded, at::SURFACE_COUNT, 3)), &["surface 0, end offset"]);
}

#[test]
fn surfaces_that_share_one_block_are_refused() {
    let bytes = triangle(100).bytes();
    let start = get(&bytes, at::SURFACES);
    // A second header, in front of the first, that points at the same blocks.
    let mut twin = bytes[start..start + 108].to_vec();
    for field in [88, 92, 96, 100] {
        twin = patched(twin, field, get(&bytes, start + field) as i32 + 108);
    }
    let shared = [&bytes[..start], &patched(twin, at::END, 108), &bytes[start..]].concat();
    assert_fails(Model::parse(&patched(shared, at::SURFACE_COUNT, 2)), &["surface 1", "add up to more"]);
}

#[test]
fn a_file_over_the_limit_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(md3::limits::MAX_FILE_BYTES + 1).unwrap();
    assert_eq!(Model::open(file.path()).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn recomputed_normals_follow_the_faces_and_join_seams() {
    // A roof of two faces whose ridge vertices are doubled, and whose normals all point along X.
    let corners = [[0., 0., 1.], [0., 1., 1.], [1., 0., 0.], [0., 0., 1.], [-1., 0., 0.], [0., 1., 1.]];
    let vertices = corners.map(|corner| Vertex::new(corner.into(), Vec3::X)).to_vec();
    let roof = ModelBuilder::new("roof", 1).surface(
        "roof",
        "",
        vec![[0, 1, 2], [3, 4, 5]],
        vec![[0.0; 2]; 6],
        vertices,
    );
    let normals = roof.build().unwrap().with_recomputed_normals().surfaces()[0].normals(0.0);
    assert_near(normals[0], Vec3::Z, 0.02);
    assert_near(normals[3], Vec3::Z, 0.02);
    assert_near(normals[2], Vec3::new(1.0, 0.0, 1.0).normalize(), 0.02);
}

#[test]
fn the_builder_refuses_what_could_not_be_read_back() {
    let start = || ModelBuilder::new("m", 2);
    let dot = |triangles, vertices| {
        start().surface("s", "", triangles, vec![[0.0; 2]], vec![Vertex::default(); vertices])
    };
    assert_fails(ModelBuilder::new("m", 0).build(), &["at least one frame"]);
    assert_fails(ModelBuilder::new(&"m".repeat(64), 1).build(), &["63 bytes"]);
    assert_fails(start().tag("t", &[Affine3A::IDENTITY]).build(), &["`t` has 1 frames"]);
    assert_fails(start().tag("t", &[Affine3A::NAN; 2]).build(), &["NaN"]);
    assert_fails(dot(vec![], 3).build(), &["3 vertices"]);
    assert_fails(dot(vec![[0, 0, 1]], 2).build(), &["triangle index"]);
}
