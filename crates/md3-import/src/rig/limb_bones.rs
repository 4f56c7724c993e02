//! Which bones of a chain are the upper, the lower and the end of a limb. Between and around those lie collar
//! bones, twist bones, fingers and toes, so they are chosen by the proportions that they give.

use md3::glam::Vec3;

use super::LimbKind;
use super::skeleton::Skeleton;
use crate::math::best;

/// No limb starts or ends deeper in its chain than this.
const LONGEST_CHAIN: usize = 12;

/// The limb that starts at or under `root`. The first bone is always found.
pub fn limb_bones(
    skeleton: &Skeleton,
    kind: LimbKind,
    root: usize,
    given: [Option<usize>; 3],
    up: Vec3,
) -> [Option<usize>; 3] {
    let start = skeleton.joints[root];
    let tip = best(skeleton.points_under(root), |point| point.distance_squared(start)).unwrap_or(start);
    let chain = chain(skeleton, root, given.into_iter().flatten().next_back().unwrap_or(root));
    let mut choices = Vec::new();
    for (at, &upper) in chain.iter().enumerate() {
        choices.push([Some(upper), None, None]);
        for (at, &lower) in chain.iter().enumerate().skip(at + 1) {
            choices.push([Some(upper), Some(lower), None]);
            choices.extend(chain[at + 1..].iter().map(|&end| [Some(upper), Some(lower), Some(end)]));
        }
    }
    choices.retain(|bones| (0..3).all(|at| given[at].is_none() || given[at] == bones[at]));
    let limb = Proportions { skeleton, kind, start, tip, up, chain: &chain };
    best(choices, |bones| -limb.cost(bones)).unwrap_or([given[0].or(Some(root)), given[1], given[2]])
}

/// From `root` through `via` and on, always by the branch that reaches farthest among those of any weight.
fn chain(skeleton: &Skeleton, root: usize, via: usize) -> Vec<usize> {
    let mut chain: Vec<_> = skeleton.lineage(via).take_while(|&bone| bone != root).chain([root]).collect();
    chain.reverse();
    chain.truncate(LONGEST_CHAIN);
    let reach = |bone: usize| skeleton.under[bone].center().distance(skeleton.joints[root]);
    while let Some(&last) = chain.last().filter(|_| chain.len() < LONGEST_CHAIN) {
        let children = skeleton.children[last].iter().copied();
        let heaviest = children.clone().map(|child| skeleton.under[child].area).fold(0.0, f32::max);
        let weighty = children.filter(|&child| skeleton.under[child].area >= 0.25 * heaviest);
        let Some(next) = best(weighty, |&child| reach(child)) else { break };
        chain.push(next);
    }
    chain
}

struct Proportions<'a> {
    skeleton: &'a Skeleton,
    kind: LimbKind,
    start: Vec3,
    /// The point of the limb's surface that is farthest from its start.
    tip: Vec3,
    up: Vec3,
    chain: &'a [usize],
}

impl Proportions<'_> {
    /// How unlike a limb these bones are; about 0 for a human's.
    fn cost(&self, bones: &[Option<usize>; 3]) -> f32 {
        let is_arm = self.kind == LimbKind::Arm;
        let [first, middle, last] = bones.map(|bone| bone.map(|bone| self.skeleton.joints[bone]));
        let (first, whole) = (first.unwrap_or(self.start), self.start.distance(self.tip));
        let skipped = first.distance(self.start) / whole - if is_arm { 0.22 } else { 0.12 };
        let off = |ratio: f32, usual: f32| (ratio / usual).max(1e-3).ln().abs();
        let shape = match (middle, last) {
            (None, _) => 2.2,
            (Some(middle), None) => 0.9 + off(first.distance(middle) / middle.distance(self.tip), 0.7),
            (Some(middle), Some(last)) => {
                let (upper, lower) = (first.distance(middle), middle.distance(last));
                let end = off(last.distance(self.tip) / (upper + lower), if is_arm { 0.36 } else { 0.28 });
                // An ankle is under the hip, and a toe is not.
                let aside = (last - first).reject_from_normalized(self.up).length() / (upper + lower);
                1.2 * off(upper / lower, 1.05) + 0.5 * end + if is_arm { 0.0 } else { 1.5 * aside }
            }
        };
        let is_branching = |bone: &&usize| self.skeleton.children[**bone].len() >= 4;
        let mut before_end = self.chain.iter().take_while(|&&bone| Some(bone) != bones[2]).skip(2);
        let is_finger = is_arm && bones[2].is_some() && before_end.any(|bone| is_branching(&bone));
        shape + 6.0 * self.kink(bones) + 5.0 * skipped.max(0.0) + 0.3 * f32::from(is_finger)
            - self.names(bones)
    }

    /// How much longer the chain is than the straight bones that stand for it. A twist bone lies in line, and
    /// a joint that was passed over does not.
    fn kink(&self, bones: &[Option<usize>; 3]) -> f32 {
        let length = |bones: &[usize]| -> f32 {
            bones
                .windows(2)
                .map(|pair| self.skeleton.joints[pair[0]].distance(self.skeleton.joints[pair[1]]))
                .sum()
        };
        let place = |bone: Option<usize>| self.chain.iter().position(|&other| Some(other) == bone);
        let excess = |pair: &[Option<usize>]| {
            let path = self.chain.get(place(pair[0])?..=place(pair[1])?)?;
            Some(length(path) / length(&[pair[0]?, pair[1]?]).max(f32::MIN_POSITIVE) - 1.0)
        };
        bones.windows(2).filter_map(excess).map(|excess| excess.clamp(0.0, 1.0)).sum()
    }

    fn names(&self, bones: &[Option<usize>; 3]) -> f32 {
        let wanted = match self.kind {
            LimbKind::Arm => ["upperarm upper arm", "fore* lowerarm lower elbow", "hand wrist fist palm"],
            LimbKind::Leg => ["thigh upleg upperleg upper up", "shin calf knee lowerleg lower", "foot ankle"],
        };
        let never = "clavicle collar* twist roll *finger* thumb index middle ring pinky toe* ball heel end";
        let score = |(bone, wanted): (&Option<usize>, &str)| {
            let words = bone.map(|bone| &self.skeleton.words[bone]);
            words
                .map_or(0.0, |words| if words.has(never) { -0.6 } else { 0.4 * f32::from(words.has(wanted)) })
        };
        bones.iter().zip(wanted).map(score).sum()
    }
}
