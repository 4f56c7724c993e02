//! The blend between two keyframes, which the vertex shader does.

use md3::glam::{Affine3A, Vec3};
use md3::material::Image;
use md3::{Animation, AnimationConfig, Blend, Model, ModelBuilder, Vertex};
use md3_wgpu::{Instances, Mesh, Texture, View};

use crate::host::{ASSETS, Host, SIDE, covered, plain};

/// The model at `at`, blended by `md3`, as a model of one frame.
fn blended_on_the_cpu(model: &Model, at: Blend) -> Model {
    let mut builder = ModelBuilder::new("blended", 1);
    for surface in model.surfaces() {
        let pairs = surface.iter_positions(at).zip(surface.normals(at));
        let vertices = pairs.map(|(position, normal)| Vertex::new(position, normal)).collect();
        builder =
            builder.surface(surface.name(), "", surface.triangles().into(), surface.uvs().into(), vertices);
    }
    builder.build().unwrap()
}

/// How many pixels differ by more than rounding a normal to its two bytes can explain.
fn visibly_differing(a: &image::RgbaImage, b: &image::RgbaImage) -> usize {
    a.pixels().zip(b.pixels()).filter(|(a, b)| a[0].abs_diff(b[0]) > 12).count()
}

#[test]
fn the_gpus_blend_agrees_with_the_cpus() {
    let folder = format!("{ASSETS}/models/players/vanguard");
    let legs = Model::open(format!("{folder}/lower.md3")).unwrap();
    let run = AnimationConfig::open(format!("{folder}/animation.cfg")).unwrap().clip(Animation::LegsRun);
    let view = View::perspective(Vec3::new(20.0, 100.0, 10.0), Vec3::Z * -6.0, 28.0, [SIDE; 2]);
    let mut host = Host::new(plain());
    let mut draw = |model: Model, at: Blend| {
        let grey = Texture::new(Image { width: 1, height: 1, rgba: vec![200; 4] });
        let mut instances = Instances::new();
        instances.add_mesh(&Mesh::textured(model, grey), Affine3A::from_rotation_z(0.3), at);
        host.draw(&view, &instances)
    };
    for at in [Blend::from(run.first as f32 + 2.4), Blend::new(run.first + run.count / 3, run.first, 0.7)] {
        let on_gpu = draw(legs.clone(), at);
        let on_cpu = draw(blended_on_the_cpu(&legs, at), 0.0.into());
        assert!(covered(&on_gpu) > 1000);
        assert!(visibly_differing(&on_gpu, &on_cpu) < 20, "{}", visibly_differing(&on_gpu, &on_cpu));
        for keyframe in [at.from, at.to] {
            let at_keyframe = draw(legs.clone(), keyframe.into());
            assert!(visibly_differing(&on_gpu, &at_keyframe) > 100, "it shows keyframe {keyframe}");
        }
    }
}
