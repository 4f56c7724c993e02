//! Which bones of a chain are the upper, the lower and the end of a limb. Between and around those lie collar
//! bones, twist bones, fingers and toes, so they are chosen by the proportions that they give.

use md3::glam::Vec3;

use super::skeleton::Skeleton;
use crate::math::max_by_score;
use crate::scene::{END, LOWER, LimbBones, LimbKind, UPPER};

/// No limb starts or ends deeper in its chain than this.
const MAX_CHAIN_BONES: usize = 12;

const ARM_WORDS: [&str; 3] = ["upperarm upper arm", "fore* lowerarm lower elbow", "hand wrist fist palm"];
const LEG_WORDS: [&str; 3] = ["thigh upleg upperleg upper up", "shin calf knee lowerleg lower", "foot ankle"];
/// Words for the bones that lie in a limb's chain and are none of its three.
const OTHER_WORDS: &str =
    "clavicle collar* twist roll *finger* thumb index middle ring pinky toe* ball heel end";

/// The bone that carries a limb's hand or foot.
pub fn last_bone(bones: &LimbBones) -> usize {
    bones[END].or(bones[LOWER]).or(bones[UPPER]).unwrap_or_default()
}

/// The limb that starts at or under `root`, and has the bones that are `given`. Its upper bone is always found.
pub fn limb_bones(skeleton: &Skeleton, kind: LimbKind, root: usize, given: LimbBones, up: Vec3) -> LimbBones {
    let fallback = [given[UPPER].or(Some(root)), given[LOWER], given[END]];
    let chain = chain(skeleton, root, last_bone(&fallback));
    let mut choices: Vec<LimbBones> = Vec::new();
    for (at, &upper) in chain.iter().enumerate() {
        choices.push([Some(upper), None, None]);
        for (at, &lower) in chain.iter().enumerate().skip(at + 1) {
            choices.push([Some(upper), Some(lower), None]);
            choices.extend(chain[at + 1..].iter().map(|&end| [Some(upper), Some(lower), Some(end)]));
        }
    }
    choices.retain(|bones| given.iter().zip(bones).all(|(given, bone)| given.is_none() || given == bone));

    let start = skeleton.joints[root];
    let tip =
        max_by_score(skeleton.points_under(root), |point| point.distance_squared(start)).unwrap_or(start);
    let judge = Judge { skeleton, kind, start, tip, up, chain: &chain };
    max_by_score(choices, |bones| -judge.cost(bones)).unwrap_or(fallback)
}

/// The bones from `root` through `via` and on, always by the branch that reaches farthest among the larger ones.
fn chain(skeleton: &Skeleton, root: usize, via: usize) -> Vec<usize> {
    let mut chain: Vec<usize> =
        skeleton.lineage(via).take_while(|&bone| bone != root).chain([root]).collect();
    chain.reverse();
    chain.truncate(MAX_CHAIN_BONES);
    let reach = |bone: &usize| skeleton.under[*bone].center().distance(skeleton.joints[root]);
    while chain.len() < MAX_CHAIN_BONES {
        let children = skeleton.children[chain[chain.len() - 1]].iter().copied();
        let largest = children.clone().map(|child| skeleton.under[child].area).fold(0.0, f32::max);
        let larger = children.filter(|&child| skeleton.under[child].area >= 0.25 * largest);
        let Some(next) = max_by_score(larger, reach) else { break };
        chain.push(next);
    }
    chain
}

/// Weighs each choice of bones from one chain.
struct Judge<'a> {
    skeleton: &'a Skeleton,
    kind: LimbKind,
    /// The first joint of the chain.
    start: Vec3,
    /// The point of the limb's surface that is farthest from its start.
    tip: Vec3,
    up: Vec3,
    chain: &'a [usize],
}

impl Judge<'_> {
    /// How unlike a limb these bones are; about 0 for a human's.
    fn cost(&self, bones: &LimbBones) -> f32 {
        self.proportion_cost(bones)
            + 6.0 * self.detour(bones)
            + 5.0 * self.skipped_share(bones)
            + 0.3 * f32::from(self.ends_in_a_finger(bones))
            - self.name_bonus(bones)
    }

    fn joints(&self, bones: &LimbBones) -> [Option<Vec3>; 3] {
        bones.map(|bone| bone.map(|bone| self.skeleton.joints[bone]))
    }

    /// How far the bones' lengths are from a human's. Each missing bone costs too.
    fn proportion_cost(&self, bones: &LimbBones) -> f32 {
        let departure = |ratio: f32, usual: f32| libm::logf((ratio / usual).max(1e-3)).abs();
        let [first, middle, last] = self.joints(bones);
        let first = first.unwrap_or(self.start);
        let Some(middle) = middle else { return 2.2 };
        let upper = first.distance(middle);
        let Some(last) = last else { return 0.9 + departure(upper / middle.distance(self.tip), 0.7) };
        let lower = middle.distance(last);
        let end_share = last.distance(self.tip) / (upper + lower);
        match self.kind {
            LimbKind::Arm => 1.2 * departure(upper / lower, 1.05) + 0.5 * departure(end_share, 0.36),
            LimbKind::Leg => {
                // An ankle is under the hip, and a toe is not.
                let aside = (last - first).reject_from_normalized(self.up).length() / (upper + lower);
                1.2 * departure(upper / lower, 1.05) + 0.5 * departure(end_share, 0.28) + 1.5 * aside
            }
        }
    }

    /// The share of the chain's length that lies before the upper bone, beyond a collar bone's or a pelvis's.
    fn skipped_share(&self, bones: &LimbBones) -> f32 {
        let first = self.joints(bones)[UPPER].unwrap_or(self.start);
        let usual = if self.kind == LimbKind::Arm { 0.22 } else { 0.12 };
        (first.distance(self.start) / self.start.distance(self.tip) - usual).max(0.0)
    }

    /// Whether a bone before the end branches as a hand does.
    fn ends_in_a_finger(&self, bones: &LimbBones) -> bool {
        let Some(end) = bones[END].filter(|_| self.kind == LimbKind::Arm) else { return false };
        let mut before_end = self.chain.iter().take_while(|&&bone| bone != end).skip(2);
        before_end.any(|&bone| self.skeleton.children[bone].len() >= 4)
    }

    /// How much longer the chain is than the straight bones that stand for it. A twist bone lies in line, and
    /// a joint that was passed over does not.
    fn detour(&self, bones: &LimbBones) -> f32 {
        let distance = |from: usize, to: usize| self.skeleton.joints[from].distance(self.skeleton.joints[to]);
        let place = |bone: usize| self.chain.iter().position(|&other| other == bone);
        let excess = |from: usize, to: usize| {
            let path = self.chain.get(place(from)?..=place(to)?)?;
            let length: f32 = path.windows(2).map(|step| distance(step[0], step[1])).sum();
            Some((length / distance(from, to).max(f32::MIN_POSITIVE) - 1.0).clamp(0.0, 1.0))
        };
        bones.windows(2).filter_map(|pair| excess(pair[0]?, pair[1]?)).sum()
    }

    fn name_bonus(&self, bones: &LimbBones) -> f32 {
        let wanted = if self.kind == LimbKind::Arm { ARM_WORDS } else { LEG_WORDS };
        let bonus = |(bone, wanted): (&Option<usize>, &str)| match bone.map(|bone| &self.skeleton.words[bone])
        {
            Some(words) if words.has(OTHER_WORDS) => -0.6,
            Some(words) if words.has(wanted) => 0.4,
            _ => 0.0,
        };
        bones.iter().zip(wanted).map(bonus).sum()
    }
}
