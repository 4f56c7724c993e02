//! Cutting a row from one of the file's clips: finding its loop or its telling moment, and keeping it in place.

use md3::Animation;
use md3::glam::{Affine3A, Quat, Vec3};

use super::Motion;
use super::posing::Puppet;
use crate::clip::Clip;
use crate::math::{best, nearest_right_angles, range};
use crate::pose::Pose;
use crate::rig::Side;

/// Looks at a clip this many times a second, for at most this long.
const LOOK_RATE: f32 = 30.0;
const LONGEST_LOOK: f32 = 8.0;
/// The farthest that a body may fall from where it stood. The game's corpse stays at the player's origin.
const FARTHEST_FALL: f32 = 20.0;

/// What a clip does at one moment.
#[derive(Clone, Copy)]
struct Moment {
    time: f32,
    hips: Vec3,
    shoulders: Vec3,
    /// From the hips.
    ankles: [Vec3; 2],
    /// From their own shoulders, in arms.
    wrists: [Vec3; 2],
}

/// A clip, or a part of one, on a rig.
pub struct Take<'a> {
    puppet: &'a Puppet<'a>,
    clip: &'a Clip,
    space: Affine3A,
    start: f32,
    duration: f32,
    /// Whether the user chose its ends, so that all of it is to be used.
    is_trimmed: bool,
    /// Never empty.
    moments: Vec<Moment>,
}

/// What a loop may be like: its longest in seconds, its frames a second, and the longest that it may take to play.
#[derive(Clone, Copy)]
struct Pace(f32, f32, f32);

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

    fn pose(&self, time: f32) -> Pose {
        let scene = self.puppet.scene;
        Pose::new(scene, self.clip.sample(scene, self.start + time), self.space)
    }

    fn moment(&self, time: f32) -> Moment {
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
    fn swing(&self, measure: impl Fn(&Moment) -> f32) -> f32 {
        let [low, high] = range(self.moments.iter().map(measure));
        high - low
    }

    /// The moment at which a measure is greatest.
    fn peak(&self, measure: impl Fn(&Moment) -> f32) -> Moment {
        best(self.moments.iter().copied(), measure).unwrap_or(self.moments[0])
    }

    /// How far the hips are above the lower ankle, as a share of that at rest.
    fn stature(&self, moment: &Moment) -> f32 {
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

    fn is_aiming(moment: &Moment) -> bool {
        // A rifle's grip is near the shoulder, with the other hand far out.
        let [left, wrist] = moment.wrists;
        (wrist.x > 0.35 || (wrist.x > 0.1 && left.x > 0.55))
            && wrist.z.abs() < 0.65
            && Self::is_upright(moment)
    }

    /// How far a wrist gets from where it starts, in arms.
    fn travel(&self, side: Side) -> f32 {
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
        is_even && self.moments.windows(2).map(sweep).sum::<f32>() > -0.02 * self.leg().powi(2)
    }

    pub fn cut(&self, row: Animation) -> Motion {
        use Animation::*;
        match row {
            BothDeath1 | BothDeath2 | BothDeath3 => self.fall(),
            // The game runs faster than any clip was made for, so a slow cycle is hurried.
            LegsRun | LegsBack => self.cycle(Pace(1.4, 20.0, 0.68)),
            LegsWalk | LegsWalkCr => self.cycle(Pace(2.2, 15.0, 0.9)),
            LegsSwim => self.afloat(self.cycle(Pace(3.5, 10.0, 2.0))),
            LegsTurn => self.cycle(Pace(1.5, 12.0, 0.8)),
            LegsIdleCr if self.swing(|moment| self.stature(moment)) > 0.15 && !self.is_trimmed => {
                let time = self.peak(|moment| -self.stature(moment)).time;
                Motion::cycle(1, 10.0, |_| self.placed(time))
            }
            LegsIdle | LegsIdleCr | TorsoStand2 => self.cycle(Pace(3.4, 10.0, 3.4)),
            LegsJump | LegsJumpB => self.jump(),
            LegsLand | LegsLandB => {
                let deepest = self.peak(|moment| -self.stature(moment)).time;
                self.window([deepest - 0.05, deepest + 0.35], 6, 20.0)
            }
            TorsoStand => self.stand(),
            TorsoAttack => self.shot(),
            TorsoAttack2 => {
                let blow = self.peak(|moment| moment.wrists[Side::Right as usize].x).time;
                self.window([blow - 0.2, blow + 0.3], 6, 15.0)
            }
            TorsoDrop => self.window([0.0, self.duration], 5, 20.0),
            TorsoRaise => self.window([0.0, self.duration], 4, 20.0),
            _ => {
                // The game gives a gesture 2.3 seconds.
                let seconds = self.duration.min(3.5);
                let frames = (seconds.min(2.3) * 13.0) as usize + 2;
                self.window([0.0, seconds], frames, (frames - 1) as f32 / seconds.clamp(0.1, 2.3))
            }
        }
    }

    /// A moment's pose, on the floor with its hips over the origin.
    fn placed(&self, time: f32) -> Pose {
        let mut pose = self.pose(time);
        pose.translate(-self.puppet.rig.hips(&pose).truncate().extend(self.puppet.soles(&pose)));
        pose
    }

    /// Frames spread over a span of time, or over all of a take that the user trimmed.
    fn window(&self, [from, to]: [f32; 2], frames: usize, fps: f32) -> Motion {
        let [from, to] =
            if self.is_trimmed { [0.0, self.duration] } else { [from.max(0.0), to.min(self.duration)] };
        Motion::once(frames, fps, |along| self.placed(from + (to - from) * along))
    }

    fn difference(&self, a: &Moment, b: &Moment) -> f32 {
        let limbs = |side: usize| {
            a.ankles[side].distance(b.ankles[side]) / self.leg()
                + 0.5 * a.wrists[side].distance(b.wrists[side])
        };
        limbs(0) + limbs(1)
    }

    /// The seconds after which a loop is back at its start.
    fn period(&self, longest: f32) -> f32 {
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

    fn cycle(&self, Pace(longest, fps, slowest): Pace) -> Motion {
        let (scene, rig, period) = (self.puppet.scene, self.puppet.rig, self.period(longest));
        let frames = if period > 0.0 { ((period * fps).round() as usize).clamp(8, 40) } else { 1 };
        let sample = |time: f32| self.clip.sample(scene, self.start + time);
        let end = period.min(self.duration);
        let travel = (self.moment(end).hips - self.moments[0].hips).truncate() * period / end.max(1e-6);
        let fps = if period > 0.0 { frames as f32 / period.min(slowest).max(0.2) } else { fps };
        let mut motion = Motion::cycle(frames, fps, |phase| {
            let time = phase * period;
            // The start is blended with what follows the end, which hides the join.
            let (local, drift) = if time > self.duration {
                let amount = (time - self.duration) / (period - self.duration);
                (sample(self.duration).mixed(&sample(0.0), amount), (1.0 - amount) * self.duration / period)
            } else if phase < 0.3 && 1.3 * period <= self.duration {
                let amount = 1.0 - phase / 0.3;
                (sample(time).mixed(&sample(time + period), amount), phase + amount)
            } else {
                (sample(time), phase)
            };
            let mut pose = Pose::new(scene, local, self.space);
            pose.translate(-(travel * drift).extend(0.0));
            pose
        });
        let center = motion.poses.iter().map(|pose| rig.hips(pose)).sum::<Vec3>() / frames as f32;
        let floor = range(motion.poses.iter().map(|pose| self.puppet.soles(pose)))[0];
        motion.poses.iter_mut().for_each(|pose| pose.translate(-center.truncate().extend(floor)));
        motion
    }

    /// With the hips as high as when it stands, wherever the clip had the water.
    fn afloat(&self, mut motion: Motion) -> Motion {
        let rig = self.puppet.rig;
        let lift = rig.hips(&rig.rest).z - rig.hips(&motion.poses[0]).z;
        motion.poses.iter_mut().for_each(|pose| pose.translate(Vec3::Z * lift));
        motion
    }

    /// From the push off the floor to the top of the flight. The game does the lifting, so the hips do not rise.
    fn jump(&self) -> Motion {
        let rig = self.puppet.rig;
        let clearance = |moment: &Moment| moment.hips.z + moment.ankles[0].z.min(moment.ankles[1].z);
        let top = self.peak(|moment| clearance(moment) + 0.3 * moment.hips.z).time;
        let squat = self.peak(|moment| if moment.time <= top { -moment.hips.z } else { f32::MIN }).time;
        let [from, to] = if top - squat > 0.1 && !self.is_trimmed {
            [squat + 0.3 * (top - squat), top]
        } else {
            [0.0, self.duration.min(if self.is_trimmed { f32::MAX } else { 0.5 })]
        };
        Motion::once(8, 18.0, |along| {
            let mut pose = self.pose(from + (to - from) * along);
            let hips = rig.hips(&pose);
            pose.translate(
                -hips
                    .truncate()
                    .extend((hips.z - rig.hips(&rig.rest).z).max(0.0).min(self.puppet.soles(&pose))),
            );
            pose
        })
    }

    /// The stillest moment among those with the gun well forward.
    fn steadiest_aim(&self) -> Moment {
        let reach = |moment: &Moment| if Self::is_aiming(moment) { moment.wrists[1].x } else { -1.0 };
        let farthest = reach(&self.peak(reach));
        let pairs = self.moments.windows(2).filter(|pair| reach(&pair[0]) > farthest - 0.15);
        best(pairs, |pair| -pair[0].wrists[1].distance(pair[1].wrists[1]))
            .map_or(self.peak(reach), |pair| pair[0])
    }

    fn stand(&self) -> Motion {
        let is_steady = (0.01..0.12).contains(&self.travel(Side::Right)) && self.duration > 0.8;
        if is_steady || (self.is_trimmed && self.duration > 0.0) {
            return self.cycle(Pace(3.4, 10.0, 3.4));
        }
        self.puppet.breathe(&self.placed(self.steadiest_aim().time))
    }

    /// The kick: from just before the gun hand moves fastest while it is on its mark.
    fn shot(&self) -> Motion {
        let aim = self.steadiest_aim().wrists[1];
        let on_mark = self.moments.windows(2).filter(|pair| pair[0].wrists[1].distance(aim) < 0.12);
        let leaving = |pair: &&[Moment]| {
            pair[1].wrists[1].distance(aim) - pair[0].wrists[1].distance(aim) - 0.01 * pair[0].time
        };
        let start =
            best(on_mark, leaving).map_or(0.0, |pair| pair[0].time).min((self.duration - 0.2).max(0.0));
        let still_aiming = self
            .moments
            .iter()
            .filter(|moment| moment.time > start)
            .take_while(|moment| Self::is_aiming(moment));
        let end = still_aiming.last().map_or(self.duration, |moment| moment.time);
        self.window([start, end.min(start + 0.5)], 6, 15.0)
    }

    /// Up to where the body lies still, starting at the origin and ending near it.
    fn fall(&self) -> Motion {
        let (first, last) = (self.moments[0], self.moment(self.duration));
        let is_moving = |moment: &&Moment| {
            self.difference(moment, &last) > 0.03 || moment.shoulders.distance(last.shoulders) > 0.3
        };
        let settled = self.moments.iter().rfind(is_moving).map_or(self.duration, |moment| moment.time + 0.15);
        let seconds = if self.is_trimmed || self.duration > LONGEST_LOOK {
            self.duration
        } else {
            settled.min(self.duration)
        };
        let frames = ((seconds * 15.0) as usize).clamp(9, 30) + 1;
        let distance = (last.hips - first.hips).truncate().length();
        let excess = (1.0 - FARTHEST_FALL / distance).max(0.0);
        // A clip that starts on the floor is trusted to stay there; only the place of that floor may differ.
        let floor = self.puppet.soles(&self.pose(0.0));
        let end_floor = self.puppet.lowest(&self.pose(seconds)) - floor;
        let correction = end_floor - end_floor.clamp(-2.0, 0.0);
        Motion::once(frames, (frames - 1) as f32 / seconds.clamp(0.5, 2.5), |along| {
            let mut pose = self.pose(seconds * along);
            let gone = (self.puppet.rig.hips(&pose) - first.hips).truncate();
            pose.translate(
                -(first.hips.truncate() + gone * excess).extend(floor + correction * along * along),
            );
            pose
        })
    }
}
