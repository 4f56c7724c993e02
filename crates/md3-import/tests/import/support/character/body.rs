//! The bones, and the tubes that are skinned to them.

use std::f32::consts::TAU;

use md3::glam::{Quat, Vec3, vec3};

use super::{Bone, Character, Names, Style};

impl Character {
    pub fn new(style: Style) -> Self {
        let mut character = Self {
            style,
            bones: Vec::new(),
            positions: Vec::new(),
            normals: Vec::new(),
            weights: Vec::new(),
            triangles: Vec::new(),
        };
        let (leg, head, wide) = if character.style.is_cartoon { (0.36, 0.36, 1.7) } else { (0.9, 0.1, 1.0) };
        let at = |x: f32, y: f32, above_hips: f32| vec3(x, y, leg + above_hips);
        let trunk = [
            ("Hips", 0.06),
            ("Spine", 0.16),
            ("Spine1", 0.28),
            ("Spine2", 0.4),
            ("Neck", 0.58),
            ("Head", 0.66),
        ];
        let trunk = character.chain(None, &trunk.map(|(name, z)| (name.into(), at(0.0, 0.0, z))));
        let radii = [0.14 * wide, 0.125 * wide, 0.135 * wide, 0.15 * wide, 0.05, 0.07];
        character.tube(&trunk, &radii, at(0.0, 0.0, 0.66 + 2.2 * head), head);
        for (side, sign) in [("Left", 1.0), ("Right", -1.0)] {
            let named = |joints: &[(&str, Vec3)]| -> Vec<_> {
                joints.iter().map(|(name, joint)| (format!("{side}{name}"), *joint)).collect()
            };
            let y = sign * 0.09 * wide;
            let joints = [
                ("UpLeg", at(0.0, y, 0.0)),
                ("Leg", vec3(0.0, y, 0.04 + leg / 2.0)),
                ("Foot", vec3(0.0, y, 0.09)),
                ("ToeBase", vec3(0.12, y, 0.035)),
            ];
            let bones = character.limb(trunk[0], named(&joints));
            character.tube(&bones, &[0.075, 0.055, 0.04, 0.03], vec3(0.2, y, 0.03), 0.03);

            if character.style.names == Names::Rigify {
                let pelvis = character.chain(Some(trunk[0]), &named(&[("Pelvis", at(0.0, 0.0, -0.02))]));
                character.tube(&pelvis, &[0.06], at(0.03, 1.2 * y, 0.1), 0.05);
            }

            let shoulder = at(0.0, sign * 0.17 * wide, 0.52);
            let droop = character.style.droop.to_radians();
            let out = |length: f32, ahead: f32| {
                shoulder + vec3(ahead, sign * droop.cos() * length, -droop.sin() * length)
            };
            let collar = character.chain(Some(trunk[3]), &named(&[("Shoulder", at(0.0, sign * 0.05, 0.52))]));
            character.tube(&collar, &[0.04], shoulder, 0.04);
            let bones = character.limb(
                collar[0],
                named(&[("Arm", out(0.0, 0.0)), ("ForeArm", out(0.28, 0.0)), ("Hand", out(0.54, 0.0))]),
            );
            character.tube(&bones, &[0.05, 0.04, 0.03], out(0.63, 0.0), 0.035);
            for (finger, start, ahead) in [
                ("Thumb", 0.57, 0.05),
                ("Index", 0.63, 0.025),
                ("Middle", 0.635, 0.0),
                ("Ring", 0.63, -0.025),
            ] {
                let joints = [1, 2].map(|bone| {
                    (format!("{side}Hand{finger}{bone}"), out(start + 0.04 * (bone - 1) as f32, ahead))
                });
                let bones = character.chain(bones.last().copied(), &joints);
                character.tube(&bones, &[0.01, 0.01], out(start + 0.085, ahead), 0.008);
            }
            if character.style.has_trimmings {
                let wing = character.chain(
                    Some(trunk[3]),
                    &named(&[("A1", at(-0.15, sign * 0.08, 0.48)), ("A2", at(-0.4, sign * 0.35, 0.6))]),
                );
                character.tube(&wing, &[0.04, 0.06], at(-0.6, sign * 0.7, 0.5), 0.03);
                let pigtail = character.chain(
                    Some(trunk[5]),
                    &named(&[("B1", at(-0.03, sign * 0.12, 0.8)), ("B2", at(-0.08, sign * 0.3, 0.5))]),
                );
                character.tube(&pigtail, &[0.05, 0.07], at(-0.1, sign * 0.35, 0.05), 0.03);
            }
        }
        character
    }

    fn chain(&mut self, mut parent: Option<usize>, joints: &[(String, Vec3)]) -> Vec<usize> {
        let add = |(name, joint): &(String, Vec3)| {
            self.bones.push(Bone { name: name.clone(), parent, joint: *joint });
            *parent.insert(self.bones.len() - 1)
        };
        joints.iter().map(add).collect()
    }

    fn limb(&mut self, parent: usize, mut joints: Vec<(String, Vec3)>) -> Vec<usize> {
        for at in [1, 0].into_iter().filter(|_| self.style.names == Names::Rigify) {
            joints
                .insert(at + 1, (format!("{}.001", joints[at].0), joints[at].1.lerp(joints[at + 1].1, 0.5)));
        }
        self.chain(Some(parent), &joints)
    }

    /// One closed skin over a chain of bones. A twist bone takes the radius of the bone before it.
    fn tube(&mut self, bones: &[usize], radii: &[f32], tip: Vec3, tip_radius: f32) {
        let mut radii = radii.iter().copied();
        let mut path: Vec<(Vec3, f32)> = Vec::new();
        for bone in bones.iter().map(|&bone| &self.bones[bone]) {
            let radius =
                if bone.name.ends_with(".001") { path[path.len() - 1].1 } else { radii.next().unwrap() };
            path.push((bone.joint, radius));
        }
        path.push((tip, tip_radius));
        let first = self.positions.len() as u16;
        let sides = self.style.sides;
        let steps = (self.style.sides / 3).max(3);
        let mut rings = 0;
        for (at, &bone) in bones.iter().enumerate() {
            let (from, start) = path[at];
            let (to, end) = path[at + 1];
            let axis = (to - from).normalize();
            let u = if axis.y.abs() > 0.3 {
                Vec3::X.reject_from(axis).normalize()
            } else {
                Vec3::Y.cross(axis).normalize()
            };
            for step in 0..steps + usize::from(at + 1 == bones.len()) {
                // No ring is at a joint, so that a cut has edges to split.
                let along = ((step as f32 + 0.3) / steps as f32).min(1.0);
                let own = if at == 0 { 1.0 } else { (0.5 + 1.5 * along).min(1.0) };
                let radius =
                    start + (end - start) * if end > 1.4 * start { (3.0 * along).min(1.0) } else { along };
                for side in 0..sides {
                    let normal = Quat::from_axis_angle(axis, TAU * side as f32 / sides as f32) * u;
                    self.vertex(
                        from.lerp(to, along) + normal * radius,
                        normal,
                        [(bone, own), (bones[at.max(1) - 1], 1.0 - own)],
                    );
                }
                rings += 1;
            }
        }
        let sides = sides as u16;
        let last = bones[bones.len() - 1];
        let ends = [(path[0].0, path[1].0, bones[0]), (tip, path[path.len() - 2].0, last)].map(
            |(end, inner, bone)| self.vertex(end, (end - inner).normalize(), [(bone, 1.0), (bone, 0.0)]),
        );
        let at = |ring: u16, side: u16| first + ring * sides + side % sides;
        for side in 0..sides {
            self.triangles.extend([
                [ends[0], at(0, side + 1), at(0, side)],
                [ends[1], at(rings - 1, side), at(rings - 1, side + 1)],
            ]);
            for ring in 0..rings - 1 {
                let [a, b, c, d] =
                    [at(ring, side), at(ring, side + 1), at(ring + 1, side + 1), at(ring + 1, side)];
                self.triangles.extend([[a, b, c], [a, c, d]]);
            }
        }
    }

    fn vertex(&mut self, position: Vec3, normal: Vec3, weights: [(usize, f32); 2]) -> u16 {
        self.positions.push(position);
        self.normals.push(normal);
        self.weights.push(weights);
        (self.positions.len() - 1).try_into().unwrap()
    }
}
