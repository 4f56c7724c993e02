//! From how a character moves to what its legs play, how fast, and where its legs and torso point.

use std::hash::{Hash, Hasher};
use std::hint::select_unpredictable;

use glam::Vec2;

use crate::{Angle, Animation, AnimationConfig, Animator, Assembly, Pose};

const fn degrees(degrees: f64) -> Angle {
    Angle::from_small_degrees(degrees)
}

/// How far the legs turn from the aim when moving in each eighth of a turn from it.
const LEGS_OFFSETS: [Angle; 8] = [
    Angle::ZERO,
    degrees(22.0),
    degrees(45.0),
    degrees(-22.0),
    Angle::ZERO,
    degrees(22.0),
    degrees(-45.0),
    degrees(-22.0),
];
/// The legs are slower than the torso, so a turn winds the body up.
const TORSO: Swing = Swing { tolerance: degrees(25.0), fastest: degrees(14.0) };
const LEGS: Swing = Swing { tolerance: degrees(40.0), fastest: degrees(10.0) };
/// The slowest that a part swings in a sixtieth of a second.
const SLOWEST_SWING: Angle = degrees(5.0);
/// The torso takes this share of the pitch, and the head the rest.
const TORSO_PITCH: f32 = 0.75;

/// Below this speed the legs stand.
const STANDING_SPEED: f32 = 24.0;
/// Slower strides would take too long to blend into the next animation.
const SLOWEST_RATE: f32 = 0.3;
const FASTEST_RATE: f32 = 2.0;
/// How long a landing lasts, in sixtieths of a second.
const LANDING: f32 = 8.0;

/// A way of going on foot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Gait {
    /// Upright, at full speed.
    #[default]
    Run,
    /// Upright, at half speed.
    Walk,
    /// Crouched, at a quarter.
    Crouch,
}

impl Gait {
    /// The speed at which its animations play as they were drawn, in units a second: 320, 160 or 80.
    #[inline]
    pub const fn speed(self) -> f32 {
        match self {
            Self::Run => 320.0,
            Self::Walk => 160.0,
            Self::Crouch => 80.0,
        }
    }
}

/// What a character is doing at one moment.
///
/// ```
/// use md3::{Angle, Gait, Motion, glam::Vec2};
///
/// let sneaking = Motion::new(Vec2::new(80.0, 0.0), Angle::ZERO)
///     .with_gait(Gait::Crouch)
///     .with_pitch(Angle::from_degrees(10.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motion {
    /// Which way the character is going, or trying to go; `None` if it stands.
    pub heading: Option<Angle>,
    /// The speed over the ground, in units a second.
    pub speed: f32,
    /// Where the character aims.
    pub aim: Angle,
    /// How far above the level the character aims.
    pub pitch: Angle,
    /// Whether the character runs, walks or crouches.
    pub gait: Gait,
    /// Whether the character's feet are off the ground.
    pub airborne: bool,
}

impl Motion {
    /// A motion that is upright and on the ground, with a level aim.
    #[inline]
    pub fn new(velocity: Vec2, aim: Angle) -> Self {
        let heading = (velocity != Vec2::ZERO).then(|| Angle::of(velocity));
        Self { heading, speed: velocity.length(), aim, pitch: Angle::ZERO, gait: Gait::Run, airborne: false }
    }

    /// The same motion, running, walking or crouching.
    #[inline]
    #[must_use]
    pub fn with_gait(self, gait: Gait) -> Self {
        Self { gait, ..self }
    }

    /// The same motion, aiming `pitch` above the level.
    #[inline]
    #[must_use]
    pub fn with_pitch(self, pitch: Angle) -> Self {
        Self { pitch, ..self }
    }

    /// The same motion, with the feet off the ground or on it.
    #[inline]
    #[must_use]
    pub fn with_airborne(self, airborne: bool) -> Self {
        Self { airborne, ..self }
    }

    /// Which eighth of a turn, counter-clockwise from the aim, the character moves in.
    #[inline]
    fn octant(&self) -> usize {
        let from_aim = self.heading.unwrap_or(self.aim) - self.aim;
        // An angle's top three bits count eighths. Adding half an eighth rounds to the nearest.
        ((from_aim + degrees(22.5)).steps() >> (u32::BITS - 3)) as usize
    }

    #[inline]
    fn backpedals(&self) -> bool {
        (3..=5).contains(&self.octant())
    }
}

/// What the legs should play.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stride {
    /// One of the `LEGS_` animations.
    pub animation: Animation,
    /// How many times its own speed to play it at, so that the feet keep pace with the ground.
    pub rate: f32,
}

/// Where a character's legs and torso point as they swing after its aim, and how its last jump went.
///
/// It is plain data to copy, save or hash. The same calls give the same bits on every machine.
///
/// ```no_run
/// # fn example(sarge: &md3::Player) {
/// use md3::{Angle, Locomotion, Motion, glam::Vec2};
///
/// let mut animator = sarge.animator();
/// let mut locomotion = Locomotion::new(Angle::ZERO);
///
/// // Each frame: here it runs along +Y while it aims along +X.
/// let motion = Motion::new(Vec2::new(0.0, 320.0), Angle::ZERO);
/// locomotion.animate(&mut animator, &motion, 1.0 / 60.0);
/// let pose = locomotion.pose(sarge, &animator, &motion);
/// # }
/// ```
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Locomotion {
    /// Where the legs face.
    pub legs_yaw: Angle,
    /// Where the torso faces.
    pub torso_yaw: Angle,
    /// Whether the legs are on their way to a new facing.
    pub legs_swinging: bool,
    /// Whether the torso is on its way to a new facing.
    pub torso_swinging: bool,
    /// Whether the character was off the ground at the last update.
    pub airborne: bool,
    /// Whether the character last left the ground going backwards.
    pub jumped_backward: bool,
    /// What is left of a landing, in sixtieths of a second.
    pub landing: f32,
}

impl Locomotion {
    /// A character at rest, with legs and torso facing one way.
    pub fn new(facing: Angle) -> Self {
        Self {
            legs_yaw: facing,
            torso_yaw: facing,
            legs_swinging: false,
            torso_swinging: false,
            airborne: false,
            jumped_backward: false,
            landing: 0.0,
        }
    }

    /// Moves on by `seconds`, playing the legs' animation on `animator` and advancing both its parts. What the
    /// torso plays is up to you; while it does more than stand, the body keeps to the aim. The
    /// [dead](Animator::is_dead) stay down, and do not turn.
    pub fn animate(&mut self, animator: &mut Animator, motion: &Motion, seconds: f32) {
        let stride = self.update(animator.config(), motion, animator.torso_track().animation(), seconds);
        animator.play(stride.animation);
        animator.advance_apart(seconds * stride.rate, seconds);
    }

    /// The animator's frames, with the legs and torso swung, and the head on the aim.
    pub fn pose<'a>(&self, player: &'a Assembly, animator: &Animator, motion: &Motion) -> Pose<'a> {
        let pose = player.pose(animator).facing(self.legs_yaw);
        if animator.is_dead() {
            return pose.aiming(self.torso_yaw - self.legs_yaw, Angle::ZERO);
        }
        let torso_pitch =
            if player.config().fixed_torso() { Angle::ZERO } else { motion.pitch.scaled(TORSO_PITCH) };
        pose.aiming(self.torso_yaw - self.legs_yaw, torso_pitch)
            .looking(motion.aim - self.torso_yaw, motion.pitch - torso_pitch)
    }

    /// Does what [`animate`](Self::animate) does, for crowds that keep their own [`Track`](crate::Track)s. It moves on
    /// by `seconds`, and returns what the legs should play. `torso` is what the torso plays.
    #[inline(always)]
    pub fn update(
        &mut self,
        config: &AnimationConfig,
        motion: &Motion,
        torso: Animation,
        seconds: f32,
    ) -> Stride {
        if torso.is_death() {
            self.straighten(&Motion { aim: self.legs_yaw, ..*motion }, seconds);
            return Stride { animation: torso, rate: 1.0 };
        }
        self.note_ground(motion);
        let resting = motion.heading.is_none() & torso.is_stand() & !motion.airborne;
        let offset = LEGS_OFFSETS[motion.octant()];
        if config.fixed_torso() {
            self.torso_yaw = motion.aim;
        } else {
            // The torso goes a quarter of the way with the legs.
            let goal = motion.aim + Angle::from_steps((offset.signed() / 4).cast_unsigned());
            TORSO.follow(&mut self.torso_yaw, &mut self.torso_swinging, goal, resting, seconds);
        }
        if config.fixed_legs() {
            self.legs_yaw = self.torso_yaw;
        } else {
            LEGS.follow(&mut self.legs_yaw, &mut self.legs_swinging, motion.aim + offset, resting, seconds);
        }
        self.stride(motion, seconds)
    }

    /// Moves on by `seconds` while a `BOTH_` animation plays. Those are drawn for a whole body, so legs and torso
    /// swing into line with the aim.
    pub fn straighten(&mut self, motion: &Motion, seconds: f32) {
        self.note_ground(motion);
        self.landing = 0.0;
        LEGS.follow(&mut self.legs_yaw, &mut self.legs_swinging, motion.aim, false, seconds);
        TORSO.follow(&mut self.torso_yaw, &mut self.torso_swinging, motion.aim, false, seconds);
    }

    /// Every field, in a form that can be compared and hashed.
    fn bits(&self) -> (Angle, Angle, u32, u32) {
        let flags = [self.legs_swinging, self.torso_swinging, self.airborne, self.jumped_backward];
        (self.legs_yaw, self.torso_yaw, u32::from_le_bytes(flags.map(u8::from)), self.landing.to_bits())
    }

    #[inline]
    fn note_ground(&mut self, motion: &Motion) {
        if motion.airborne && !self.airborne {
            self.jumped_backward = motion.backpedals();
        } else if self.airborne && !motion.airborne {
            self.landing = LANDING;
        }
        self.airborne = motion.airborne;
    }

    #[inline]
    fn stride(&mut self, motion: &Motion, seconds: f32) -> Stride {
        use Animation::*;

        let as_drawn = |animation| Stride { animation, rate: 1.0 };
        if motion.airborne {
            return as_drawn(if self.jumped_backward { LegsJumpB } else { LegsJump });
        }
        if self.landing > 0.0 {
            self.landing = (self.landing - (seconds * 60.0).max(0.0)).max(0.0);
            return as_drawn(if self.jumped_backward { LegsLandB } else { LegsLand });
        }
        // In a crowd no branch on the gait or the speed could be predicted.
        const GOING: [[Animation; 2]; 3] =
            [[LegsRun, LegsBack], [LegsWalk, LegsBackWalk], [LegsWalkCr, LegsBackCr]];
        const STANDING: [[Animation; 2]; 3] = [[LegsIdle, LegsTurn], [LegsIdle, LegsTurn], [LegsIdleCr; 2]];
        let is_going = (motion.speed >= STANDING_SPEED) & motion.heading.is_some();
        let going = GOING[motion.gait as usize][usize::from(motion.backpedals())];
        let standing = STANDING[motion.gait as usize][usize::from(self.legs_swinging)];
        let rate = (motion.speed / motion.gait.speed()).clamp(SLOWEST_RATE, FASTEST_RATE);
        Stride {
            animation: select_unpredictable(is_going, going, standing),
            rate: select_unpredictable(is_going, rate, 1.0),
        }
    }
}

impl PartialEq for Locomotion {
    fn eq(&self, other: &Self) -> bool {
        self.bits() == other.bits()
    }
}

impl Eq for Locomotion {}

impl Hash for Locomotion {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.bits().hash(hasher);
    }
}

/// How a part follows the aim.
struct Swing {
    /// At rest the part waits for the aim to be this far off, and then goes all the way.
    tolerance: Angle,
    /// The most that the part turns in a sixtieth of a second.
    fastest: Angle,
}

impl Swing {
    #[inline]
    fn follow(&self, part: &mut Angle, swinging: &mut bool, goal: Angle, resting: bool, seconds: f32) {
        // In a crowd no branch on this could be predicted.
        let goes = *swinging | !resting | ((goal - *part).size() > self.tolerance.size());
        *part = select_unpredictable(goes, part.approach(goal, SLOWEST_SWING, self.fastest, seconds), *part);
        *swinging = goes & (*part != goal);
    }
}
