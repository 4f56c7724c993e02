//! A motion for each row of `animation.cfg`: cut from a clip where one fits, and made where none does.

mod deaths;
mod excerpt;
mod legs;
mod names;
mod posing;
mod take;
mod torso;

use std::collections::BTreeMap;
use std::rc::Rc;

use md3::Animation;
use md3::glam::Quat;

pub use self::posing::Puppet;
use self::take::Take;
use crate::math::smoothstep;
use crate::pose::Pose;

/// No more clips than this are tried for a row, however many have a likely name.
const MOST_TRIED: usize = 6;

/// The rows that have frames of their own, each after those that it may be made from.
pub const ROWS: [Animation; 22] = {
    use Animation::*;
    [
        LegsIdle,
        LegsRun,
        LegsWalk,
        LegsBack,
        LegsIdleCr,
        LegsWalkCr,
        LegsSwim,
        LegsJump,
        LegsLand,
        LegsJumpB,
        LegsLandB,
        LegsTurn,
        TorsoStand,
        TorsoStand2,
        TorsoAttack,
        TorsoAttack2,
        TorsoDrop,
        TorsoRaise,
        TorsoGesture,
        BothDeath1,
        BothDeath2,
        BothDeath3,
    ]
};

/// Keyframes, in character space.
#[derive(Clone)]
pub struct Motion {
    /// Never empty.
    pub poses: Vec<Pose>,
    pub fps: f32,
    pub is_loop: bool,
}

impl Motion {
    /// A loop, from a function of the phase, which runs from 0 up to 1.
    fn cycle(frames: usize, fps: f32, pose: impl Fn(f32) -> Pose) -> Self {
        Self {
            poses: (0..frames).map(|frame| pose(frame as f32 / frames as f32)).collect(),
            fps,
            is_loop: true,
        }
    }

    /// What plays once, from a function of the time, which runs from 0 to 1.
    fn once(frames: usize, fps: f32, pose: impl Fn(f32) -> Pose) -> Self {
        Self {
            poses: (0..frames).map(|frame| pose(frame as f32 / (frames - 1) as f32)).collect(),
            fps,
            is_loop: false,
        }
    }

    fn reversed(mut self) -> Self {
        self.poses.reverse();
        self
    }
}

/// The numbers at `time`, between keys that are in order of it.
fn ease<const N: usize>(keys: &[(f32, [f32; N])], time: f32) -> [f32; N] {
    let next = keys.iter().position(|key| key.0 >= time).unwrap_or(keys.len() - 1).max(1);
    let ((start, from), (end, to)) = (keys[next - 1], keys[next]);
    // Half smooth: a full stop at every key looks mechanical.
    let amount = (smoothstep(start, end, time) + (time - start) / (end - start)) / 2.0;
    std::array::from_fn(|lane| from[lane] + (to[lane] - from[lane]) * amount)
}

/// A clip that the recipe gives a row.
#[derive(Clone, Copy)]
pub struct Choice {
    pub clip: usize,
    pub span: [Option<f32>; 2],
    pub is_reversed: bool,
}

pub struct Row {
    /// Rows that share a motion share its frames.
    pub motion: Rc<Motion>,
    pub clip: Option<usize>,
    /// How the clip was chosen, or the motion made.
    pub how: &'static str,
    /// For a row that was made: a clip with a likely name, whose motion did not bear that out.
    pub passed_over: Option<usize>,
}

pub type Rows = BTreeMap<Animation, Row>;

/// The rows that show which way up a file's clips are.
const UPRIGHT: [Animation; 3] = [Animation::LegsRun, Animation::LegsWalk, Animation::LegsIdle];

/// Fills every row. In `choices`, `None` asks for a row to be made.
pub fn rows(puppet: &Puppet<'_>, choices: &BTreeMap<Animation, Option<Choice>>) -> Rows {
    let clips = &puppet.scene.clips;
    let sample = UPRIGHT.iter().find_map(|&row| names::candidates(row, clips).first().copied());
    let matcher = Matcher { puppet, righting: sample.map(|clip| Take::righting(puppet, &clips[clip])) };
    let mut rows = Rows::new();
    for row in ROWS {
        let filled = match choices.get(&row) {
            Some(None) => substitute(puppet, row, &rows),
            Some(Some(choice)) => {
                let motion = matcher.take(row, choice.clip, choice.span).cut(row);
                Row::of_clip(
                    if choice.is_reversed { motion.reversed() } else { motion },
                    choice.clip,
                    "the recipe",
                )
            }
            None => {
                let mut named = names::candidates(row, clips);
                named.retain(|&clip| !is_death(row) || rows.values().all(|other| other.clip != Some(clip)));
                let found = matcher.by_name(row, &named).or_else(|| matcher.by_motion(row));
                found.unwrap_or_else(|| Row {
                    passed_over: named.first().copied(),
                    ..substitute(puppet, row, &rows)
                })
            }
        };
        rows.insert(row, filled);
    }
    rows
}

impl Row {
    fn of_clip(motion: Motion, clip: usize, how: &'static str) -> Self {
        Self { motion: motion.into(), clip: Some(clip), how, passed_over: None }
    }

    fn made(motion: Rc<Motion>, how: &'static str) -> Self {
        Self { motion, clip: None, how, passed_over: None }
    }
}

/// Tries clips on rows.
struct Matcher<'a> {
    puppet: &'a Puppet<'a>,
    /// What stands the file's clips up, if one of them is known to be upright.
    righting: Option<Quat>,
}

impl<'a> Matcher<'a> {
    fn take(&self, row: Animation, clip: usize, span: [Option<f32>; 2]) -> Take<'a> {
        let clip = &self.puppet.scene.clips[clip];
        let turn = match self.righting {
            Some(turn) if !UPRIGHT.contains(&row) => turn,
            None if row == Animation::LegsSwim => Quat::IDENTITY,
            _ => Take::righting(self.puppet, clip),
        };
        Take::new(self.puppet, clip, turn, span)
    }

    fn by_name(&self, row: Animation, candidates: &[usize]) -> Option<Row> {
        let takes = candidates.iter().take(MOST_TRIED).map(|&clip| (clip, self.take(row, clip, [None; 2])));
        let mut suitable = takes.filter(|(_, take)| names::is_named_for(row, take.clip) || take.suits(row));
        let (clip, take) = match row {
            Animation::TorsoAttack => suitable.min_by_key(|(_, take)| !take.holds_aim()),
            _ => suitable.next(),
        }?;
        Some(Row::of_clip(take.cut(row), clip, "its name"))
    }

    fn by_motion(&self, row: Animation) -> Option<Row> {
        if !UPRIGHT.contains(&row) && row != Animation::BothDeath1 {
            return None;
        }
        let clips = &self.puppet.scene.clips;
        let nameless = (0..clips.len()).filter(|&clip| names::is_nameless(&clips[clip])).take(3 * MOST_TRIED);
        let (clip, take) =
            nameless.map(|clip| (clip, self.take(row, clip, [None; 2]))).find(|(_, take)| take.shows(row))?;
        Some(Row::of_clip(take.cut(row), clip, "its motion"))
    }
}

pub fn is_death(row: Animation) -> bool {
    row.moves_legs() && row.moves_torso()
}

/// Makes a row from those before it in [`ROWS`], or on the skeleton.
fn substitute(puppet: &Puppet<'_>, row: Animation, rows: &Rows) -> Row {
    use Animation::*;
    let first_pose = |row: Animation| &rows[&row].motion.poses[0];
    let shared = |row: Animation, how| Row::made(rows[&row].motion.clone(), how);
    let has_clip = |row: Animation| rows[&row].clip.is_some();
    let (motion, how) = match row {
        LegsIdle => (puppet.idle(), "posed: standing"),
        LegsRun => (puppet.gait(&legs::RUN), "posed: a run"),
        LegsWalk => (puppet.gait(&legs::WALK), "posed: a walk"),
        LegsBack => (Motion::clone(&rows[&LegsRun].motion).reversed(), "LEGS_RUN, reversed"),
        LegsIdleCr => (puppet.crouch(), "posed: a crouch"),
        LegsWalkCr => (puppet.gait(&legs::CROUCH_WALK), "posed: a crouched walk"),
        LegsSwim => (puppet.swim(), "posed: kicking"),
        LegsJump => (puppet.jump(true), "posed: a leap"),
        LegsJumpB if has_clip(LegsJump) => return shared(LegsJump, "the same as LEGS_JUMP"),
        LegsJumpB => (puppet.jump(false), "posed: a leap back"),
        LegsLand => (puppet.land(first_pose(LegsIdle)), "LEGS_IDLE, with the knees bent"),
        LegsLandB => return shared(LegsLand, "the same as LEGS_LAND"),
        LegsTurn => (puppet.shuffle(first_pose(LegsIdle)), "LEGS_IDLE, with the feet shuffled"),
        TorsoStand => (puppet.breathe(&puppet.aim()), "posed: holding a gun"),
        TorsoStand2 => (puppet.breathe(&puppet.guard()), "posed: on guard"),
        TorsoAttack => (puppet.recoil(first_pose(TorsoStand)), "TORSO_STAND, with a recoil"),
        TorsoAttack2 => (puppet.punch(), "posed: a punch"),
        TorsoDrop => (puppet.lower(first_pose(TorsoStand), 5), "TORSO_STAND, with the gun lowered"),
        TorsoRaise => {
            (puppet.lower(first_pose(TorsoStand), 4).reversed(), "TORSO_STAND, with the gun raised")
        }
        BothDeath1 => (puppet.die(&deaths::THROWN_BACK), "posed: thrown on its back"),
        BothDeath2 if has_clip(BothDeath1) => return shared(BothDeath1, "the same as BOTH_DEATH1"),
        BothDeath2 => (puppet.die(&deaths::TOPPLE), "posed: to its knees, then on its face"),
        BothDeath3 if has_clip(BothDeath1) => return shared(BothDeath1, "the same as BOTH_DEATH1"),
        BothDeath3 => (puppet.die(&deaths::SPIN), "posed: spun round"),
        _ => (puppet.cheer(), "posed: a raised fist"),
    };
    Row::made(motion.into(), how)
}
