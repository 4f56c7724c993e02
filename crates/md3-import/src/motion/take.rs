//! One of the file's clips on the rig, measured to tell what it shows.

use md3::Animation;
use md3::glam::{Affine3A, Quat, Vec3};

use super::posing::Puppet;
use crate::clip::Clip;
use crate::math::{best, nearest_right_angles, range};
use crate::pose::Pose;
use crate::rig::Side;

/// Looks at a clip this many times a second, for at most this long.
const LOOK_RATE: f32 = 30.0;
pub const LONGEST_LOOK: f32 = 8.0;

/// What a clip does at one moment.
#[derive(Clone, Copy)]
pub struct Moment {
    pub time: f32,
    pub hips: Vec3,
    pub shoulders: Vec3,
    /// From the hips.
    pub ankles: [Vec3; 2],
    /// From their own shoulders, in arms.
    pub wrists: [Vec3; 2],
}

/// A clip, or a part of one, on a rig.
pub struct Take<'a> {
    pub puppet: &'a Puppet<'a>,
    pub clip: &'a Clip,
    pub space: Affine3A,
    pub start: f32,
    pub duration: f32,
    /// Whether the user chose its ends, so that all of it is to be used.
    pub is_trimmed: bool,
    /// Never empty.
    pub moments: Vec<Moment>,
}

impl<'a> Take<'a> {
    /// `turn` stands the clip up as the rig stands. `span` is in seconds from its first key.
    pub fn new(puppet: &'a Puppet<'a>, clip: &'a Clip, turn: Quat, span: [Option<f32>; 2]) -> Self {
        let start = span[0].unwrap_or(0.0).min(clip.duration());
        let duration = (span[1].unwrap_or(f32::MAX).min(clip.duration()) - start).max(0.0);
        let (space, is_trimmed) = (Affine3A::from_quat(turn) * puppet.rig.space, span != [None; 2]);
        let mut take = Self { puppet, clip, space, start, duration, is_trimmed, moments: Vec::new() };
        let seen = duration.min(LONGEST_LOOK);
        let steps = (seen * LOOK_RATE).round().max(1.0);
        take.moments = (0..=steps as usize).map(|step| take.moment(seen * step as f32 / steps)).collect();
        take
    }

    /// The right angles that make a clip start as the rig stands. Some files turn their root only in clips.
    pub fn righting(puppet: &Puppet<'_>, clip: &Clip) -> Quat {
        let pose = Pose::new(puppet.scene, clip.sample(puppet.scene, 0.0), puppet.rig.space);
        let turn = puppet.rig.turn(&pose, puppet.rig.pelvis);
        let is_askew = turn.angle_between(Quat::IDENTITY) > 70_f32.to_radians();
        if is_askew { nearest_right_angles(turn).inverse() } else { Quat::IDENTITY }
    }

    pub fn pose(&self, time: f32) -> Pose {
        let scene = self.puppet.scene;
        Pose::new(scene, self.clip.sample(scene, self.start + time), self.space)
    }

    pub fn moment(&self, time: f32) -> Moment {
        let (pose, rig) = (self.pose(time), self.puppet.rig);
        let wrist = |side| {
            (rig.end(&pose, rig.arm(side)) - pose.origin(rig.arm(side).root())) / rig.arm(side).length()
        };
        Moment {
            time,
            hips: rig.hips(&pose),
            shoulders: rig.shoulders(&pose),
            ankles: Side::BOTH.map(|side| rig.end(&pose, rig.leg(side)) - rig.hips(&pose)),
            wrists: Side::BOTH.map(wrist),
        }
    }

    fn leg(&self) -> f32 {
        self.puppet.rig.leg(Side::Left).length()
    }

    /// How much a measure varies over the clip.
    pub fn swing(&self, measure: impl Fn(&Moment) -> f32) -> f32 {
        let [low, high] = range(self.moments.iter().map(measure));
        high - low
    }

    /// The moment at which a measure is greatest.
    pub fn peak(&self, measure: impl Fn(&Moment) -> f32) -> Moment {
        best(self.moments.iter().copied(), measure).unwrap_or(self.moments[0])
    }

    /// How far the hips are above the lower ankle, as a share of that at rest.
    pub fn stature(&self, moment: &Moment) -> f32 {
        let joints = self.puppet.rig.leg(Side::Left).joints;
        -moment.ankles[0].z.min(moment.ankles[1].z) / (joints[0].z - joints[2].z)
    }

    fn is_upright(moment: &Moment) -> bool {
        (moment.shoulders - moment.hips).normalize_or_zero().z > 0.5
    }

    fn is_walking(&self) -> bool {
        let [behind, ahead] =
            range(self.moments.iter().map(|moment| moment.ankles[0].x - moment.ankles[1].x));
        ahead.min(-behind) > 0.12 * self.leg()
    }

    pub fn is_aiming(moment: &Moment) -> bool {
        // A rifle's grip is near the shoulder, with the other hand far out.
        let [left, wrist] = moment.wrists;
        (wrist.x > 0.35 || (wrist.x > 0.1 && left.x > 0.55))
            && wrist.z.abs() < 0.65
            && Self::is_upright(moment)
    }

    /// How far a wrist gets from where it starts, in arms.
    pub fn travel(&self, side: Side) -> f32 {
        let wrist = |moment: &Moment| moment.wrists[side as usize];
        range(self.moments.iter().map(|moment| wrist(moment).distance(wrist(&self.moments[0]))))[1]
    }

    /// Whether the motion is what its name promised.
    pub fn suits(&self, row: Animation) -> bool {
        use Animation::*;
        let stays_up = self.moments.iter().all(Self::is_upright);
        let [lowest, highest] = range(self.moments.iter().map(|moment| self.stature(moment)));
        let (first, last) = (self.moments[0], self.moments[self.moments.len() - 1]);
        match row {
            BothDeath1 | BothDeath2 | BothDeath3 => {
                self.duration > 0.1
                    && (!Self::is_upright(&last) || last.shoulders.z < 0.8 * first.shoulders.z)
            }
            LegsWalk | LegsRun | LegsBack => self.is_walking() && stays_up,
            LegsWalkCr => self.is_walking(),
            LegsIdle => stays_up && !self.is_walking() && lowest > 0.7 && highest - lowest < 0.2,
            LegsIdleCr => !self.is_walking() && lowest < 0.85,
            LegsJump | LegsJumpB => {
                let scissors = self.swing(|moment| moment.ankles[0].x) / self.leg();
                stays_up && highest - lowest + scissors > 0.12
            }
            LegsLand | LegsLandB => stays_up && highest - lowest > 0.05,
            LegsTurn => {
                stays_up && self.duration > 0.1 && self.swing(|moment| moment.ankles[0].y) < 0.3 * self.leg()
            }
            TorsoStand => self.moments.iter().any(Self::is_aiming),
            TorsoAttack => self.moments.iter().any(Self::is_aiming) && self.travel(Side::Right) > 0.02,
            TorsoAttack2 => stays_up && self.travel(Side::Right) > (0.7 * self.travel(Side::Left)).max(0.3),
            TorsoGesture => stays_up && self.travel(Side::Left).max(self.travel(Side::Right)) > 0.3,
            _ => self.duration > 0.0,
        }
    }

    /// Whether the gun stays on its mark from end to end. A shot that also draws it, or flings it aside, is
    /// second best: the game fires several a second.
    pub fn holds_aim(&self) -> bool {
        self.moments.iter().all(Self::is_aiming)
    }

    /// Whether the motion alone shows that it is this row's.
    pub fn shows(&self, row: Animation) -> bool {
        let is_brisk =
            || self.period(1.6) <= 0.85 || self.swing(|moment| moment.ankles[0].z) > 0.4 * self.leg();
        self.suits(row)
            && match row {
                Animation::LegsRun => self.goes_forward() && is_brisk(),
                Animation::LegsWalk => self.goes_forward() && !is_brisk(),
                Animation::LegsIdle => {
                    let feet =
                        self.swing(|moment| moment.ankles[0].x) + self.swing(|moment| moment.ankles[1].x);
                    self.duration > 0.5 && feet < 0.2 * self.leg() && self.travel(Side::Right) < 0.3
                }
                Animation::BothDeath1 => {
                    Self::is_upright(&self.moments[0])
                        && self.moments.last().is_some_and(|last| !Self::is_upright(last))
                }
                _ => false,
            }
    }

    /// Whether the feet take like turns to lead, as they do not in a lunge, and are not lifted to go backward.
    fn goes_forward(&self) -> bool {
        let lead = |moment: &Moment| moment.ankles[0].x - moment.ankles[1].x;
        let mean = self.moments.iter().map(lead).sum::<f32>() / self.moments.len() as f32;
        let [behind, ahead] = range(self.moments.iter().map(lead));
        let is_even = mean.abs() < 0.12 * (ahead - behind)
            && ahead.min(-behind) > (0.6 * ahead.max(-behind)).max(0.3 * self.leg());
        // The area that the feet's paths enclose, which is positive if they go forward along the top.
        let sweep = |pair: &[Moment]| {
            let lift = |moment: &Moment| moment.ankles[0].z - moment.ankles[1].z;
            (lead(&pair[1]) - lead(&pair[0])) * (lift(&pair[0]) + lift(&pair[1])) / 2.0
        };
        // A swing of a sword steps too, but wide, or round.
        let keeps_its_line =
            self.swing(|moment| moment.ankles[0].y - moment.ankles[1].y) < 0.45 * (ahead - behind);
        is_even
            && keeps_its_line
            && self.moments.windows(2).map(sweep).sum::<f32>() > -0.02 * self.leg().powi(2)
    }

    pub fn difference(&self, a: &Moment, b: &Moment) -> f32 {
        let limbs = |side: usize| {
            a.ankles[side].distance(b.ankles[side]) / self.leg()
                + 0.5 * a.wrists[side].distance(b.wrists[side])
        };
        limbs(0) + limbs(1)
    }

    /// The seconds after which a loop is back at its start.
    pub fn period(&self, longest: f32) -> f32 {
        let start = &self.moments[0];
        if self.duration > longest && !self.is_trimmed {
            // Its start recurs only where the next moment does too: a leg passes each place twice.
            let pairs =
                self.moments.windows(2).filter(|pair| (0.3 * longest..=longest).contains(&pair[0].time));
            let unlike = |pair: &[Moment]| {
                self.difference(start, &pair[0]) + self.difference(&self.moments[1], &pair[1])
            };
            let (time, error) = best(pairs, |pair| -unlike(pair) - 0.02 * pair[0].time)
                .map_or((longest, 0.0), |pair| (pair[0].time, unlike(pair)));
            // A slow gait may be a single stride, which must not be cut short.
            let is_one_stride =
                self.is_walking() && error > 0.3 * self.swing(|moment| self.difference(start, moment));
            if !is_one_stride || self.duration > 2.5 * longest {
                return time;
            }
        }
        // Most loops repeat their first key at the end. The rest need the time of one more key to get back to it.
        let keys = self.clip.keys();
        let step = self.clip.duration() / (keys.len().max(2) - 1) as f32;
        let (gap, stride) =
            (self.difference(start, &self.moment(self.duration)), self.difference(start, &self.moment(step)));
        if gap > 0.5 * stride + 0.01 && keys.len() > 4 && !self.is_trimmed {
            self.duration + step
        } else {
            self.duration
        }
    }
}
