//! Order, culling, levels of detail and instancing.

use md3::glam::{Affine3A, Mat4, Vec3};
use md3::{Animation, ModelBuilder, Pose, Vertex, WeaponState};
use md3_wgpu::{Drawable, Error, Instances, Loader, Mesh, Texture, View};

use crate::host::{
    GOLD, Host, SIDE, TEAL, armed, assert_middle, covered, perspective, plain, squares, unlit, view,
};

fn standing(drawable: &Drawable, feet: Vec3) -> Pose<'_> {
    let player = drawable.figure().assembly();
    player.pose(&player.animator()).standing_at(feet)
}

#[test]
fn translucent_surfaces_come_in_the_second_half() {
    let view = view(20.0);
    let mut host = Host::new(plain());
    let mut instances = Instances::new();
    instances.add_model(&view, &unlit(&[("glass", 2.0), ("teal", 0.0)]), Affine3A::IDENTITY, 0.0);
    let prepared = host.prepare(&view, &instances);
    assert_middle(&host.pass(1.0, |pass| prepared.render_opaque(pass)), TEAL);
    assert_middle(&host.pass(1.0, |pass| prepared.render(pass)), [130, 149, 84, 255]);
}

#[test]
fn a_stage_that_repeats_the_first_image_looks_as_with_a_copy_of_it() {
    let mut png = std::io::Cursor::new(Vec::new());
    let ramp = image::RgbaImage::from_fn(16, 16, |x, y| image::Rgba([x as u8 * 7, y as u8 * 7, 0, 255]));
    ramp.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let mut host = Host::new(plain());
    let mut draw = |image: &str, keywords: &str| {
        let script =
            format!("twice\n{{\n{{\nmap a.png\n}}\n{{\nmap {image}\nblendFunc add\n{keywords}\n}}\n}}\n");
        let files = [
            ("scripts/a.shader", script.into()),
            ("a.png", png.get_ref().clone()),
            ("b.png", png.get_ref().clone()),
        ];
        let square = Loader::new().load(squares(&[("twice", 0.0)], &files));
        let mut instances = Instances::new();
        instances.add_model(&view(12.0), &square, Affine3A::IDENTITY, 0.0);
        host.draw(&view(12.0), &instances)
    };
    for keywords in ["tcMod scale 2 3", "tcGen environment"] {
        assert!(
            draw("a.png", keywords) == draw("b.png", keywords)
                && draw("a.png", keywords) != draw("a.png", "")
        );
    }
    assert!(draw("a.png", "") == draw("b.png", ""));
}

#[test]
fn a_prop_in_a_pose_is_drawn_as_with_a_transform() {
    let square = unlit(&[("teal", 0.0)]);
    let view = view(20.0);
    let origin = Vec3::new(0.0, 6.0, -3.0);
    let pose = square.figure().assembly().pose_at_frame(0.0).with_origin(origin);
    let mut posed = Instances::new();
    assert!(posed.add(&view, &square, &pose));
    let mut moved = Instances::new();
    moved.add_model(&view, &square, Affine3A::from_translation(origin), 0.0);

    let mut host = Host::new(plain());
    let picture = host.draw(&view, &posed);
    assert_eq!(covered(&picture), 64 * 64);
    assert!(picture == host.draw(&view, &moved));
}

#[test]
fn two_views_share_one_pass() {
    let mut host = Host::new(plain());
    let [near, far] = [("teal", 10.0), ("gold", 40.0)].map(|(material, distance)| {
        let mut instances = Instances::new();
        instances.add_model(&view(distance), &unlit(&[(material, 0.0)]), Affine3A::IDENTITY, 0.0);
        host.prepare(&view(distance), &instances)
    });
    let image = host.pass(1.0, |pass| {
        for (prepared, left) in [(near, 0.0), (far, 64.0)] {
            pass.set_viewport(left, 0.0, 64.0, 128.0, 0.0, 1.0);
            prepared.render(pass);
        }
    });
    let count = |color| image.pixels().filter(|pixel| pixel.0 == color).count();
    assert_eq!([count(TEAL), count(GOLD)], [64 * 128, 16 * 32]);
}

#[test]
fn a_picture_that_is_dropped_before_its_pass_is_submitted_is_still_drawn() {
    let host = Host::new(plain());
    let mut renderer = host.another_renderer();
    let view = view(SIDE as f32 / 2.0);
    let squares = ["teal", "gold"].map(|material| unlit(&[(material, 0.0)]));
    // The second round is drawn from the buffers and textures of the first.
    for round in [0.0, 1.0] {
        let image = host.pass(1.0, |pass| {
            for (square, side) in squares.iter().zip([-30.0, 30.0]) {
                let mut instances = Instances::new();
                let place = Vec3::new(0.0, side, 30.0 * round);
                instances.add_model(&view, square, Affine3A::from_translation(place), 0.0);
                instances.add_speck(square.speck(place - Vec3::Z * 40.0));
                renderer.prepare(&view, &instances).unwrap().render(pass);
            }
        });
        assert_eq!(covered(&image), 4 * 20 * 20);
    }
}

#[test]
fn a_crowd_takes_the_draw_calls_of_one_and_fewer_triangles_from_afar() {
    let player = armed(&Loader::new(), "vanguard");
    let mut host = Host::new(plain());
    let mut cost = |distance: f32, count: u32| {
        let mut instances = Instances::new();
        for i in 0..count {
            instances.add(
                &view(distance),
                &player,
                &standing(&player, Vec3::new(0.0, i as f32 / 100.0, -28.0)),
            );
        }
        let prepared = host.prepare(&view(distance), &instances);
        assert!(covered(&host.pass(1.0, |pass| prepared.render(pass))) > 0);
        (prepared.draw_calls(), prepared.triangles())
    };
    let (calls, triangles) = cost(35.0, 1);
    assert_eq!(cost(35.0, 50), (calls, triangles * 50));
    let receding = [35.0, 70.0, 140.0, 300.0, 1000.0].map(|distance| cost(distance, 1).1);
    assert!(receding.is_sorted_by(|near, far| near > far) && receding[4] == 2, "{receding:?}");
    assert!(player.is_speck(&view(1000.0), Vec3::ZERO) && !player.is_speck(&view(300.0), Vec3::ZERO));
}

#[test]
fn culling_never_changes_the_picture() {
    let wisp = armed(&Loader::new(), "wisp");
    let view = view(30.0);
    let mut host = Host::new(plain());
    let player = wisp.figure().assembly();
    let meshes: Vec<_> =
        (0..wisp.figure().pieces().len()).map(|piece| wisp.mesh(piece, 0, |_| true).unwrap()).collect();
    let mut outcomes = [0; 2];
    for (animation, step) in
        [Animation::LegsRun, Animation::BothDeath1].into_iter().flat_map(|a| (0..24).map(move |s| (a, s)))
    {
        let clip = player.config().clip(animation);
        let at = clip.at(clip.duration() * 0.9);
        let pose = player.pose_at(at, at).with_weapon(WeaponState::Firing).standing_at(Vec3::new(
            0.0,
            step as f32 * 5.0,
            -24.0,
        ));
        let mut culled = Instances::new();
        let mut whole = Instances::new();
        outcomes[usize::from(culled.add(&view, &wisp, &pose))] += 1;
        for placed in wisp.figure().place(&pose) {
            whole.add_mesh(&meshes[placed.index], placed.transform, placed.frames);
        }
        assert_eq!(
            covered(&host.draw(&view, &culled)),
            covered(&host.draw(&view, &whole)),
            "{animation:?} {step}"
        );
    }
    assert!(outcomes.iter().all(|&count| count > 8), "{outcomes:?}");
}

#[test]
fn instances_are_split_over_buffers_and_a_model_past_the_limits_is_an_error() {
    let limits = wgpu::Limits {
        max_buffer_size: 1 << 16,
        max_texture_dimension_2d: 128,
        ..wgpu::Limits::downlevel_webgl2_defaults()
    };
    let mut host = Host::with_limits(plain(), limits);
    let view = view(20.0);
    let mut instances = Instances::new();
    let teal = unlit(&[("teal", 0.0)]);
    let gold = unlit(&[("gold", 0.0)]);
    for i in 0..1500 {
        instances.add_model(&view, &teal, Affine3A::from_translation(Vec3::X * -1.0), 0.0);
        instances.add_model(
            &view,
            &gold,
            Affine3A::from_translation(Vec3::X * if i < 1499 { -2.0 } else { 0.0 }),
            0.0,
        );
    }
    assert_eq!(host.prepare(&view, &instances).triangles(), 6000);
    assert_middle(&host.draw(&view, &instances), GOLD);

    let vertices = vec![Vertex::new(Vec3::ZERO, Vec3::Z); 30 * 1000];
    let long =
        ModelBuilder::new("long", 1000).surface("s", "", vec![[0, 1, 2]], vec![[0.0; 2]; 30], vertices);
    instances.add_mesh(
        &Mesh::textured(long.build().unwrap(), Texture::placeholder()),
        Affine3A::IDENTITY,
        0.0,
    );
    let error = host.renderer.prepare(&view, &instances).unwrap_err();
    assert!(matches!(error, Error::TooLarge { bytes: 240_000, limit: 131_072, .. }), "{error}");
}

#[test]
fn a_shadow_falls_away_from_the_light_and_darkens_once() {
    let player = armed(&Loader::new(), "vanguard");
    let mut host = Host::new(plain());
    let mut instances = Instances::new();
    let from_above = View::new(Mat4::from_translation(Vec3::Z * -70.0), perspective(false), SIDE);
    let view = from_above.lit_from(Vec3::new(-1.0, 0.0, 1.0));
    assert!(instances.add_shadow(&view, &player, &standing(&player, Vec3::ZERO), 0.0, 0.5));
    let prepared = host.prepare(&view, &instances);
    let image = host.pass(1.0, |pass| {
        pass.set_viewport(0.0, 0.0, SIDE as f32, SIDE as f32, 0.999, 0.999);
        prepared.render_shadows(pass);
    });
    let shaded: Vec<_> = image.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0).collect();
    assert!(shaded.len() > 400 && shaded.iter().all(|(x, _, pixel)| *x > 54 && pixel.0 == [0, 0, 0, 127]));
    // At 45 degrees it is as long as the player is tall: 56 units, at 64 pixels to 70.
    assert!((108..124).contains(&shaded.iter().map(|(x, ..)| *x).max().unwrap()));
}

#[test]
fn a_silhouette_shows_only_behind_something_else() {
    let player = armed(&Loader::new(), "wisp");
    let view = view(90.0);
    let mut host = Host::new(plain());
    let mut instances = Instances::new();
    let pose = standing(&player, Vec3::Z * -28.0);
    instances.add(&view, &player, &pose);
    let plain = host.draw(&view, &instances);
    instances.add_silhouette(&view, &player, &pose, GOLD);
    let prepared = host.prepare(&view, &instances);
    let differing = host
        .pass(1.0, |pass| prepared.render(pass))
        .pixels()
        .zip(plain.pixels())
        .filter(|(a, b)| a != b)
        .count();
    assert_eq!(differing, 0, "the figure set off its own silhouette");
    let behind_a_wall = host.pass(1.0 - 1.0 / 20.0, |pass| prepared.render(pass));
    assert!(covered(&behind_a_wall) > covered(&plain) * 9 / 10);
}
