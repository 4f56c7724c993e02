//! Finds a biped in a skeleton by its shape. Names only tip the scales.

use md3::glam::Vec3;

use super::limb_bones::limb_bones;
use super::skeleton::Skeleton;
use super::{LimbKind, Role, Roles, Side};
use crate::math::{best, nearest_axis};

/// Words for what hangs from a body and is no limb.
const TRIMMINGS: &str = "*hair* *tail* wing* ear ears skirt* cape* cloak* coat* cloth* sleeve* ribbon* bust breast* \
    antenna* horn* scarf* hat";
/// Of many bones that could start a limb, only this many of the likeliest are paired.
const MOST_CANDIDATES: usize = 32;

pub struct Biped {
    /// Left and right are the figure's own, whatever the bones are called.
    pub roles: Roles,
    pub pelvis: usize,
    pub chest: usize,
    pub up: Vec3,
    pub forward: Vec3,
    /// What showed which way it faces.
    pub evidence: &'static str,
}

pub struct Search<'a> {
    pub skeleton: &'a Skeleton,
    pub given: &'a Roles,
    /// A signed axis.
    pub up: Vec3,
    pub forward: Option<Vec3>,
}

type Pair = [[Option<usize>; 3]; 2];

impl Search<'_> {
    /// The error says what was lacking.
    pub fn run(&self) -> Result<Biped, &'static str> {
        let skeleton = self.skeleton;
        let leg_roots =
            self.given_roots(LimbKind::Leg).or_else(|| self.legs()).ok_or("it has no pair of legs")?;
        let legs = self.pair(LimbKind::Leg, leg_roots);
        let (hips, across) = self.girdle(&legs).ok_or("its legs are not side by side")?;
        let arm_roots = self.given_roots(LimbKind::Arm).or_else(|| self.arms(leg_roots, hips, across));
        let arm_roots = arm_roots.ok_or("it has no pair of arms above its legs")?;
        let arms = self.pair(LimbKind::Arm, arm_roots);
        let (shoulders, _) = self.girdle(&arms).ok_or("its arms are not side by side")?;
        let rises = |from: Vec3, to: Vec3| (to - from).normalize_or_zero().dot(self.up) > 0.6;
        let feet = leg_roots.map(|root| skeleton.under[root].center());
        if !rises(hips, shoulders) || !rises(feet[0].lerp(feet[1], 0.5), hips) {
            return Err("it does not stand upright on two legs");
        }

        let (forward, evidence) = self.facing(&legs, &arms, across);
        let mut roles = Roles::default();
        for (kind, mut pair) in [(LimbKind::Leg, legs), (LimbKind::Arm, arms)] {
            if self.girdle(&pair).is_some_and(|(_, across)| across.dot(self.up.cross(forward)) < 0.0) {
                pair.reverse();
            }
            Side::BOTH.into_iter().zip(pair).for_each(|(side, bones)| roles.set_limb(kind, side, bones));
        }
        let pelvis = skeleton.common_ancestor(leg_roots[0], leg_roots[1]);
        let chest = skeleton.common_ancestor(arm_roots[0], arm_roots[1]);
        roles[Role::Spine] = self.given[Role::Spine].or_else(|| Some(self.spine(pelvis, chest, hips)));
        roles[Role::Head] = self.given[Role::Head].or_else(|| self.head(chest, arm_roots, shoulders, across));
        Ok(Biped { roles, pelvis, chest, up: self.up, forward, evidence })
    }

    fn height(&self) -> f32 {
        let [floor, top] = self.skeleton.whole().span(self.up);
        top - floor
    }

    fn given_roots(&self, kind: LimbKind) -> Option<[usize; 2]> {
        let [left, right] = Side::BOTH.map(|side| self.given[Role::Limb(kind, side, 0)]);
        Some([left?, right?])
    }

    /// The bones of two limbs. A given bone replaces the found one in whichever of the two it is.
    fn pair(&self, kind: LimbKind, roots: [usize; 2]) -> Pair {
        let given = Side::BOTH.map(|side| self.given.limb(kind, side));
        roots.map(|root| {
            let is_here = |bone: &usize| self.skeleton.is_under(*bone, root);
            let given = [0, 1, 2].map(|at| given.iter().filter_map(|limb| limb[at]).find(is_here));
            limb_bones(self.skeleton, kind, root, given, self.up)
        })
    }

    /// The middle of two limbs' first joints, and the level direction from the second to the first.
    fn girdle(&self, pair: &Pair) -> Option<(Vec3, Vec3)> {
        let roots = [pair[0][0]?, pair[1][0]?];
        let [joints, centers] = [
            roots.map(|root| self.skeleton.joints[root]),
            roots.map(|root| self.skeleton.under[root].center()),
        ];
        let apart = [joints, centers].map(|[a, b]| (a - b).reject_from_normalized(self.up));
        let across = apart.into_iter().find(|apart| apart.length() > 0.015 * self.height())?;
        Some((joints[0].lerp(joints[1], 0.5), across.normalize()))
    }

    fn hint(&self, bone: usize, words: &str) -> f32 {
        let named = |bone: usize| self.skeleton.words[bone].has(words);
        if self.skeleton.words[bone].has(TRIMMINGS) {
            0.1
        } else if named(bone) || self.skeleton.children[bone].iter().any(|&child| named(child)) {
            4.0
        } else {
            1.0
        }
    }

    /// Two like branches that hang down to the floor, from one bone if any has such a pair.
    fn legs(&self) -> Option<[usize; 2]> {
        let (skeleton, height) = (self.skeleton, self.height());
        let floor = skeleton.whole().span(self.up)[0];
        let score = |bone: usize| {
            let (flesh, joint) = (skeleton.under[bone], skeleton.joints[bone].dot(self.up));
            let reach = (1.0 - (flesh.span(self.up)[0] - floor) / (0.3 * height)).max(0.0);
            let hangs = f32::from(joint > flesh.center().dot(self.up));
            reach * reach * hangs * flesh.area.sqrt() * self.hint(bone, "*leg* thigh*")
        };
        // An ape's arms reach the floor too, but from higher up.
        let lowness = |bone: usize| (1.2 - (skeleton.joints[bone].dot(self.up) - floor) / height).max(0.0);
        let pair = |branches: Vec<_>| self.best_pair(&branches, &branches);
        let siblings = |&parent: &usize| {
            likeliest(skeleton.children[parent].iter().copied(), |bone| score(bone) * lowness(bone))
        };
        let any = || pair(likeliest(skeleton.bones.iter().copied(), score));
        best(skeleton.bones.iter().map(siblings).filter_map(pair), |pair| pair.1)
            .or_else(any)
            .map(|pair| pair.0)
    }

    /// The largest and longest like branches on either side of the trunk.
    fn arms(&self, legs: [usize; 2], hips: Vec3, across: Vec3) -> Option<[usize; 2]> {
        let (skeleton, height) = (self.skeleton, self.height());
        let top = skeleton.whole().span(self.up)[1];
        let mut is_leg = vec![false; skeleton.parent.len()];
        legs.iter().flat_map(|&leg| skeleton.subtree(leg)).for_each(|bone| is_leg[bone] = true);
        let score = |bone: usize, sign: f32| {
            let (flesh, joint) = (skeleton.under[bone], skeleton.joints[bone]);
            let offset = (flesh.center() - hips) / height;
            if is_leg[bone] || offset.dot(across) * sign < 0.04 || (joint - hips).dot(self.up) <= 0.0 {
                return 0.0;
            }
            // Pigtails and ears grow from the bone that has the crown, and wings lie behind the body.
            let crowned = |bone: usize| {
                skeleton.own[bone].area > 0.0 && skeleton.own[bone].span(self.up)[1] > top - 0.08 * height
            };
            let on_head = if skeleton.lineage(bone).skip(1).take(4).any(crowned) { 0.2 } else { 1.0 };
            let in_plane = 1.0 / (1.0 + (offset.dot(across.cross(self.up)) / 0.12).powi(2));
            flesh.area.sqrt()
                * joint.distance(flesh.center())
                * on_head
                * in_plane
                * self.hint(bone, "*arm shoulder clavicle")
        };
        let [first, second] =
            [1.0, -1.0].map(|sign| likeliest(skeleton.bones.iter().copied(), |bone| score(bone, sign)));
        self.best_pair(&first, &second).map(|pair| pair.0)
    }

    fn best_pair(&self, first: &[(usize, f32)], second: &[(usize, f32)]) -> Option<([usize; 2], f32)> {
        let skeleton = self.skeleton;
        let pairs = first.iter().flat_map(|&a| second.iter().map(move |&b| (a, b)));
        let apart = pairs.filter(|&((a, _), (b, _))| !skeleton.is_under(a, b) && !skeleton.is_under(b, a));
        let scored = apart.map(|((a, score_a), (b, score_b))| {
            let [area_a, area_b] = [a, b].map(|bone| skeleton.under[bone].area);
            let step = (skeleton.joints[a] - skeleton.joints[b]).dot(self.up) / self.height();
            let likeness = (area_a.min(area_b) / area_a.max(area_b)).sqrt() / (1.0 + (step / 0.08).powi(2));
            ([a, b], (score_a * score_b).sqrt() * likeness)
        });
        best(scored, |pair| pair.1)
    }

    /// The first bone on the way to the chest that is clear of the hip joints.
    fn spine(&self, pelvis: usize, chest: usize, hips: Vec3) -> usize {
        let skeleton = self.skeleton;
        let fork = skeleton.common_ancestor(pelvis, chest);
        let mut path: Vec<_> = skeleton.lineage(chest).take_while(|&bone| bone != fork).collect();
        path.reverse();
        let is_clear = |&bone: &usize| (skeleton.joints[bone] - hips).dot(self.up) > 0.025 * self.height();
        path.into_iter().find(is_clear).unwrap_or(chest)
    }

    /// The bone above the shoulders with most flesh, unless that is only a hat or hair on another.
    fn head(&self, chest: usize, arms: [usize; 2], shoulders: Vec3, across: Vec3) -> Option<usize> {
        let skeleton = self.skeleton;
        let mut is_taken = vec![false; skeleton.parent.len()];
        let taken = arms.iter().flat_map(|&arm| skeleton.subtree(arm)).chain(skeleton.lineage(chest));
        taken.for_each(|bone| is_taken[bone] = true);
        let could_be = |&bone: &usize| {
            let offset = skeleton.own[bone].center() - shoulders;
            !is_taken[bone]
                && skeleton.own[bone].area > 0.005 * skeleton.whole().area
                && skeleton.under[bone].area > 0.012 * skeleton.whole().area
                && !skeleton.words[bone].has(TRIMMINGS)
                && offset.dot(self.up) > 0.0
                && offset.dot(across).abs() < 0.1 * self.height()
        };
        let size = |bone: usize| {
            let words = &skeleton.words[bone];
            skeleton.own[bone].area
                * if words.has("neck*") {
                    0.1
                } else if words.has("head") {
                    4.0
                } else {
                    1.0
                }
        };
        let mut head = best(skeleton.bones.iter().copied().filter(could_be), |&bone| size(bone))?;
        while let Some(parent) =
            skeleton.parent[head].filter(|parent| could_be(parent) && size(*parent) > 0.5 * size(head))
        {
            head = parent;
        }
        Some(head)
    }

    /// Which of the two directions square to the hips is the front, and the weightiest sign of it.
    fn facing(&self, legs: &Pair, arms: &Pair, across: Vec3) -> (Vec3, &'static str) {
        let (skeleton, height) = (self.skeleton, self.height());
        // It faces this way if the first leg is the left.
        let exact = across.cross(self.up);
        let ahead = if exact.dot(nearest_axis(exact)) > 0.966 { nearest_axis(exact) } else { exact };
        if let Some(forward) = self.forward {
            let is_near = ahead.dot(forward).abs() > 0.7;
            return (if is_near { ahead * ahead.dot(forward).signum() } else { forward }, "the recipe");
        }
        if self.given_roots(LimbKind::Leg).is_some() {
            return (ahead, "the listed left and right");
        }
        let toes = |leg: &[Option<usize>; 3]| {
            let last = leg.iter().flatten().next_back().copied().unwrap_or_default();
            let floor = skeleton.under[last].span(self.up)[0];
            let sole = skeleton.points_under(last).filter(|point| point.dot(self.up) < floor + 0.04 * height);
            let [heel, toe] =
                crate::math::range(sole.map(|point| (point - skeleton.joints[last]).dot(ahead)));
            ((heel + toe) / (0.04 * height)).clamp(-1.0, 1.0)
        };
        let knee = |leg: &[Option<usize>; 3]| {
            let [hip, knee, ankle] = leg.map(|bone| bone.map(|bone| skeleton.joints[bone]));
            Some(((knee? - hip?.lerp(ankle?, 0.5)).dot(ahead) / (0.02 * height)).clamp(-1.0, 1.0))
        };
        let names = |pair: &Pair| {
            let side = |limb: &[Option<usize>; 3]| limb[0].map_or(0.0, |bone| skeleton.words[bone].side());
            (side(&pair[0]) - side(&pair[1]))
                * self.girdle(pair).map_or(0.0, |girdle| girdle.1.dot(across).signum())
        };
        let votes = [
            (0.75 * legs.iter().map(toes).sum::<f32>(), "the toes"),
            (0.2 * legs.iter().filter_map(knee).sum::<f32>(), "the knees"),
            (0.15 * (names(legs) + names(arms)), "the bones named left and right"),
            (0.3 * ahead.z - 0.1 * ahead.y, "glTF's convention"),
        ];
        let sign = if votes.iter().map(|vote| vote.0).sum::<f32>() < 0.0 { -1.0 } else { 1.0 };
        (ahead * sign, best(votes, |vote| vote.0 * sign).map_or("", |vote| vote.1))
    }
}

fn likeliest(bones: impl Iterator<Item = usize>, score: impl Fn(usize) -> f32) -> Vec<(usize, f32)> {
    let mut scored: Vec<_> = bones.map(|bone| (bone, score(bone))).filter(|scored| scored.1 > 0.0).collect();
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    scored.truncate(MOST_CANDIDATES);
    scored
}
