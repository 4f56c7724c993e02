//! A rigged character as a three-part player.

mod caps;
mod cut;
pub mod folder;
mod tags;

use std::rc::Rc;

use md3::glam::{Affine3A, Vec3};
use md3::{Animation, Clip, Part, Player, Vertex};

use self::caps::Opening;
use self::cut::{Cutter, Seam, Shell};
use self::folder::Folder;
use self::tags::{Joints, Placement};
use crate::Job;
use crate::error::{Result, invalid};
use crate::layout::{Files, Layout};
use crate::math::{range, tag_of};
use crate::mesh::{self, Samples};
use crate::motion::{Rows, is_death};
use crate::pose::{Pose, Skinner};
use crate::rig::{Rig, Segment};
use crate::scene::{Scene, Triangle};
use crate::surfaces::{Geometry, Tags, check_size};
use crate::texture::Textures;

/// The tags that join a player's parts and hold its weapon.
pub const JOINT_TAGS: [&str; 3] = ["tag_torso", "tag_head", "tag_weapon"];

/// One frame of a part.
#[derive(Clone, Copy)]
struct Keyframe<'a> {
    pose: &'a Pose,
    tags: Placement,
}

struct Baker<'a> {
    scene: &'a Scene,
    rig: &'a Rig,
    joints: Joints<'a>,
    /// From character space to the legs' model: it makes the standing player its height, and puts its feet down.
    scale: f32,
    lift: f32,
}

pub fn build(
    job: &mut Job<'_>,
    scene: &Scene,
    rig: &Rig,
    triangles: &[Triangle],
    rows: &Rows,
) -> Result<Files> {
    let pose = |row: Animation, along: f32| {
        let poses = &rows[&row].motion.poses;
        &poses[(along * poses.len() as f32) as usize]
    };
    job.progress("simplifying", 0.15);
    let poses = [
        &rig.rest,
        pose(Animation::LegsRun, 0.0),
        pose(Animation::LegsIdleCr, 0.0),
        pose(Animation::TorsoStand, 0.0),
    ];
    let samples = Samples::new(scene, poses);
    let mut faces = mesh::within_budget(
        scene,
        mesh::faces(scene, triangles, &rig.rest),
        &samples,
        job.recipe.triangles(),
    )?;
    let layout = Layout::of_player(job.name);
    let textures = Textures::bake(scene, &mut faces, &samples.0[0], &layout)?;
    let levels = mesh::levels(faces, &samples)?;
    job.note_triangles(triangles.len(), &levels.each_ref().map(Vec::len));

    let mut baker = Baker { scene, rig, joints: Joints::new(scene, rig, rows), scale: 1.0, lift: 0.0 };
    let (clips, frames) = baker.lay_out(rows);
    let cutter = Cutter::new(scene, rig, baker.joints.waist.rest, &levels[0]);
    let mut folder = Folder::new(&layout, scene, &textures);
    for (level, faces) in levels.iter().enumerate() {
        job.progress("skinning", [0.45, 0.65, 0.77][level]);
        let mut shells = cutter.cut(faces);
        if level == 0 {
            let first = |row: Animation| clips[row as usize].1.first as usize;
            baker.fit(
                &shells,
                frames[0][first(Animation::LegsIdle)],
                frames[1][first(Animation::TorsoStand)],
                job.recipe.height(),
            )?;
        }
        for (part, shell) in Part::ALL.into_iter().zip(&mut shells) {
            caps::close(shell, &baker.openings(part));
            let frames = &frames[part as usize];
            folder.add_model(part, level, baker.geometry(part, shell, frames)?, &baker.tags(part, frames))?;
        }
    }
    job.progress("painting", 0.85);
    folder.finish(&clips, frames[1].len() as u32)
}

impl<'a> Baker<'a> {
    /// Each row's frames in its own model, and each part's keyframes.
    fn lay_out(&self, rows: &'a Rows) -> (Vec<(Animation, Clip)>, [Vec<Keyframe<'a>>; 3]) {
        let (mut clips, mut frames) = (Vec::<(Animation, Clip)>::new(), <[Vec<Keyframe<'a>>; 3]>::default());
        for row in Animation::ALL.into_iter().take_while(|&row| row <= Animation::LegsTurn) {
            let Some(motion) = rows.get(&row).map(|row| &row.motion) else {
                // Lying dead is the last frame of dying.
                let death = clips[clips.len() - 1].1;
                clips.push((row, Clip { first: death.first + death.count - 1, count: 1, ..death }));
                continue;
            };
            let twin = clips
                .iter()
                .find(|(other, _)| rows.get(other).is_some_and(|other| Rc::ptr_eq(&other.motion, motion)));
            if let Some(&(_, clip)) = twin {
                clips.push((row, clip));
                continue;
            }
            let (first, count) =
                (frames[usize::from(row.moves_torso())].len() as u32, motion.poses.len() as u32);
            clips.push((
                row,
                Clip {
                    first,
                    count,
                    looping: if motion.is_loop { count } else { 0 },
                    fps: motion.fps,
                    reversed: false,
                },
            ));
            let keyframes: Vec<_> = motion
                .poses
                .iter()
                .zip(self.joints.place(row, motion))
                .map(|(pose, tags)| Keyframe { pose, tags })
                .collect();
            for (frames, _) in
                frames.iter_mut().zip([row.moves_legs(), row.moves_torso()]).filter(|(_, moves)| *moves)
            {
                frames.extend(&keyframes);
            }
            debug_assert!(!is_death(row) || frames[0].len() == frames[1].len());
        }
        let tags = Placement { head: self.joints.neck_seam().inverse(), ..frames[0][0].tags };
        frames[2].push(Keyframe { pose: &self.rig.rest, tags });
        (clips, frames)
    }

    /// Scales and lifts the player by how it stands in the game, which a clip's bent knees make other than at rest.
    fn fit(
        &mut self,
        shells: &[Shell; 3],
        legs: Keyframe<'_>,
        torso: Keyframe<'_>,
        height: f32,
    ) -> Result<()> {
        let on_legs = legs.tags.torso * torso.tags.torso.inverse();
        let parts = [
            (Part::Legs, legs, Affine3A::IDENTITY),
            (Part::Torso, torso, on_legs),
            (Part::Head, torso, on_legs),
        ];
        let heights = parts.map(|(part, frame, to_world)| {
            range(
                self.vertices(part, &shells[part as usize], frame)
                    .map(|(point, _)| to_world.transform_point3(point).z),
            )
        });
        // A cape or a sleeve may hang through the floor.
        let floor = if heights[0][0] <= heights[0][1] { heights[0][0] } else { 0.0 };
        self.scale = height / (range(heights.map(|[_, top]| top))[1] - floor);
        self.lift = -Player::ORIGIN_HEIGHT - self.scale * floor;
        if self.scale.is_normal() && self.scale > 0.0 {
            Ok(())
        } else {
            Err(invalid("has no height when it stands"))
        }
    }

    fn openings(&self, part: Part) -> Vec<Opening> {
        let (waist, neck) = (self.joints.waist.rest, self.joints.neck.rest);
        let opening = |seam, is_top| match seam {
            Seam::Waist => {
                Opening { seam, pivot: waist, is_top, headroom: 0.55 * (neck.z - waist.z).max(1.0) }
            }
            Seam::Neck => Opening { seam, pivot: neck, is_top, headroom: 1.6 },
        };
        match part {
            Part::Legs => vec![opening(Seam::Waist, true)],
            Part::Torso => vec![opening(Seam::Waist, false), opening(Seam::Neck, true)],
            Part::Head => vec![opening(Seam::Neck, false)],
        }
    }

    /// Each vertex's position and normal, in character space.
    fn vertices(
        &self,
        part: Part,
        shell: &'a Shell,
        frame: Keyframe<'_>,
    ) -> impl Iterator<Item = (Vec3, Vec3)> + use<'a> {
        let skinner = Skinner::new(self.scene, frame.pose);
        let seams = [frame.tags.torso * self.joints.waist_seam(), frame.tags.head * self.joints.neck_seam()];
        shell.knots.iter().map(move |knot| {
            // The game never animates a head, so all of it is pinned.
            let (seam, pin) = if part == Part::Head { (Seam::Neck, 1.0) } else { (knot.seam, knot.pin) };
            let seam = &seams[seam as usize];
            let pinned = (seam.transform_point3(knot.rest), seam.transform_vector3(knot.rest_normal));
            if pin == 1.0 {
                return pinned;
            }
            (
                skinner.position(knot.corner.position).lerp(pinned.0, pin),
                skinner.normal(knot.corner.shading).lerp(pinned.1, pin),
            )
        })
    }

    /// From character space to a part's model, without the scale.
    fn space(&self, part: Part, frame: &Keyframe<'_>) -> Affine3A {
        match part {
            Part::Legs => Affine3A::from_translation(Vec3::Z * self.lift / self.scale),
            Part::Torso => frame.tags.torso.inverse(),
            Part::Head => frame.tags.head.inverse(),
        }
    }

    fn geometry(&self, part: Part, shell: &Shell, frames: &[Keyframe<'_>]) -> Result<Geometry> {
        check_size(shell.knots.len(), frames.len())?;
        let frame = |frame: &Keyframe<'_>| {
            let space = self.space(part, frame);
            let packed = |(point, normal)| {
                Vertex::new(space.transform_point3(point) * self.scale, space.transform_vector3(normal))
            };
            self.vertices(part, shell, *frame).map(packed).collect()
        };
        let uvs = shell.knots.iter().map(|knot| knot.uv).collect();
        Ok(Geometry { triangles: shell.triangles.clone(), uvs, frames: frames.iter().map(frame).collect() })
    }

    fn tags(&self, part: Part, frames: &[Keyframe<'_>]) -> Tags {
        let tag = |name: &str, place: &dyn Fn(&Keyframe<'_>) -> Affine3A| {
            let stored = |frame: &Keyframe<'_>| {
                let tag = self.space(part, frame) * place(frame);
                Affine3A { translation: tag.translation * self.scale, ..tag }
            };
            (name.to_owned(), frames.iter().map(stored).collect())
        };
        let [torso, head, weapon] = JOINT_TAGS;
        let mut tags = match part {
            Part::Legs => vec![tag(torso, &|frame| frame.tags.torso)],
            Part::Torso => vec![
                tag(head, &|frame| frame.tags.head),
                tag(weapon, &|frame| frame.tags.weapon),
                tag(torso, &|frame| frame.tags.torso),
            ],
            Part::Head => vec![tag(head, &|frame| frame.tags.head)],
        };
        for (node, name) in
            (0..self.scene.nodes.len()).filter_map(|node| Some((node, self.scene.tag_name(node)?)))
        {
            let own = match self.rig.segments[node] {
                Segment::Head => Part::Head,
                segment if segment.is_above_waist() => Part::Torso,
                _ => Part::Legs,
            };
            if own == part && !JOINT_TAGS.contains(&&*name) && tags.iter().all(|tag| tag.0 != name) {
                tags.push(tag(&name, &|frame| tag_of(frame.pose.nodes[node])));
            }
        }
        tags
    }
}
