//! What is shared, what is budgeted, and what is warned of.

use md3::glam::{Affine3A, Vec3};
use md3_wgpu::{Drawable, Instances, Loader, Warning};

use crate::host::{GOLD, Host, TEAL, armed, plain, png, squares, view};

fn scaled_down(drawable: &Drawable) -> Vec<(String, u32, u32)> {
    let sizes = |warning| match warning {
        Warning::ScaledDown { image, from, to, .. } => (image.to_string(), from[0], to[0]),
        other => panic!("{other}"),
    };
    drawable.warnings().into_iter().map(sizes).collect()
}

#[test]
fn the_largest_images_are_scaled_down_whatever_the_order() {
    let files = [("a.png", png(512, TEAL)), ("b.png", png(256, GOLD)), ("c.png", png(64, GOLD))];
    for order in [["a.png", "b.png", "c.png"], ["c.png", "b.png", "a.png"]] {
        // With its mip levels, an image of 256 x 256 takes 341 KiB.
        for (kibibytes, expected) in
            [(2000, &[][..]), (800, &[("a", 512, 256)]), (400, &[("a", 512, 128), ("b", 256, 128)])]
        {
            let loader = Loader::with_budget(kibibytes << 10);
            let drawables = order.map(|name| loader.load(squares(&[(name, 0.0)], &files)));
            let mut found: Vec<_> = drawables.iter().flat_map(scaled_down).collect();
            found.sort();
            let expected: Vec<_> =
                expected.iter().map(|&(name, from, to)| (format!("test:{name}.png"), from, to)).collect();
            assert_eq!(found, expected);
        }
    }
}

#[test]
fn an_image_that_is_scaled_down_after_it_was_drawn_is_sent_again() {
    let files = [("a.png", png(256, TEAL)), ("b.png", png(256, GOLD))];
    let loader = Loader::with_budget(400 << 10);
    let mut host = Host::new(plain());
    let mut instances = Instances::new();
    let figure = squares(&[("a.png", 0.0)], &files);
    let texture = loader.texture(figure.materials(0, 0)[0].images().next().unwrap()).unwrap();
    instances.add_model(&view(20.0), &loader.load(figure), Affine3A::IDENTITY, 0.0);
    let before = host.draw(&view(20.0), &instances);
    assert_eq!(host.renderer.texture_view(&texture).texture().width(), 256);
    loader.load(squares(&[("b.png", 0.0)], &files));
    assert!(host.draw(&view(20.0), &instances) == before);
    assert_eq!(host.renderer.texture_view(&texture).texture().width(), 128);
}

#[test]
fn missing_and_broken_images_are_warned_of_and_the_missing_share_one_draw_call() {
    let names: Vec<_> = (0..30).map(|i| format!("gone{i}")).chain(["bad.png".into()]).collect();
    let surfaces: Vec<_> = names.iter().map(|name| (name.as_str(), 0.0)).collect();
    let drawable = Loader::new().load(squares(&surfaces, &[("bad.png", b"half".into())]));
    let warnings = drawable.warnings();
    assert_eq!(warnings.iter().filter(|warning| matches!(warning, Warning::Material(_))).count(), 30);
    assert!(matches!(&warnings[30..], [Warning::Image(error)] if error.file() == "test:bad.png"));
    let mut instances = Instances::new();
    instances.add_model(&view(20.0), &drawable, Affine3A::IDENTITY, 0.0);
    assert_eq!(Host::new(plain()).prepare(&view(20.0), &instances).draw_calls(), 2);
}

#[test]
fn what_one_loader_loads_twice_is_drawn_together() {
    let calls = |drawables: &[Drawable]| {
        let mut instances = Instances::new();
        for drawable in drawables {
            let pose = drawable.figure().assembly().pose_at(0.0, 0.0).standing_at(Vec3::Z * -24.0);
            instances.add(&view(30.0), drawable, &pose);
        }
        Host::new(plain()).prepare(&view(30.0), &instances).draw_calls()
    };
    let loader = Loader::new();
    let [one, again, other] = ["wisp", "wisp", "bastion"].map(|name| armed(&loader, name));
    let [alone, other_alone] = [&one, &other].map(|drawable| calls(std::slice::from_ref(drawable)));
    assert_eq!(calls(&[one.clone(), again]), alone);
    assert!(calls(&[one, other]) < alone + other_alone, "their weapon is the same");
}
