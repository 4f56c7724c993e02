//! Finds a biped in a skeleton by its shape. Names only tip the scales.
//!
//! Lengths are shares of the figure's height, so the file's unit does not matter.

use std::fmt;

use md3::glam::Vec3;

use super::limb_bones::{last_bone, limb_bones};
use super::skeleton::Skeleton;
use crate::math::{max_by_score, min_max, nearest_axis, square};
use crate::scene::{END, LOWER, LimbBones, LimbKind, Role, Roles, Side, UPPER};

pub const LEG_WORDS: &str = "*leg* thigh*";
pub const ARM_WORDS: &str = "*arm shoulder clavicle";
/// Words for what hangs from a body and is no limb.
const ACCESSORIES: &str = "*hair* *tail* wing* ear ears skirt* cape* cloak* coat* cloth* sleeve* ribbon* bust \
    breast* antenna* horn* scarf* hat";
/// How many of the bones that could start a limb are paired, the likeliest first.
const MAX_CANDIDATES: usize = 32;
/// The cosine of 15 degrees. A figure that faces within this of an axis is taken to face along it.
const NEAR_AN_AXIS: f32 = 0.966;

/// Why a scene holds no biped.
#[derive(Clone, Copy, Debug)]
pub enum NotABiped {
    Exported,
    NoSurface,
    NoSize,
    NoLegs,
    LegsNotSideBySide,
    NoArms,
    ArmsNotSideBySide,
    NotUpright,
    NoEvidence,
}

impl fmt::Display for NotABiped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Exported => "it was exported from one",
            Self::NoSurface => "it has no surface",
            Self::NoSize => "it has no size",
            Self::NoLegs => "it has no pair of legs",
            Self::LegsNotSideBySide => "its legs are not side by side",
            Self::NoArms => "it has no pair of arms above its legs",
            Self::ArmsNotSideBySide => "its arms are not side by side",
            Self::NotUpright => "it does not stand upright on two legs",
            Self::NoEvidence => "no skin, name or clip shows that it has limbs",
        })
    }
}

/// The bones of a biped, and its directions in the scene's space.
#[derive(Clone, Copy)]
pub struct Anatomy {
    /// Left and right are the figure's own, whatever the bones are called.
    pub roles: Roles,
    /// The bone that both legs hang from.
    pub pelvis: usize,
    /// The bone that both arms hang from.
    pub chest: usize,
    pub up: Vec3,
    pub forward: Vec3,
    /// What showed which way the figure faces.
    pub facing_evidence: &'static str,
}

pub struct Search<'a> {
    pub skeleton: &'a Skeleton,
    /// The bones that are known already.
    pub given: &'a Roles,
    /// The signed axis to try as up.
    pub up: Vec3,
    /// The signed axis that the figure faces along, if that is known.
    pub forward: Option<Vec3>,
}

/// Two arms or two legs, before it is known which is the left.
struct Pair {
    limbs: [LimbBones; 2],
    /// The middle of the two hips or shoulders.
    middle: Vec3,
    /// The level direction from the second limb to the first.
    across: Vec3,
}

/// A bone, or two, and how well they would do.
#[derive(Clone, Copy)]
struct Scored<T> {
    item: T,
    score: f32,
}

impl Search<'_> {
    pub fn run(&self) -> Result<Anatomy, NotABiped> {
        let skeleton = self.skeleton;
        let leg_roots =
            self.given.limb_roots(LimbKind::Leg).or_else(|| self.leg_roots()).ok_or(NotABiped::NoLegs)?;
        let legs = self.pair(LimbKind::Leg, leg_roots).ok_or(NotABiped::LegsNotSideBySide)?;
        let arm_roots = self.given.limb_roots(LimbKind::Arm).or_else(|| self.arm_roots(leg_roots, &legs));
        let arm_roots = arm_roots.ok_or(NotABiped::NoArms)?;
        let arms = self.pair(LimbKind::Arm, arm_roots).ok_or(NotABiped::ArmsNotSideBySide)?;

        let rises = |from: Vec3, to: Vec3| (to - from).normalize_or_zero().dot(self.up) > 0.6;
        let [first_leg, second_leg] = leg_roots.map(|root| skeleton.under[root].center());
        if !rises(legs.middle, arms.middle) || !rises(first_leg.lerp(second_leg, 0.5), legs.middle) {
            return Err(NotABiped::NotUpright);
        }

        let (forward, facing_evidence) = self.facing(&legs, &arms);
        let mut roles = Roles::default();
        for (kind, pair) in [(LimbKind::Leg, &legs), (LimbKind::Arm, &arms)] {
            let is_first_on_right = pair.across.dot(self.up.cross(forward)) < 0.0;
            roles.set_limb(kind, Side::Left, pair.limbs[usize::from(is_first_on_right)]);
            roles.set_limb(kind, Side::Right, pair.limbs[usize::from(!is_first_on_right)]);
        }
        let pelvis = skeleton.common_ancestor(leg_roots[0], leg_roots[1]);
        let chest = skeleton.common_ancestor(arm_roots[0], arm_roots[1]);
        roles[Role::Spine] = self.given[Role::Spine].or_else(|| Some(self.spine(pelvis, chest, legs.middle)));
        roles[Role::Head] =
            self.given[Role::Head].or_else(|| self.head(chest, arm_roots, arms.middle, legs.across));
        Ok(Anatomy { roles, pelvis, chest, up: self.up, forward, facing_evidence })
    }

    fn height(&self) -> f32 {
        let body = self.skeleton.body();
        body.top(self.up) - body.bottom(self.up)
    }

    /// The two limbs at or under `roots`, if they lie side by side. A given bone replaces the found one in
    /// whichever of the two it is.
    fn pair(&self, kind: LimbKind, roots: [usize; 2]) -> Option<Pair> {
        let skeleton = self.skeleton;
        let given = Side::BOTH.map(|side| self.given.limb(kind, side));
        let limbs = roots.map(|root| {
            let is_here = |bone: &usize| skeleton.is_under(*bone, root);
            let given_here = |bone: usize| given.iter().filter_map(|limb| limb[bone]).find(is_here);
            limb_bones(skeleton, kind, root, [UPPER, LOWER, END].map(given_here), self.up)
        });
        let uppers = [limbs[0][UPPER]?, limbs[1][UPPER]?];
        let joints = uppers.map(|bone| skeleton.joints[bone]);
        // Both limbs may start at one point, and still hang apart.
        let centers = uppers.map(|bone| skeleton.under[bone].center());
        let gaps = [joints, centers].map(|[first, second]| (first - second).reject_from_normalized(self.up));
        let across = gaps.into_iter().find(|gap| gap.length() > 0.015 * self.height())?;
        Some(Pair { limbs, middle: joints[0].lerp(joints[1], 0.5), across: across.normalize() })
    }

    /// How many times as likely a bone is to start a limb, if it or a child has one of these words in its name.
    fn name_factor(&self, bone: usize, words: &str) -> f32 {
        let is_named = |bone: usize| self.skeleton.words[bone].has(words);
        if self.skeleton.words[bone].has(ACCESSORIES) {
            0.1
        } else if is_named(bone) || self.skeleton.children[bone].iter().any(|&child| is_named(child)) {
            4.0
        } else {
            1.0
        }
    }

    /// Two like branches that hang down to the floor, from one bone if any has such a pair.
    fn leg_roots(&self) -> Option<[usize; 2]> {
        let skeleton = self.skeleton;
        let height = self.height();
        let floor = skeleton.body().bottom(self.up);
        let score = |bone: usize| {
            let region = skeleton.under[bone];
            let nearness_to_floor = (1.0 - (region.bottom(self.up) - floor) / (0.3 * height)).max(0.0);
            let hangs = f32::from(skeleton.joints[bone].dot(self.up) > region.center().dot(self.up));
            nearness_to_floor
                * nearness_to_floor
                * hangs
                * region.area.sqrt()
                * self.name_factor(bone, LEG_WORDS)
        };
        // An ape's arms reach the floor too, but from higher up.
        let lowness = |bone: usize| (1.2 - (skeleton.joints[bone].dot(self.up) - floor) / height).max(0.0);
        let pair_of_children = |&parent: &usize| {
            let children = likeliest(&skeleton.children[parent], |bone| score(bone) * lowness(bone));
            self.best_pair(&children, &children)
        };
        let any_pair = || {
            let bones = likeliest(&skeleton.bones, score);
            self.best_pair(&bones, &bones)
        };
        let siblings = max_by_score(skeleton.bones.iter().filter_map(pair_of_children), |pair| pair.score);
        siblings.or_else(any_pair).map(|pair| pair.item)
    }

    /// The largest and longest like branches on either side of the trunk.
    fn arm_roots(&self, leg_roots: [usize; 2], legs: &Pair) -> Option<[usize; 2]> {
        let skeleton = self.skeleton;
        let height = self.height();
        let top = skeleton.body().top(self.up);
        let is_leg = skeleton.marks(leg_roots.into_iter().flat_map(|root| skeleton.subtree(root)));
        let has_the_crown = |bone: usize| {
            skeleton.own[bone].area > 0.0 && skeleton.own[bone].top(self.up) > top - 0.08 * height
        };
        let score = |bone: usize, side_sign: f32| {
            let region = skeleton.under[bone];
            let joint = skeleton.joints[bone];
            let offset = (region.center() - legs.middle) / height;
            let is_on_this_side = offset.dot(legs.across) * side_sign >= 0.04;
            let is_above_hips = (joint - legs.middle).dot(self.up) > 0.0;
            if is_leg[bone] || !is_on_this_side || !is_above_hips {
                return 0.0;
            }
            // Pigtails and ears grow from the bone that has the crown, and wings lie behind the body.
            let head_factor =
                if skeleton.lineage(bone).skip(1).take(4).any(has_the_crown) { 0.2 } else { 1.0 };
            let depth_factor = 1.0 / (1.0 + square(offset.dot(legs.across.cross(self.up)) / 0.12));
            let size = region.area.sqrt() * joint.distance(region.center());
            size * head_factor * depth_factor * self.name_factor(bone, ARM_WORDS)
        };
        let [first, second] = [1.0, -1.0].map(|sign| likeliest(&skeleton.bones, |bone| score(bone, sign)));
        self.best_pair(&first, &second).map(|pair| pair.item)
    }

    /// A bone from each list, neither under the other, that score well and are alike in size and in height.
    fn best_pair(&self, firsts: &[Scored<usize>], seconds: &[Scored<usize>]) -> Option<Scored<[usize; 2]>> {
        let skeleton = self.skeleton;
        let mut pairs = Vec::new();
        for first in firsts {
            for second in seconds {
                let [a, b] = [first.item, second.item];
                if skeleton.is_under(a, b) || skeleton.is_under(b, a) {
                    continue;
                }
                let [area_a, area_b] = [a, b].map(|bone| skeleton.under[bone].area);
                let step = (skeleton.joints[a] - skeleton.joints[b]).dot(self.up) / self.height();
                let likeness = (area_a.min(area_b) / area_a.max(area_b)).sqrt() / (1.0 + square(step / 0.08));
                pairs.push(Scored { item: [a, b], score: (first.score * second.score).sqrt() * likeness });
            }
        }
        max_by_score(pairs, |pair| pair.score)
    }

    /// The first bone on the way to the chest that is clear of the hip joints.
    fn spine(&self, pelvis: usize, chest: usize, hips: Vec3) -> usize {
        let skeleton = self.skeleton;
        let fork = skeleton.common_ancestor(pelvis, chest);
        let downward = skeleton.lineage(chest).take_while(|&bone| bone != fork);
        let is_clear = |&bone: &usize| (skeleton.joints[bone] - hips).dot(self.up) > 0.025 * self.height();
        downward.filter(is_clear).last().unwrap_or(chest)
    }

    /// The bone above the shoulders that moves most surface, unless that is only a hat or hair on another.
    fn head(&self, chest: usize, arm_roots: [usize; 2], shoulders: Vec3, across: Vec3) -> Option<usize> {
        let skeleton = self.skeleton;
        let arms = arm_roots.into_iter().flat_map(|root| skeleton.subtree(root));
        let is_taken = skeleton.marks(arms.chain(skeleton.lineage(chest)));
        let could_be_head = |&bone: &usize| {
            let offset = skeleton.own[bone].center() - shoulders;
            !is_taken[bone]
                && skeleton.own[bone].area > 0.005 * skeleton.body().area
                && skeleton.under[bone].area > 0.012 * skeleton.body().area
                && !skeleton.words[bone].has(ACCESSORIES)
                && offset.dot(self.up) > 0.0
                && offset.dot(across).abs() < 0.1 * self.height()
        };
        let score = |bone: usize| {
            let name_factor = match &skeleton.words[bone] {
                words if words.has("neck*") => 0.1,
                words if words.has("head") => 4.0,
                _ => 1.0,
            };
            skeleton.own[bone].area * name_factor
        };
        let mut head =
            max_by_score(skeleton.bones.iter().copied().filter(could_be_head), |&bone| score(bone))?;
        while let Some(parent) = skeleton.parent[head]
            && could_be_head(&parent)
            && score(parent) > 0.5 * score(head)
        {
            head = parent;
        }
        Some(head)
    }

    /// Which of the two directions perpendicular to the hips is the front, and the weightiest sign of it.
    fn facing(&self, legs: &Pair, arms: &Pair) -> (Vec3, &'static str) {
        // The figure faces this way if the first leg is the left.
        let exact = legs.across.cross(self.up);
        let ahead = if exact.dot(nearest_axis(exact)) > NEAR_AN_AXIS { nearest_axis(exact) } else { exact };
        if let Some(forward) = self.forward {
            let is_near = ahead.dot(forward).abs() > 0.7;
            return (if is_near { ahead * ahead.dot(forward).signum() } else { forward }, "the recipe");
        }
        if self.given.limb_roots(LimbKind::Leg).is_some() {
            return (ahead, "the listed left and right");
        }
        // Each vote is positive for `ahead`, and negative for its opposite.
        let toes: f32 = legs.limbs.iter().map(|leg| self.toes_vote(leg, ahead)).sum();
        let knees: f32 = legs.limbs.iter().filter_map(|leg| self.knee_vote(leg, ahead)).sum();
        let names = self.names_vote(legs, legs.across) + self.names_vote(arms, legs.across);
        let votes = [
            (0.75 * toes, "the toes"),
            (0.2 * knees, "the knees"),
            (0.15 * names, "the bones named left and right"),
            (0.3 * ahead.z - 0.1 * ahead.y, "glTF's convention"),
        ];
        let total: f32 = votes.iter().map(|(vote, _)| vote).sum();
        let sign = if total < 0.0 { -1.0 } else { 1.0 };
        let weightiest = max_by_score(votes, |(vote, _)| vote * sign);
        (ahead * sign, weightiest.map_or("", |(_, evidence)| evidence))
    }

    /// A sole reaches farther in front of its ankle than behind it.
    fn toes_vote(&self, leg: &LimbBones, ahead: Vec3) -> f32 {
        let skeleton = self.skeleton;
        let foot = last_bone(leg);
        let thickness = 0.04 * self.height();
        let floor = skeleton.under[foot].bottom(self.up);
        let sole = skeleton.points_under(foot).filter(|point| point.dot(self.up) < floor + thickness);
        let [heel, toe] = min_max(sole.map(|point| (point - skeleton.joints[foot]).dot(ahead)));
        ((heel + toe) / thickness).clamp(-1.0, 1.0)
    }

    /// A knee lies in front of the line from its hip to its ankle.
    fn knee_vote(&self, leg: &LimbBones, ahead: Vec3) -> Option<f32> {
        let [hip, knee, ankle] = leg.map(|bone| bone.map(|bone| self.skeleton.joints[bone]));
        let bulge = (knee? - hip?.lerp(ankle?, 0.5)).dot(ahead);
        Some((bulge / (0.02 * self.height())).clamp(-1.0, 1.0))
    }

    /// Positive if the limb that lies towards `left` is named as the left one.
    fn names_vote(&self, pair: &Pair, left: Vec3) -> f32 {
        let [first, second] =
            pair.limbs.map(|limb| limb[UPPER].map_or(0.0, |bone| self.skeleton.words[bone].side()));
        (first - second) * pair.across.dot(left).signum()
    }
}

/// The bones that score best, and above 0, best first.
fn likeliest(bones: &[usize], score: impl Fn(usize) -> f32) -> Vec<Scored<usize>> {
    let mut scored: Vec<_> = bones.iter().map(|&bone| Scored { item: bone, score: score(bone) }).collect();
    scored.retain(|bone| bone.score > 0.0);
    scored.sort_by(|a, b| b.score.total_cmp(&a.score));
    scored.truncate(MAX_CANDIDATES);
    scored
}
