//! Which of a model's clips plays each of Quake 3's animations, where the names are another game's.

use super::{
    Animation::{self, *},
    Clip,
};

/// How a clip is made to play an animation.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Usage {
    AsItIs,
    Backwards,
    LastFrame,
}

impl Usage {
    pub fn applied_to(self, clip: Clip) -> Clip {
        match self {
            Self::AsItIs => clip,
            Self::Backwards => Clip { reversed: !clip.reversed, ..clip },
            Self::LastFrame => Clip { first: clip.frame(clip.last_step()), count: 1, looping: 0, ..clip },
        }
    }
}

/// What other games call an animation, best first, and what stands in if a model has none of those.
fn synonyms(animation: Animation) -> (&'static [&'static str], Option<(Animation, Usage)>) {
    let or = |other| Some((other, Usage::AsItIs));
    match animation {
        BothDeath1 => (&["death1", "death", "deatha", "die", "dieone", "dying", "destroy", "dead"], None),
        BothDeath2 => (&["death2", "deathb", "die2", "dietwo"], or(BothDeath1)),
        BothDeath3 => (&["death3", "deathc", "die3"], or(BothDeath1)),
        BothDead1 => (&["dead1"], Some((BothDeath1, Usage::LastFrame))),
        BothDead2 => (&["dead2"], Some((BothDeath2, Usage::LastFrame))),
        BothDead3 => (&["dead3"], Some((BothDeath3, Usage::LastFrame))),
        TorsoGesture => (&["gesture", "taunt"], or(TorsoStand)),
        TorsoAttack => (&["attackgun", "attack"], or(TorsoStand)),
        TorsoAttack2 => (&["attackgauntlet", "attack2"], or(TorsoAttack)),
        TorsoDrop | TorsoRaise => (&[], or(TorsoStand)),
        TorsoStand => (&["standgun", "stand", "idle"], None),
        TorsoStand2 => (&["standgauntlet"], or(TorsoStand)),
        LegsWalkCr => (&["walkcr", "crwalk", "crouchwalk", "duckwalk"], or(LegsWalk)),
        LegsWalk => (&["walk"], or(LegsRun)),
        LegsRun => (&["run", "forward", "walk", "move", "fly", "swim"], or(LegsIdle)),
        LegsBack => (&["runback", "runbackwards", "backward", "back"], Some((LegsRun, Usage::Backwards))),
        LegsSwim => (&["swim"], or(LegsRun)),
        LegsJump => (&["jump"], or(LegsIdle)),
        LegsLand => (&["land"], or(LegsIdle)),
        LegsJumpB => (&["jumpback"], or(LegsJump)),
        LegsLandB => (&["landback"], or(LegsLand)),
        LegsIdle => (&["idle", "stand", "wait", "hover", "mapmodel"], None),
        LegsIdleCr => (&["idlecr", "crstand", "crstnd", "crouchidle", "duckidle", "crouch"], or(LegsIdle)),
        LegsTurn => (&["turn"], or(LegsIdle)),
        TorsoGetFlag | TorsoGuardBase | TorsoPatrol | TorsoFollowMe | TorsoAffirmative | TorsoNegative => {
            (&[], or(TorsoGesture))
        }
        LegsBackCr => (&[], Some((LegsWalkCr, Usage::Backwards))),
        LegsBackWalk => (&[], Some((LegsWalk, Usage::Backwards))),
    }
}

/// The index among `names` of the clip for `animation`, and how to use it. An empty name is passed over.
pub(super) fn find(animation: Animation, names: &[&str]) -> Option<(usize, Usage)> {
    let (words, stand_in) = synonyms(animation);
    let keys: Vec<_> = names.iter().map(|name| key(name)).collect();
    let position = |matches: fn(&str, &str) -> bool| {
        words.iter().find_map(|word| keys.iter().position(|key| matches(key, word)))
    };
    let by_own_name = || names.iter().position(|name| name.eq_ignore_ascii_case(animation.name()));
    let by_synonym = || position(|key, word| key.replace(' ', "") == word);
    // As in `idle1`, `gun idle` and `run_fast`.
    let by_word = || position(|key, word| key.split(|c: char| !c.is_alphabetic()).any(|part| part == word));
    if let Some(index) = by_own_name().or_else(by_synonym).or_else(by_word) {
        return Some((index, Usage::AsItIs));
    }
    let (other, usage) = stand_in?;
    let (index, _) = find(other, names)?;
    Some((index, usage))
}

/// Whether a name alone says that its clip is an animation, and not an exporter's label for the frames.
pub(crate) fn is_known(name: &str) -> bool {
    let key = key(name);
    is_single_act(name) || Animation::ALL.iter().any(|&animation| synonyms(animation).0.contains(&&*key))
}

/// Whether a name is that of something done once, such as `deathb` or `gun shoot`.
pub(super) fn is_single_act(name: &str) -> bool {
    const ACTS: [&str; 14] = [
        "attack", "dead", "death", "die", "dying", "fall", "jump", "land", "pain", "raise", "reload",
        "shoot", "taunt", "throw",
    ];
    // Quake tells variants apart by a letter.
    let is_act =
        |word: &str| ACTS.iter().any(|act| word.strip_prefix(act).is_some_and(|rest| rest.len() <= 1));
    key(name).split(|c: char| !c.is_alphabetic()).any(is_act)
}

/// A name in lower case, with spaces between its words, and without the prefix that says what it moves.
fn key(name: &str) -> String {
    let name = name.to_lowercase();
    let bare = ["both_", "legs_", "torso_", "nspa_"].iter().find_map(|prefix| name.strip_prefix(prefix));
    bare.unwrap_or(&name).replace(|c: char| !c.is_alphanumeric(), " ")
}
