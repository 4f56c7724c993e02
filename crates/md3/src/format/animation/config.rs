//! The games' rules for a player's `animation.cfg`.

use std::fmt;

use super::{
    Animation, Clip, NamedClip,
    clip::MAX_FRAMES,
    number_repeats,
    roles::{self, Usage},
    rows::{MAX_ROWS, Moves, REQUIRED_ROWS, Row, Rows},
};
use crate::{
    Code, Error, Warning,
    format::text::{decode, quoted},
};

/// A player's `animation.cfg`: which frames each [`Animation`] plays, and how fast.
///
/// A model that is not a player has one too, made from its own clips, so that it is played in the same way.
#[derive(Clone, Debug, PartialEq)]
pub struct AnimationConfig {
    /// The frames of each [`Animation`].
    clips: [Clip; Animation::ALL.len()],
    /// The file's own clips, then each [`Animation`] that has no row of its name.
    named: Vec<NamedClip>,
    /// How many of `named` are the file's own.
    own_count: usize,
    /// How many of Quake 3's animations have rows.
    listed_count: usize,
    /// The frames that the legs' rows count, but `lower.md3` does not hold.
    torso_only_frames: i32,
    fixed_legs: bool,
    fixed_torso: bool,
    warnings: Vec<Warning>,
}

impl AnimationConfig {
    /// Reads text, or bytes in UTF-8 or in UTF-16 with its byte order mark.
    ///
    /// # Errors
    /// If a row is not four numbers, or there are too few rows for a player. The error names the line.
    pub fn parse(text: impl AsRef<[u8]>) -> Result<Self, Error> {
        let rows = Rows::of_player(&decode(text.as_ref())?)?;
        let mut named = player_clips(&rows)?;
        let mut warnings = rows.warnings.clone();

        let torso_only_frames = torso_only_frames(&named, &rows.list);
        for (clip, row) in named.iter_mut().zip(&rows.list) {
            let skipped = if clip.moves_torso { 0.0 } else { torso_only_frames };
            let first = row.numbers[0].trunc() - skipped;
            if first < 0.0 {
                let cause = format!("{} starts at frame {first} of its model; 0 is used", clip.name);
                Warning::on_line(Code::AnimationRange, row.line, cause).add_to(&mut warnings);
            }
            clip.clip = row.clip(skipped);
        }
        number_repeats(named.iter_mut().map(|clip| &mut clip.name));

        let own_count = named.len();
        let listed_count = listed_count(&named);
        let mut clips = [Clip::all_frames(1); Animation::ALL.len()];
        for (clip, animation) in clips.iter_mut().zip(Animation::ALL) {
            let (index, usage) = player_role(animation, &named[..own_count]).ok_or_else(|| {
                let part = if animation.moves_legs() { "LEGS_" } else { "TORSO_" };
                Error::on_line(rows.list[0].line, format!("a player needs a {part} or a BOTH_ row"))
            })?;
            *clip = usage.applied_to(named[index].clip);
            if !named[index].name.eq_ignore_ascii_case(animation.name()) {
                named.push(clip_of(animation, *clip));
            }
        }
        Ok(Self {
            clips,
            named,
            own_count,
            listed_count,
            torso_only_frames: torso_only_frames as i32,
            fixed_legs: rows.fixed_legs,
            fixed_torso: rows.fixed_torso,
            warnings,
        })
    }

    /// The config of a model that is not in three parts. If it has no clips, every animation is [`Clip::all_frames`].
    pub(crate) fn of_model(named: &[NamedClip], frame_count: usize) -> Self {
        let all_frames = Clip::all_frames(frame_count.min(MAX_FRAMES as usize));
        let clip_for = |animation| model_clip(animation, named, all_frames);
        Self {
            clips: if named.is_empty() { [all_frames; _] } else { Animation::ALL.map(clip_for) },
            named: named.to_vec(),
            own_count: named.len(),
            listed_count: REQUIRED_ROWS,
            torso_only_frames: 0,
            fixed_legs: false,
            fixed_torso: false,
            warnings: Vec::new(),
        }
    }

    /// The same config, whose warnings name `file`.
    pub(crate) fn with_warnings_in(self, file: impl fmt::Display) -> Self {
        Self { warnings: self.warnings.into_iter().map(|warning| warning.in_file(&file)).collect(), ..self }
    }

    /// Writes an `animation.cfg`: the lines in `keywords`, such as `sex f`, and then one row for each of `rows`.
    ///
    /// The game knows rows by their position, so they must be in the order of [`Animation::ALL`]. A file numbers the
    /// legs' frames as if `lower.md3` held the torso's too, so `torso_only_frames` is added to each `LEGS_` row.
    ///
    /// ```
    /// use md3::{Animation, AnimationConfig, Clip};
    ///
    /// let text = AnimationConfig::write("sex f", [(Animation::LegsRun, Clip::all_frames(8))], 30);
    /// assert!(text.ends_with("30\t8\t8\t15\t// LEGS_RUN\n"));
    /// ```
    pub fn write(
        keywords: &str,
        rows: impl IntoIterator<Item = (Animation, Clip)>,
        torso_only_frames: u32,
    ) -> String {
        let mut text = match keywords.trim() {
            "" => String::new(),
            keywords => format!("{keywords}\n\n"),
        };
        text += "// first frame, frames, looping frames, frames a second\n\n";
        for (animation, Clip { first, count, looping, fps, reversed }) in rows {
            let first = if animation.moves_torso() { first } else { first.saturating_add(torso_only_frames) };
            let sign = if reversed { "-" } else { "" };
            text += &format!("{first}\t{sign}{count}\t{looping}\t{fps}\t// {animation}\n");
        }
        text
    }

    /// Every row, in the file's order, with those that Quake 3 does not know.
    pub fn clips(&self) -> &[NamedClip] {
        &self.named[..self.own_count]
    }

    /// One of the [`clips`](Self::clips) by its name, in any case, or else one of a player's [`Animation`]s that
    /// has no row.
    ///
    /// # Errors
    /// If there is no such clip. The error suggests the nearest name.
    pub fn clip_named(&self, name: &str) -> Result<&NamedClip, Error> {
        NamedClip::find(&self.named, name)
    }

    /// The frames of an animation. An optional row that the file lacks is `TORSO_GESTURE`'s. Where the rows have
    /// other games' names, it is the nearest in meaning.
    #[inline]
    pub fn clip(&self, animation: Animation) -> Clip {
        self.clips[animation as usize]
    }

    /// The animations that have a row of their own in the file: the first 25 to 31 of [`Animation::ALL`].
    pub fn listed(&self) -> &'static [Animation] {
        &Animation::ALL[..self.listed_count]
    }

    /// A clip's first frame as its row gives it. The rows of the legs also count the torso's frames, which
    /// `lower.md3` does not hold.
    pub fn first_in_row(&self, clip: &NamedClip) -> i64 {
        i64::from(clip.clip.first) + i64::from(if clip.moves_torso { 0 } else { self.torso_only_frames })
    }

    /// Whether the legs should never turn or lean apart from the torso.
    pub fn fixed_legs(&self) -> bool {
        self.fixed_legs
    }

    /// Whether the torso should never pitch.
    pub fn fixed_torso(&self) -> bool {
        self.fixed_torso
    }

    /// What was skipped or corrected.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

/// The rows that Quake 3 needs for a player, in its order.
pub(crate) fn game_rows(rows: &Rows) -> Vec<&Row> {
    if !rows.goes_by_name() {
        return rows.list.iter().take(MAX_ROWS).collect();
    }
    let clips = player_clips(rows).unwrap_or_default();
    let listed = &Animation::ALL[..listed_count(&clips)];
    let roles = listed.iter().filter_map(|&animation| player_role(animation, &clips));
    roles.map(|(index, _)| &rows.list[index]).collect()
}

/// A player's rows, each with its name and the parts that it moves, and with its first frame as written.
fn player_clips(rows: &Rows) -> Result<Vec<NamedClip>, Error> {
    let goes_by_name = rows.goes_by_name();
    let mut clips = Vec::new();
    for (index, row) in rows.list.iter().enumerate() {
        let in_this_place = Animation::ALL[..MAX_ROWS].get(index).copied();
        let clip = if goes_by_name {
            clip_by_name(row, in_this_place)?
        } else {
            clip_by_place(row, index, in_this_place)
        };
        // The game, too, ignores the rows after those that it knows.
        let Some(clip) = clip else { break };
        clips.push(clip);
    }
    Ok(clips)
}

fn clip_by_name(row: &Row, in_this_place: Option<Animation>) -> Result<Option<NamedClip>, Error> {
    let Some(name) = &row.name else { return Ok(None) };
    match (row.moves(), in_this_place) {
        (Some(moves), _) => Ok(Some(named_clip(name, row.clip(0.0), moves))),
        // `RUN` in the place of `LEGS_RUN`.
        (None, Some(animation)) if animation.name().ends_with(&name.to_uppercase()) => {
            Ok(Some(clip_of(animation, row.clip(0.0))))
        }
        (None, _) => {
            let cause = "does not start with BOTH_, TORSO_ or LEGS_, so the part that it moves is unknown";
            Err(Error::on_line(row.line, format!("{} {cause}", quoted(name))))
        }
    }
}

/// After Quake 3's required rows, one with a name of a mod's own is a further clip.
fn clip_by_place(row: &Row, index: usize, in_this_place: Option<Animation>) -> Option<NamedClip> {
    match (&row.name, row.moves()) {
        (Some(name), Some(moves)) if index >= REQUIRED_ROWS && Animation::named(name).is_none() => {
            Some(named_clip(name, row.clip(0.0), moves))
        }
        _ => Some(clip_of(in_this_place?, row.clip(0.0))),
    }
}

fn named_clip(name: &str, clip: Clip, moves: Moves) -> NamedClip {
    NamedClip { name: name.into(), clip, moves_legs: moves.legs, moves_torso: moves.torso }
}

fn clip_of(animation: Animation, clip: Clip) -> NamedClip {
    named_clip(animation.name(), clip, Moves { legs: animation.moves_legs(), torso: animation.moves_torso() })
}

/// The legs' rows count the torso's own frames, which come before them but are not in `lower.md3`.
fn torso_only_frames(clips: &[NamedClip], rows: &[Row]) -> f32 {
    let first_of_torso = clips.iter().position(|clip| clip.moves_torso && !clip.moves_legs);
    let first_of_legs = clips.iter().position(|clip| clip.moves_legs && !clip.moves_torso);
    let first_frame = |row: usize| rows[row].numbers[0].trunc();
    match (first_of_torso, first_of_legs) {
        (Some(torso), Some(legs)) if torso < legs => first_frame(legs) - first_frame(torso),
        _ => 0.0,
    }
}

/// Quake 3's required animations, and as many of its optional ones as follow without a gap.
fn listed_count(clips: &[NamedClip]) -> usize {
    let is_there =
        |animation: &&Animation| clips.iter().any(|clip| clip.name.eq_ignore_ascii_case(animation.name()));
    REQUIRED_ROWS + Animation::ALL[REQUIRED_ROWS..MAX_ROWS].iter().take_while(is_there).count()
}

/// The index of the clip that plays an animation, among those that `can_play` it, and how to use that clip. A clip
/// with no frames plays only the animation that it is named after.
fn role(
    animation: Animation,
    clips: &[NamedClip],
    can_play: impl Fn(&NamedClip) -> bool,
) -> Option<(usize, Usage)> {
    let fits = |named| can_play(named) && (named.clip.count > 0 || Animation::named(&named.name).is_some());
    let names: Vec<&str> = clips.iter().map(|named| if fits(named) { &*named.name } else { "" }).collect();
    roles::find(animation, &names)
}

/// The [`role`] among a player's clips, or else what the part does at rest, or else any clip of that part.
fn player_role(animation: Animation, clips: &[NamedClip]) -> Option<(usize, Usage)> {
    let is_of_legs = animation.moves_legs();
    let at_rest = if is_of_legs { Animation::LegsIdle } else { Animation::TorsoStand };
    let moves_part = |named: &NamedClip| if is_of_legs { named.moves_legs } else { named.moves_torso };
    let moves_part_alone = |named: &NamedClip| moves_part(named) && named.moves_legs != named.moves_torso;
    let any_clip = || clips.iter().position(moves_part_alone).or_else(|| clips.iter().position(moves_part));
    role(animation, clips, moves_part)
        .or_else(|| role(at_rest, clips, moves_part))
        .or_else(|| Some((any_clip()?, Usage::AsItIs)))
}

/// The frames that a model which is not in three parts shows for one of Quake 3's animations.
fn model_clip(animation: Animation, clips: &[NamedClip], last_resort: Clip) -> Clip {
    use Animation::*;

    let find = |animation| {
        let (index, usage) = role(animation, clips, |named| named.moves_legs)?;
        Some(usage.applied_to(clips[index].clip))
    };
    let idle = || {
        let first_that = |is_fit: fn(&Clip) -> bool| clips.iter().map(|named| named.clip).find(is_fit);
        let any_clip = first_that(|clip| clip.looping > 0).or(first_that(|clip| clip.count > 0));
        find(LegsIdle).or(any_clip).unwrap_or(last_resort)
    };
    let own = find(animation);
    match animation {
        // The dead stay down, and a model that cannot die stands still.
        BothDeath1 | BothDeath2 | BothDeath3 | BothDead1 | BothDead2 | BothDead3 => {
            let still = |idle: Clip| Clip { first: idle.frame(0), count: 1, ..idle };
            Clip { looping: 0, ..own.unwrap_or_else(|| still(idle())) }
        }
        LegsJump | LegsJumpB | LegsLand | LegsLandB => own.unwrap_or_else(idle),
        // All else goes on for as long as it is asked for.
        _ => {
            let clip = own.unwrap_or_else(idle);
            if clip.looping == 0 { Clip { looping: clip.count, ..clip } } else { clip }
        }
    }
}
