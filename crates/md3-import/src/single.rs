//! Anything as one MD3, with its clips end to end and a `.framegroups` file that names them.

use md3::glam::{Affine3A, Mat3, Vec3};

use crate::clip::{Clip, LocalPose};
use crate::error::{Result, invalid};
use crate::layout::{Files, Layout};
use crate::math::bounds;
use crate::mesh::{self, Samples};
use crate::pose::{Pose, Skinner};
use crate::rig::{HEIGHT, Rig};
use crate::round_trip::{self, Keyframes, Space, is_alike};
use crate::scene::{Scene, Triangle};
use crate::surfaces::Geometry;
use crate::texture::Textures;
use crate::words::Words;
use crate::{Job, Topic};

/// A player's 56 units are 1.75 m.
pub const UNITS_A_METRE: f32 = 32.0;
/// Outside these sizes, in units, a file's unit is taken not to be the metre.
const LIKELY_SIZES: std::ops::RangeInclusive<f32> = 1.0..=400.0;
/// The farthest that an MD3's vertex can be from its origin.
const REACH: f32 = 511.0;
const FPS: f32 = 15.0;
/// Quake 3's limit.
const MOST_FRAMES: usize = 1024;
/// Nodes times frames: about 200 MiB of poses.
const MOST_POSED_NODES: usize = 1 << 21;

/// A clip's frames.
struct Group {
    name: String,
    poses: Vec<LocalPose>,
    fps: f32,
    is_loop: bool,
}

pub fn build(
    job: &mut Job<'_>,
    scene: &Scene,
    rig: Option<&Rig>,
    triangles: &[Triangle],
    layout: &Layout,
) -> Result<Files> {
    let exported = if scene.is_export { Space::of(job, scene) } else { Space::PLAIN };
    let space = if scene.is_export { exported.transform() } else { space(job, scene, rig, triangles)? };
    let groups = groups(job, scene)?;
    let rest = Pose::rest(scene, space);
    let mut poses: Vec<_> = groups
        .iter()
        .flat_map(|group| &group.poses)
        .map(|local| Pose::new(scene, local.clone(), space))
        .collect();
    if poses.is_empty() {
        poses.push(rest.clone());
    }

    job.progress("simplifying", 0.15);
    let samples =
        Samples::new(scene, [&rest, &poses[0], &poses[poses.len() / 3], &poses[poses.len() * 2 / 3]]);
    let mut faces = mesh::faces(scene, triangles, &rest);
    if !scene.is_export {
        faces = mesh::within_budget(scene, faces, &samples, job.recipe.triangles())?;
    }
    job.note_triangles(triangles.len(), &[faces.len()]);
    let textures = Textures::bake(scene, &mut faces, &samples.0[0], layout)?;
    let (tags, count) = (exported.tags(scene, &poses, |_| true), poses.len());
    let reported = poses.into_iter().enumerate().map(|(done, pose)| {
        job.progress("skinning", 0.4 + 0.5 * done as f32 / count as f32);
        pose
    });
    let geometry = Geometry::of_faces(scene, &faces, reported)?;
    if geometry.frames.iter().flatten().any(|vertex| vertex.position().abs().max_element() > REACH) {
        job.warnings.push("some vertices are over 512 units from the origin, and were held there; set a lower `height` in a recipe".into());
    }

    let path = &layout.model;
    let mut files =
        Files::from([(path.clone(), geometry.build(path, "", &tags, scene, &textures)?.model.to_bytes())]);
    textures.write(&mut files);
    let (mut text, mut first) = (String::new(), 0);
    for Group { name, poses, fps, is_loop } in &groups {
        text += &format!(
            "{first} {} {} {} // {name}\n",
            poses.len(),
            (fps * 100.0).round() / 100.0,
            u8::from(*is_loop)
        );
        job.guess(
            Topic::Row,
            name,
            &format!("frames {first} to {}", first + poses.len() - 1),
            if *is_loop { "it loops" } else { "it plays once" },
        );
        first += poses.len();
    }
    if !text.is_empty() {
        files.insert(layout.clip_list(), text.into());
    }
    Ok(files)
}

/// A biped stands as a player does. Anything else keeps its origin, and its size if that is likely.
fn space(job: &mut Job<'_>, scene: &Scene, rig: Option<&Rig>, triangles: &[Triangle]) -> Result<Affine3A> {
    if let Some(rig) = rig {
        let scale = Affine3A::from_scale(Vec3::splat(job.recipe.height() / HEIGHT));
        return Ok(Affine3A::from_translation(Vec3::NEG_Z * md3::Player::ORIGIN_HEIGHT) * scale * rig.space);
    }
    let up = job.recipe.up.map_or(Vec3::Y, |axis| axis.0);
    let usual = if up.z == 0.0 { Vec3::Z } else { Vec3::NEG_Y };
    let forward = job.recipe.facing.map(|axis| axis.0).filter(|forward| forward.dot(up) == 0.0);
    job.note_axes(
        up,
        forward.unwrap_or(usual),
        if forward.is_some() { "the recipe" } else { "glTF's convention" },
    );
    let forward = forward.unwrap_or(usual);
    let turn = Affine3A::from_mat3(Mat3::from_cols(forward, up.cross(forward), up).transpose());
    let skinner = Skinner::new(scene, &Pose::rest(scene, turn));
    let [min, max] = bounds(
        triangles.iter().flat_map(|triangle| triangle.vertices).map(|vertex| skinner.position(vertex)),
    );
    let (size, height) = ((max - min).max_element(), (max.z - min.z).max(0.01 * (max - min).max_element()));
    let (scale, why) = match job.recipe.height {
        Some(wanted) => (wanted / height, "the recipe"),
        None if LIKELY_SIZES.contains(&(size * UNITS_A_METRE)) => (UNITS_A_METRE, "a metre is 32 units"),
        None => (HEIGHT / size, "it is not in metres, so its longest side is made a player's height"),
    };
    if !(scale.is_normal() && size.is_normal()) {
        return Err(invalid("meshes: have no size"));
    }
    job.guess(Topic::Figure, "height", &format!("{:.1}", height * scale), why);
    job.saved.height = Some((height * scale).clamp(0.01, 1000.0));
    // What was modelled far from the origin would be out of an MD3's reach.
    let is_far = (min.abs().max(max.abs()) * scale).max_element() > REACH;
    let origin = if is_far { min.lerp(max, 0.5).truncate().extend(min.z) } else { Vec3::ZERO };
    Ok(Affine3A::from_scale(Vec3::splat(scale)) * Affine3A::from_translation(-origin) * turn)
}

fn groups(job: &mut Job<'_>, scene: &Scene) -> Result<Vec<Group>> {
    if scene.is_export {
        round_trip::check_keys(scene)?;
    }
    // Every frame holds a pose of every node until it is skinned.
    let most_frames = MOST_FRAMES.min(MOST_POSED_NODES / scene.nodes.len().max(1));
    // Each clip has a frame or two however short it is, and the rest are shared out by length.
    let clips = &scene.clips[..scene.clips.len().min(most_frames / 4)];
    if clips.len() < scene.clips.len() {
        job.warnings.push(format!(
            "animations: only the first {} of {} were kept",
            clips.len(),
            scene.clips.len()
        ));
    }
    let seconds: f32 = clips.iter().map(Clip::duration).sum();
    let rate = FPS.min((most_frames - 2 * clips.len()) as f32 / seconds);
    let group = |clip: &Clip| {
        let is_cycle =
            clips.len() == 1 || Words::of(&clip.name).has("idle* walk* run* fly* swim* loop* cycle");
        let Keyframes { poses, fps, looping } = if scene.is_export {
            // The one clip of a model that named none is all its frames, with no key to close it.
            let loop_frames = clip.loop_frames.or((clips.len() == 1).then_some(0));
            Keyframes::of(scene, &Clip { loop_frames, ..clip.clone() }, is_cycle)
        } else {
            resampled(scene, clip, rate, is_cycle)
        };
        let name = clip.name.rsplit('|').next().filter(|name| !name.is_empty()).unwrap_or(&clip.name);
        let name = name
            .chars()
            .take(48)
            .map(|c| if c.is_alphanumeric() || "-.".contains(c) { c } else { '_' })
            .collect();
        Group { name, poses, fps, is_loop: looping > 0 || clips.len() == 1 }
    };
    let mut groups: Vec<Group> = clips.iter().map(group).collect();
    for index in 0..groups.len() {
        if groups[..index].iter().any(|other| other.name.eq_ignore_ascii_case(&groups[index].name)) {
            groups[index].name += &format!("_{index}");
        }
    }
    Ok(groups)
}

/// At least `rate` frames a second, with the first and the last on the clip's ends.
fn resampled(scene: &Scene, clip: &Clip, rate: f32, is_cycle: bool) -> Keyframes {
    let (seconds, steps) = (clip.duration(), (clip.duration() * rate).ceil());
    let mut poses: Vec<_> =
        (0..=steps as usize).map(|step| clip.sample(scene, seconds * step as f32 / steps.max(1.0))).collect();
    let is_closed = poses.len() > 1 && is_alike(&poses[0], &poses[poses.len() - 1]);
    poses.truncate(poses.len() - usize::from(is_closed));
    let fps = if steps > 0.0 { (steps / seconds).clamp(0.01, 1000.0) } else { FPS };
    Keyframes { looping: if is_closed || is_cycle { poses.len() } else { 0 }, poses, fps }
}
