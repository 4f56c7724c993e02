//! Cutting a row from a clip: finding its loop or its telling moment, and keeping it in place.

use md3::Animation;
use md3::glam::Vec3;

use super::Motion;
use super::take::{LONGEST_LOOK, Moment, Take};
use crate::math::{best, range};
use crate::pose::Pose;
use crate::rig::Side;

/// The farthest that a body may fall from where it stood. The game's corpse stays at the player's origin.
const FARTHEST_FALL: f32 = 20.0;

/// What a loop may be like: its longest in seconds, its frames a second, and the longest that it may take to play.
#[derive(Clone, Copy)]
struct Pace(f32, f32, f32);

impl Take<'_> {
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
