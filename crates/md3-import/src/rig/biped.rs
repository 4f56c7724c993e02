//! A biped, measured in character space.

use md3::glam::{Affine3A, Vec3};

use super::bind_pose::bind_pose;
use super::evidence::has_real_limbs;
use super::limb::Limb;
use super::search::{Anatomy, NotABiped, Search};
use super::segments::{Division, Segment, divide};
use super::skeleton::Skeleton;
use crate::math::{Quat, greatest, inverse, least, rotation_of, tag_transform, to_quake_axes};
use crate::scene::{END, LimbKind, Pose, Role, Roles, Scene, Side, TAG_WEAPON, Triangle};

/// A Quake 3 player's height.
pub const HEIGHT: f32 = 56.0;

/// glTF's own up comes first. The others are for files whose exporter forgot to turn them.
const UPS: [Vec3; 6] = [Vec3::Y, Vec3::Z, Vec3::NEG_Z, Vec3::X, Vec3::NEG_X, Vec3::NEG_Y];

/// Words for an empty bone that is meant to hold a weapon.
const SOCKET_WORDS: &str = "*slot *socket weapon* grip attach*";
/// A `tag_weapon` whose axes are farther than this from the hand's was not aimed by its artist.
const MAX_AIM_DEGREES: f32 = 60.0;

/// What the recipe or the file has settled already.
#[derive(Clone, Copy, Default)]
pub struct Hints {
    pub roles: Roles,
    pub up: Option<Vec3>,
    pub forward: Option<Vec3>,
    /// Whether the figure is known to be a biped, so that its shape is evidence enough.
    pub is_biped: bool,
}

pub struct Rig {
    pub roles: Roles,
    pub pelvis: usize,
    pub spine: usize,
    pub chest: usize,
    /// Which way is up, in the scene's space.
    pub up: Vec3,
    /// Which way the figure faces, in the scene's space.
    pub forward: Vec3,
    /// What showed which way the figure faces.
    pub facing_evidence: &'static str,
    /// The transform from the scene's space to character space.
    pub space: Affine3A,
    pub rest: Pose,
    rest_inverses: Vec<Affine3A>,
    /// The part of the body that each node belongs to.
    pub segments: Vec<Segment>,
    /// For each node, whether it only hangs from the trunk or the head, as a cape, a tail or hair does.
    pub is_accessory: Vec<bool>,
    arms: [Limb; 2],
    legs: [Limb; 2],
    /// How far the trunk reaches forward of the hips.
    pub trunk_depth: f32,
    /// How far the trunk reaches to either side.
    pub trunk_half_width: f32,
    /// The node that the artist made for a weapon: `tag_weapon`, or an empty bone in the right hand.
    pub socket: Option<usize>,
    /// Whether the socket's axes are a gun's, and not just those that it was made with.
    pub is_socket_aimed: bool,
}

impl Rig {
    /// Finds the biped that `triangles` are the surface of. It tries the bind pose, then the nodes' own, and in each
    /// every way up. The error is that of the first try, unless another lacked only evidence.
    pub fn find(scene: &Scene, triangles: &[Triangle], hints: &Hints) -> Result<Self, NotABiped> {
        let rest = Pose::rest(scene, Affine3A::IDENTITY);
        let mut first_fault = None;
        for pose in bind_pose(scene, &rest).into_iter().chain([rest]) {
            let Some(skeleton) = Skeleton::new(scene, &pose, triangles, &hints.roles) else { continue };
            for up in hints.up.map_or(UPS.to_vec(), |up| vec![up]) {
                let forward = hints.forward.filter(|forward| forward.dot(up) == 0.0);
                let search = Search { skeleton: &skeleton, given: &hints.roles, up, forward };
                let is_believed =
                    |anatomy: &Anatomy| hints.is_biped || has_real_limbs(scene, &skeleton, anatomy);
                match search.run() {
                    Ok(anatomy) if !is_believed(&anatomy) => first_fault = Some(NotABiped::NoEvidence),
                    Ok(anatomy) => {
                        let space = character_space(&skeleton, &anatomy);
                        let rig =
                            space.and_then(|space| Self::measure(scene, triangles, pose, space, &anatomy));
                        return rig.ok_or(NotABiped::NoSize);
                    }
                    Err(fault) => first_fault = first_fault.or(Some(fault)),
                }
            }
        }
        Err(first_fault.unwrap_or(NotABiped::NoSurface))
    }

    /// `rest` is the pose that `anatomy` was found in, and `space` takes that to character space.
    fn measure(
        scene: &Scene,
        triangles: &[Triangle],
        mut rest: Pose,
        space: Affine3A,
        anatomy: &Anatomy,
    ) -> Option<Self> {
        let Anatomy { roles, pelvis, chest, up, forward, facing_evidence } = *anatomy;
        rest.transform(space);
        if !rest.nodes.iter().all(Affine3A::is_finite) {
            return None;
        }
        let skeleton = Skeleton::new(scene, &rest, triangles, &roles)?;
        let limbs = |kind| Side::BOTH.map(|side| Limb::new(&skeleton, kind, side, roles.limb(kind, side)));
        let arms = limbs(LimbKind::Arm);
        let legs = limbs(LimbKind::Leg);
        let all_limbs: Vec<&Limb> = arms.iter().chain(&legs).collect();
        let Division { segments, is_accessory } = divide(scene, &skeleton, anatomy, &all_limbs);
        let trunk = || skeleton.lineage(chest).chain([pelvis]).flat_map(|bone| &skeleton.points[bone]);
        // A node that is scaled to nothing has no inverse.
        let inverse_or_identity =
            |node: &Affine3A| Some(inverse(*node)).filter(Affine3A::is_finite).unwrap_or_default();
        let mut rig = Self {
            roles,
            pelvis,
            spine: roles[Role::Spine]?,
            chest,
            up,
            forward,
            facing_evidence,
            space,
            rest_inverses: rest.nodes.iter().map(inverse_or_identity).collect(),
            rest,
            segments,
            is_accessory,
            arms,
            legs,
            trunk_depth: greatest(trunk().map(|point| point.x)).max(0.0),
            trunk_half_width: greatest(trunk().map(|point| point.y.abs())).max(0.0),
            socket: None,
            is_socket_aimed: false,
        };
        rig.find_socket(scene, &skeleton);
        Some(rig)
    }

    /// Finds the weapon's socket. If that is in the right hand, the hand grips there.
    fn find_socket(&mut self, scene: &Scene, skeleton: &Skeleton) {
        let hand = &mut self.arms[Side::Right as usize];
        let is_in_hand = |node: usize| {
            matches!(self.segments[node], Segment::Limb(LimbKind::Arm, Side::Right, _))
                && self.rest.origin(node).distance(hand.grip) < 0.4 * hand.length()
        };
        let is_socket = |&node: &usize| {
            skeleton.words[node].has(SOCKET_WORDS) && scene.nodes[node].is_joint && is_in_hand(node)
        };
        let tag = scene.tag(TAG_WEAPON);
        self.socket = tag.or_else(|| (0..scene.nodes.len()).find(is_socket));
        let Some(socket) = self.socket.filter(|&socket| is_in_hand(socket)) else { return };
        hand.grip = self.rest.origin(socket);
        let axes = rotation_of(tag_transform(self.rest.nodes[socket]));
        if tag.is_some() && axes.angle_between(hand.grip_axes) < MAX_AIM_DEGREES.to_radians() {
            self.is_socket_aimed = true;
            hand.grip_axes = axes;
        }
    }

    pub fn head(&self) -> Option<usize> {
        self.roles[Role::Head]
    }

    pub fn arm(&self, side: Side) -> &Limb {
        &self.arms[side as usize]
    }

    pub fn leg(&self, side: Side) -> &Limb {
        &self.legs[side as usize]
    }

    /// The transform from where a node is at rest to where it is in a pose.
    pub fn transform_from_rest(&self, pose: &Pose, node: usize) -> Affine3A {
        pose.nodes[node] * self.rest_inverses[node]
    }

    /// How far a node has rotated from rest. The bone's own axes cancel out.
    pub fn rotation_from_rest(&self, pose: &Pose, node: usize) -> Quat {
        rotation_of(self.transform_from_rest(pose, node))
    }

    /// The middle of the hip joints.
    pub fn hips(&self, pose: &Pose) -> Vec3 {
        let [left, right] = self.legs.each_ref().map(|leg| pose.origin(leg.root()));
        left.lerp(right, 0.5)
    }

    /// The middle of the shoulder joints.
    pub fn shoulders(&self, pose: &Pose) -> Vec3 {
        let [left, right] = self.arms.each_ref().map(|arm| pose.origin(arm.root()));
        left.lerp(right, 0.5)
    }

    pub fn wrist(&self, pose: &Pose, side: Side) -> Vec3 {
        self.end_joint(pose, self.arm(side))
    }

    pub fn ankle(&self, pose: &Pose, side: Side) -> Vec3 {
        self.end_joint(pose, self.leg(side))
    }

    fn end_joint(&self, pose: &Pose, limb: &Limb) -> Vec3 {
        self.transform_from_rest(pose, limb.last()).transform_point3(limb.joints[END])
    }
}

/// The transform from the space of `skeleton` to character space. `None` if the figure has no height.
fn character_space(skeleton: &Skeleton, anatomy: &Anatomy) -> Option<Affine3A> {
    let Anatomy { roles, up, forward, .. } = *anatomy;
    let thighs = roles.limb_roots(LimbKind::Leg)?;
    let floor = least(thighs.map(|thigh| skeleton.under[thigh].bottom(up)));
    let hips = skeleton.joints[thighs[0]].lerp(skeleton.joints[thighs[1]], 0.5);
    let scale = HEIGHT / (skeleton.body().top(up) - floor);
    let to_origin = Affine3A::from_translation(up * (hips.dot(up) - floor) - hips);
    scale.is_normal().then(|| Affine3A::from_mat3(to_quake_axes(forward, up) * scale) * to_origin)
}
