//! The games' rules for a player's `animation.cfg`.

use std::fmt;

use super::{
    Animation, Clip, NamedClip,
    clip::MOST_FRAMES,
    number_repeats,
    roles::{self, Usage},
    rows::{MOST_ROWS, REQUIRED_ROWS, Row, Rows},
};
use crate::{
    Code, Error, Warning,
    format::text::{decode, quoted},
};

/// A player's `animation.cfg`: which frames each [`Animation`] plays, and how fast.
#[derive(Clone, Debug, PartialEq)]
pub struct AnimationConfig {
    clips: [Clip; Animation::ALL.len()],
    /// The file's own clips, then each [`Animation`] that has no row of its name.
    named: Vec<NamedClip>,
    own_count: usize,
    listed_count: usize,
    torso_frames: i32,
    fixed_legs: bool,
    fixed_torso: bool,
    warnings: Vec<Warning>,
}

/// A player's rows, each with its name and the parts that it moves, and with its first frame as written.
fn player_clips(rows: &Rows) -> Result<Vec<NamedClip>, Error> {
    let by_name = rows.goes_by_name();
    let mut clips = Vec::new();
    for (index, row) in rows.list.iter().enumerate() {
        let in_order = Animation::ALL[..MOST_ROWS].get(index);
        let is_extra = |name: &&String| row.parts().is_some() && Animation::named(name).is_none();
        let extra = row.name.as_ref().filter(|name| index >= REQUIRED_ROWS && is_extra(name));
        let own = |own: &Animation| (own.name(), [own.moves_legs(), own.moves_torso()]);
        let (name, [moves_legs, moves_torso]) = match (in_order, &row.name, row.parts()) {
            (_, Some(name), Some(parts)) if by_name || extra.is_some() => (&**name, parts),
            (Some(animation), ..) if !by_name => own(animation),
            // `RUN` in the place of `LEGS_RUN`.
            (Some(animation), Some(name), _) if animation.name().ends_with(&name.to_uppercase()) => {
                own(animation)
            }
            (_, Some(name), None) if by_name => {
                let cause = format!("{} does not start with BOTH_, TORSO_ or LEGS_", quoted(name));
                return Err(Error::on_line(row.line, cause + ", so the part that it moves is unknown"));
            }
            // The game ignores it too.
            _ => break,
        };
        clips.push(NamedClip { name: name.into(), clip: row.clip(0.0), moves_legs, moves_torso });
    }
    Ok(clips)
}

/// The clip that plays an animation. Clips with no frames, or for another part, cannot.
fn role(animation: Animation, clips: &[NamedClip], is_player: bool) -> Option<(usize, Usage)> {
    let fits = |named: &NamedClip| {
        let moves = if animation.moves_legs() || !is_player { named.moves_legs } else { named.moves_torso };
        moves && (named.clip.count > 0 || Animation::named(&named.name).is_some())
    };
    let names: Vec<_> = clips.iter().map(|named| if fits(named) { &*named.name } else { "" }).collect();
    roles::find(animation, &names)
}

/// [`role`], or else what the part does at rest, or else any clip of that part.
fn player_role(animation: Animation, clips: &[NamedClip]) -> Option<(usize, Usage)> {
    let legs = animation.moves_legs();
    let rest = if legs { Animation::LegsIdle } else { Animation::TorsoStand };
    let is_own = |named: &NamedClip| (named.moves_legs, named.moves_torso) == (legs, !legs);
    let is_shared = |named: &NamedClip| named.moves_legs && named.moves_torso;
    role(animation, clips, true).or_else(|| role(rest, clips, true)).or_else(|| {
        Some((clips.iter().position(is_own).or_else(|| clips.iter().position(is_shared))?, Usage::AsItIs))
    })
}

fn used(clip: Clip, usage: Usage) -> Clip {
    match usage {
        Usage::AsItIs => clip,
        Usage::Backwards => Clip { reversed: !clip.reversed, ..clip },
        Usage::LastFrame => Clip { first: clip.frame(clip.last_step()), count: 1, looping: 0, ..clip },
    }
}

/// The rows that Quake 3 needs for a player, in its order.
pub(crate) fn game_rows(rows: &Rows) -> Vec<&Row> {
    if !rows.goes_by_name() {
        return rows.list.iter().take(MOST_ROWS).collect();
    }
    let clips = player_clips(rows).unwrap_or_default();
    let roles =
        Animation::ALL[..listed_count(&clips)].iter().map(|&animation| player_role(animation, &clips));
    roles.flatten().map(|(index, _)| &rows.list[index]).collect()
}

/// Quake 3's required animations, and as many of its optional ones as follow without a gap.
fn listed_count(clips: &[NamedClip]) -> usize {
    let is_there =
        |animation: &&Animation| clips.iter().any(|clip| clip.name.eq_ignore_ascii_case(animation.name()));
    REQUIRED_ROWS + Animation::ALL[REQUIRED_ROWS..MOST_ROWS].iter().take_while(is_there).count()
}

impl AnimationConfig {
    /// For a single model that stands in for a player. If it has no clips, every animation is
    /// [`Clip::all_frames`].
    pub(crate) fn of_model(named: &[NamedClip], frame_count: usize) -> Self {
        let first = named.iter().map(|named| named.clip).find(|clip| clip.count > 0);
        let loops = named.iter().map(|named| named.clip).find(|clip| clip.looping > 0);
        let find = |animation| role(animation, named, false).map(|(at, usage)| used(named[at].clip, usage));
        let all_frames = Clip::all_frames(frame_count.min(MOST_FRAMES as usize));
        let idle = find(Animation::LegsIdle).or(loops).or(first).unwrap_or(all_frames);
        let clips = Animation::ALL.map(|animation| {
            use Animation::*;
            let clip = find(animation).unwrap_or(idle);
            match animation {
                _ if named.is_empty() => clip,
                BothDeath1 | BothDeath2 | BothDeath3 | BothDead1 | BothDead2 | BothDead3 => {
                    let still = Clip { first: idle.frame(0), count: 1, ..idle };
                    Clip { looping: 0, ..find(animation).unwrap_or(still) }
                }
                LegsJump | LegsJumpB | LegsLand | LegsLandB => clip,
                _ if clip.looping == 0 => Clip { looping: clip.count, ..clip },
                _ => clip,
            }
        });
        Self {
            clips,
            named: named.to_vec(),
            own_count: named.len(),
            listed_count: REQUIRED_ROWS,
            torso_frames: 0,
            fixed_legs: false,
            fixed_torso: false,
            warnings: Vec::new(),
        }
    }

    /// The same config, whose warnings name `file`.
    pub(crate) fn with_warnings_in(self, file: impl fmt::Display) -> Self {
        Self { warnings: self.warnings.into_iter().map(|warning| warning.in_file(&file)).collect(), ..self }
    }

    /// Reads text, or bytes in any common encoding. An error names the line.
    pub fn parse(text: impl AsRef<[u8]>) -> Result<Self, Error> {
        let rows = Rows::of_player(&decode(text.as_ref())?)?;
        let mut named = player_clips(&rows)?;
        let mut warnings = rows.warnings.clone();

        // The legs' rows count the torso's frames, which lower.md3 does not hold.
        let first_of = |parts: (bool, bool)| {
            let index = named.iter().position(|clip| (clip.moves_legs, clip.moves_torso) == parts)?;
            Some((index, rows.list[index].numbers[0].trunc()))
        };
        let torso_frames = match (first_of((false, true)), first_of((true, false))) {
            (Some(torso), Some(legs)) if torso.0 < legs.0 => legs.1 - torso.1,
            _ => 0.0,
        };
        for (clip, row) in named.iter_mut().zip(&rows.list) {
            let skipped = if clip.moves_torso { 0.0 } else { torso_frames };
            let first = row.numbers[0].trunc() - skipped;
            if first < 0.0 {
                let cause = format!("{} starts at frame {first} of its model; 0 is used", clip.name);
                Warning::on_line(Code::AnimationRange, row.line, cause).add_to(&mut warnings);
            }
            clip.clip = row.clip(skipped);
        }
        number_repeats(named.iter_mut().map(|clip| &mut clip.name));

        let (own_count, listed_count) = (named.len(), listed_count(&named));
        let mut clips = [Clip::all_frames(1); Animation::ALL.len()];
        for (clip, animation) in clips.iter_mut().zip(Animation::ALL) {
            let (index, usage) = player_role(animation, &named[..own_count]).ok_or_else(|| {
                let part = if animation.moves_legs() { "LEGS_" } else { "TORSO_" };
                Error::on_line(rows.list[0].line, format!("a player needs a {part} or a BOTH_ row"))
            })?;
            *clip = used(named[index].clip, usage);
            if !named[index].name.eq_ignore_ascii_case(animation.name()) {
                let (moves_legs, moves_torso) = (animation.moves_legs(), animation.moves_torso());
                named.push(NamedClip { name: animation.name().into(), clip: *clip, moves_legs, moves_torso });
            }
        }
        let Rows { fixed_legs, fixed_torso, .. } = rows;
        Ok(Self {
            clips,
            named,
            own_count,
            listed_count,
            torso_frames: torso_frames as i32,
            fixed_legs,
            fixed_torso,
            warnings,
        })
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
    /// has no row. A mistyped name suggests the nearest.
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
        i64::from(clip.clip.first) + i64::from(if clip.moves_torso { 0 } else { self.torso_frames })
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
