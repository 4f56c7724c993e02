//! Every kind of target and camera that a host may have.

use md3::glam::{Affine3A, Mat4, Vec3};
use md3_wgpu::{Drawable, Error, Instances, Options, Renderer, View};
use wgpu::TextureFormat;

use crate::host::{
    CLEAR, GOLD, Host, SIDE, TEAL, assert_middle, camera, covered, device, perspective, plain, unlit, view,
};

fn alone(view: &View, drawable: &Drawable, transform: Affine3A) -> Instances {
    let mut instances = Instances::new();
    assert!(instances.add_model(view, drawable, transform, 0.0));
    instances
}

fn picture(options: Options, view: &View, drawable: &Drawable) -> image::RgbaImage {
    Host::new(options).draw(view, &alone(view, drawable, Affine3A::IDENTITY))
}

#[test]
fn a_colour_is_the_same_on_srgb_and_plain_targets_and_linear_when_asked() {
    let view = view(20.0);
    let square = unlit(&[("teal", 0.0)]);
    let on = |format| Options::new(format, TextureFormat::Depth24Plus);
    assert_middle(&picture(on(TextureFormat::Rgba8Unorm), &view, &square), TEAL);
    assert_middle(&picture(on(TextureFormat::Rgba8UnormSrgb), &view, &square), TEAL);
    assert_middle(&picture(on(TextureFormat::Bgra8UnormSrgb), &view, &square), [160, 128, 40, 255]);
    assert!(on(TextureFormat::Rgba16Float).linear_output);
    assert_middle(&picture(plain().with_linear_output(true), &view, &square), [5, 55, 90, 255]);
}

#[test]
fn specks_and_ghosts_are_converted_for_an_srgb_target_too() {
    let view = view(20.0);
    let square = unlit(&[("teal", 0.0)]);
    let mut specks = Instances::new();
    let mut ghosts = Instances::new();
    let mut speck = square.speck(Vec3::ZERO);
    speck.lower = GOLD;
    speck.upper = GOLD;
    specks.add_speck(speck);
    ghosts.add_ghost(&square, &square.figure().assembly().pose_at(0.0, 0.0), |_| TEAL);
    let mut srgb = Host::new(Options::new(TextureFormat::Rgba8UnormSrgb, TextureFormat::Depth32Float));
    assert_middle(&srgb.draw(&view, &specks), GOLD);
    // Over nothing, a ghost leaves its colour times its opacity: in linear light on the one, encoded on the other.
    let [linear, encoded] = [srgb, Host::new(plain())].map(|mut host| host.draw(&view, &ghosts)[(64, 64)]);
    let opacity = f32::from(encoded[3]) / 255.0;
    let expected = f32::from(encoded[2]) / opacity * opacity.powf(1.0 / 2.2);
    assert!(opacity > 0.5 && (f32::from(linear[2]) - expected).abs() < 4.0, "{linear:?}, {encoded:?}");
}

#[test]
fn multisampling_smooths_only_the_edges() {
    let view = view(20.0);
    let square = unlit(&[("teal", 0.0)]);
    let turned = alone(&view, &square, Affine3A::from_rotation_x(0.3));
    for format in [TextureFormat::Rgba8Unorm, TextureFormat::Rgba8UnormSrgb] {
        let partly_covered = |samples| {
            let options = Options::new(format, TextureFormat::Depth24PlusStencil8).with_samples(samples);
            let image = Host::new(options).draw(&view, &turned);
            assert_middle(&image, TEAL);
            assert_eq!(image[(0, 0)].0, CLEAR);
            image.pixels().filter(|pixel| (1..255).contains(&pixel[3])).count()
        };
        assert_eq!(partly_covered(1), 0);
        assert!((150..350).contains(&partly_covered(4)));
    }
}

#[test]
fn the_nearer_wins_and_the_hosts_depth_hides_in_either_direction() {
    for reversed in [false, true] {
        let view = View::new(camera(20.0), perspective(reversed), SIDE);
        let mut host = Host::new(plain().with_reversed_depth(reversed));
        for order in [[("teal", 2.0), ("gold", 0.0)], [("gold", 0.0), ("teal", 2.0)]] {
            let prepared = host.prepare(&view, &alone(&view, &unlit(&order), Affine3A::IDENTITY));
            let depth_at = |distance: f32| if reversed { 1.0 / distance } else { 1.0 - 1.0 / distance };
            assert_middle(&host.pass(depth_at(25.0), |pass| prepared.render(pass)), TEAL);
            assert_middle(&host.pass(depth_at(17.0), |pass| prepared.render(pass)), CLEAR);
        }
    }
}

#[test]
fn other_axes_units_and_handedness_show_the_same_front() {
    let square = unlit(&[("teal", 0.0)]);
    let metres = Mat4::from_scale(Vec3::splat(1.0 / 8.0));
    let mirror = Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0));
    let orthographic = Mat4::from_scale(Vec3::new(1.0 / 20.0, 1.0 / 20.0, -1.0 / 100.0));
    for (camera, projection) in [
        (camera(20.0), perspective(false)),
        (metres * camera(20.0), perspective(false)),
        (camera(20.0) * mirror, perspective(false)),
        (mirror * camera(20.0), perspective(false) * mirror),
        (camera(20.0), orthographic),
    ] {
        let view = View::new(camera, projection, SIDE);
        let mut host = Host::new(plain());
        assert!((view.pixels_per_unit(Vec3::ZERO) - 3.2).abs() < 1e-3);
        assert_eq!(covered(&host.draw(&view, &alone(&view, &square, Affine3A::IDENTITY))), 64 * 64);
        assert_eq!(covered(&host.draw(&view, &alone(&view, &square, Affine3A::from_rotation_z(3.0)))), 0);
    }
}

#[test]
fn options_that_cannot_work_are_an_error() {
    let (device, queue) = device(wgpu::Limits::downlevel_webgl2_defaults());
    let three_samples = plain().with_samples(3);
    let swapped = Options::new(TextureFormat::Depth32Float, TextureFormat::Rgba8Unorm);
    for options in [three_samples, swapped] {
        assert!(matches!(Renderer::new(&device, &queue, options), Err(Error::Pipeline(_))));
    }
}
