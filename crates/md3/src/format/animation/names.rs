//! The animations that every Quake 3 player has.

use std::{fmt, str::FromStr};

use crate::{
    Error,
    format::text::{did_you_mean, quoted},
};

macro_rules! animations {
    ($($variant:ident $name:literal $meaning:literal;)*) => {
        /// One of a player's animations, in the order of the rows of `animation.cfg`.
        ///
        /// It displays as its name in that file's comments, and parses from that name in any case.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[repr(u8)]
        #[non_exhaustive]
        pub enum Animation {
            $(
                #[doc = $meaning]
                #[cfg_attr(feature = "serde", serde(rename = $name))]
                $variant,
            )*
        }

        impl Animation {
            /// Every animation; `animation as usize` is its index here.
            pub const ALL: [Animation; 33] = [$(Animation::$variant),*];

            /// The name, such as `LEGS_RUN`.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Animation::$variant => $name,)*
                }
            }
        }
    };
}

animations! {
    BothDeath1 "BOTH_DEATH1" "Falling dead, the first way.";
    BothDead1 "BOTH_DEAD1" "Lying dead after the first fall.";
    BothDeath2 "BOTH_DEATH2" "Falling dead, the second way.";
    BothDead2 "BOTH_DEAD2" "Lying dead after the second fall.";
    BothDeath3 "BOTH_DEATH3" "Falling dead, the third way.";
    BothDead3 "BOTH_DEAD3" "Lying dead after the third fall.";
    TorsoGesture "TORSO_GESTURE" "A taunt.";
    TorsoAttack "TORSO_ATTACK" "Firing a gun.";
    TorsoAttack2 "TORSO_ATTACK2" "Striking with the gauntlet.";
    TorsoDrop "TORSO_DROP" "Putting a weapon away.";
    TorsoRaise "TORSO_RAISE" "Bringing a weapon up.";
    TorsoStand "TORSO_STAND" "Holding a gun.";
    TorsoStand2 "TORSO_STAND2" "Holding the gauntlet.";
    LegsWalkCr "LEGS_WALKCR" "Walking crouched.";
    LegsWalk "LEGS_WALK" "Walking.";
    LegsRun "LEGS_RUN" "Running.";
    LegsBack "LEGS_BACK" "Running backwards.";
    LegsSwim "LEGS_SWIM" "Swimming.";
    LegsJump "LEGS_JUMP" "Jumping forwards.";
    LegsLand "LEGS_LAND" "Landing from a forward jump.";
    LegsJumpB "LEGS_JUMPB" "Jumping backwards.";
    LegsLandB "LEGS_LANDB" "Landing from a backward jump.";
    LegsIdle "LEGS_IDLE" "Standing.";
    LegsIdleCr "LEGS_IDLECR" "Crouching.";
    LegsTurn "LEGS_TURN" "Turning on the spot.";
    TorsoGetFlag "TORSO_GETFLAG" "A team order; optional.";
    TorsoGuardBase "TORSO_GUARDBASE" "A team order; optional.";
    TorsoPatrol "TORSO_PATROL" "A team order; optional.";
    TorsoFollowMe "TORSO_FOLLOWME" "A team order; optional.";
    TorsoAffirmative "TORSO_AFFIRMATIVE" "Signalling yes; optional.";
    TorsoNegative "TORSO_NEGATIVE" "Signalling no; optional.";
    LegsBackCr "LEGS_BACKCR" "`LEGS_WALKCR` in reverse; it has no row.";
    LegsBackWalk "LEGS_BACKWALK" "`LEGS_WALK` in reverse; it has no row.";
}

impl Animation {
    /// The animation of this name, in any case.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(name))
    }

    /// Whether it has frames in `lower.md3`: the `BOTH_` and `LEGS_` animations.
    #[inline]
    pub fn moves_legs(self) -> bool {
        !self.name().starts_with('T')
    }

    /// Whether the animation is of falling or lying dead: the `BOTH_` animations.
    #[inline]
    pub fn is_death(self) -> bool {
        self <= Self::BothDead3
    }

    /// Whether the animation is one of the torso's two ways to stand.
    #[inline]
    pub(crate) fn is_stand(self) -> bool {
        matches!(self, Self::TorsoStand | Self::TorsoStand2)
    }

    /// Whether it has frames in `upper.md3`: the `BOTH_` and `TORSO_` animations.
    #[inline]
    pub fn moves_torso(self) -> bool {
        !self.name().starts_with('L')
    }
}

impl fmt::Display for Animation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Animation {
    type Err = Error;

    /// # Errors
    /// If no animation has that name. The error suggests the nearest.
    fn from_str(name: &str) -> Result<Self, Error> {
        let name = name.trim();
        Self::named(name).ok_or_else(|| {
            let hint = did_you_mean(name, Self::ALL.map(Self::name));
            Error::not_found(format!("there is no animation {}{hint}", quoted(name)))
        })
    }
}
