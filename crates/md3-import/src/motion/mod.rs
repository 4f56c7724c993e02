//! A motion for each row of `animation.cfg`: cut from a clip where one fits, and made where none does.

mod deaths;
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
}

pub type Rows = BTreeMap<Animation, Row>;

/// Fills every row. In `choices`, `None` asks for a row to be made.
pub fn rows(puppet: &Puppet<'_>, choices: &BTreeMap<Animation, Option<Choice>>) -> Rows {
    let clips = &puppet.scene.clips;
    let upright = [Animation::LegsRun, Animation::LegsWalk, Animation::LegsIdle];
    let sample = upright.iter().find_map(|&row| names::candidates(row, clips).first().copied());
    let righting = sample.map(|clip| Take::righting(puppet, &clips[clip]));
    let mut rows = Rows::new();
    for row in ROWS {
        let take = |clip: usize, span| {
            let own = righting.filter(|_| !upright.contains(&row));
            let is_lying = row == Animation::LegsSwim;
            let turn = own.unwrap_or_else(|| {
                if is_lying { Quat::IDENTITY } else { Take::righting(puppet, &clips[clip]) }
            });
            Take::new(puppet, &clips[clip], turn, span)
        };
        let cut =
            |clip: usize, take: Take<'_>, how| Row { motion: take.cut(row).into(), clip: Some(clip), how };
        let found = match choices.get(&row) {
            Some(None) => None,
            Some(Some(choice)) => {
                let motion = take(choice.clip, choice.span).cut(row);
                let motion = if choice.is_reversed { motion.reversed() } else { motion };
                Some(Row { motion: motion.into(), clip: Some(choice.clip), how: "the recipe" })
            }
            None => {
                let is_free =
                    |clip: &usize| !is_death(row) || rows.values().all(|other| other.clip != Some(*clip));
                let tried = |clip| (clip, take(clip, [None; 2]));
                let named = names::candidates(row, clips).into_iter().filter(is_free).take(MOST_TRIED);
                let mut suitable = named.map(tried).filter(|(_, take)| take.suits(row));
                let by_name = match row {
                    Animation::TorsoAttack => suitable.min_by_key(|(_, take)| !take.holds_aim()),
                    _ => suitable.next(),
                };
                let by_motion = || {
                    let nameless = (0..clips.len()).filter(|&clip| names::is_nameless(&clips[clip]));
                    let most = if upright.contains(&row) || row == Animation::BothDeath1 {
                        2 * MOST_TRIED
                    } else {
                        0
                    };
                    let (clip, take) = nameless.take(most).map(tried).find(|(_, take)| take.shows(row))?;
                    Some(cut(clip, take, "its motion"))
                };
                by_name.map(|(clip, take)| cut(clip, take, "its name")).or_else(by_motion)
            }
        };
        let filled = found.unwrap_or_else(|| substitute(puppet, row, &rows));
        rows.insert(row, filled);
    }
    rows
}

pub fn is_death(row: Animation) -> bool {
    row.moves_legs() && row.moves_torso()
}

/// Makes a row from those before it in [`ROWS`], or on the skeleton.
fn substitute(puppet: &Puppet<'_>, row: Animation, rows: &Rows) -> Row {
    use Animation::*;
    let first_pose = |row: Animation| &rows[&row].motion.poses[0];
    let shared = |row: Animation, how| Row { motion: rows[&row].motion.clone(), clip: None, how };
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
    Row { motion: motion.into(), clip: None, how }
}
