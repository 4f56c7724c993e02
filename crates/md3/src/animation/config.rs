//! The game's rules for `animation.cfg`.

use std::path::Path;

use super::{
    Animation, Clip,
    rows::{MOST_ROWS, REQUIRED_ROWS, Rows},
};
use crate::{Code, Error, Warning, files::FileRef, text::decode};

/// Keeps a [`Track`](super::Track) small. The game's own limit is 1,024.
const MOST_FRAMES: f32 = u16::MAX as f32;
/// The game counts whole milliseconds, so it can go no faster.
const MOST_FPS: f32 = 1000.0;

/// A player's `animation.cfg`: which frames each [`Animation`] plays, and how fast.
#[derive(Clone, Debug, PartialEq)]
pub struct AnimationConfig {
    clips: [Clip; Animation::ALL.len()],
    row_count: usize,
    fixed_legs: bool,
    fixed_torso: bool,
    warnings: Vec<Warning>,
}

impl AnimationConfig {
    /// Reads a file on disk.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load(&FileRef::on_disk(path.as_ref()))
    }

    /// For a model that has no config: every animation is [`Clip::all_frames`].
    pub(crate) fn looping_all(frame_count: usize) -> Self {
        let clips = Animation::ALL.map(|_| Clip::all_frames(frame_count.min(MOST_FRAMES as usize)));
        Self { clips, row_count: REQUIRED_ROWS, fixed_legs: false, fixed_torso: false, warnings: Vec::new() }
    }

    pub(crate) fn load(file: &FileRef) -> Result<Self, Error> {
        let mut config = Self::parse(file.read_text()?).map_err(|error| error.in_file(file))?;
        config.warnings = config.warnings.into_iter().map(|warning| warning.in_file(file)).collect();
        Ok(config)
    }

    /// Reads text, or bytes in any common encoding. An error names the line.
    pub fn parse(text: impl AsRef<[u8]>) -> Result<Self, Error> {
        let mut parsed = Rows::parse(&decode(text.as_ref())?)?;
        let rows: Vec<_> = parsed.iter().collect();
        let first_of = |animation: Animation| rows[animation as usize].0[0].trunc();
        // The rows count the torso's frames, which lower.md3 does not hold.
        let torso_frames = first_of(Animation::LegsWalkCr) - first_of(Animation::TorsoGesture);

        let clips = Animation::ALL.map(|animation| {
            let (source, backwards) = match animation {
                Animation::LegsBackCr => (Animation::LegsWalkCr, true),
                Animation::LegsBackWalk => (Animation::LegsWalk, true),
                _ if animation as usize >= rows.len() => (Animation::TorsoGesture, false),
                _ => (animation, false),
            };
            let ([first, count, looping, fps], line) = rows[source as usize];
            let first = first.trunc() - if source.moves_torso() { 0.0 } else { torso_frames };
            if first < 0.0 && source == animation {
                let cause = format!("{animation} starts at frame {first} of its model; 0 is used");
                Warning::on_line(Code::AnimationRange, line, cause).add_to(&mut parsed.warnings);
            }
            let whole = |frames: f32| frames.clamp(0.0, MOST_FRAMES) as u32;
            Clip {
                first: whole(first),
                count: whole(count.abs()),
                looping: whole(looping),
                fps: if fps > 0.0 { fps.clamp(1.0 / MOST_FPS, MOST_FPS) } else { 1.0 },
                reversed: (count < 0.0) != backwards,
            }
        });
        let Rows { fixed_legs, fixed_torso, warnings, .. } = parsed;
        Ok(Self { clips, row_count: rows.len().min(MOST_ROWS), fixed_legs, fixed_torso, warnings })
    }

    /// The frames of an animation. An optional row that the file lacks is `TORSO_GESTURE`'s.
    #[inline]
    pub fn clip(&self, animation: Animation) -> Clip {
        self.clips[animation as usize]
    }

    /// The animations that have a row of their own in the file: the first 25 to 31 of [`Animation::ALL`].
    pub fn listed(&self) -> &'static [Animation] {
        &Animation::ALL[..self.row_count]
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
