//! The flags that choose a model's frames, and how they combine with `--animation`.

use clap::Args;
use md3::{Asset, Blend, Clip, Part, Piece, PieceKind};

use super::flags::parse_number;
use crate::platform::error::{Error, Result};
use crate::platform::terminal;
use crate::viewer::preview::{Playback, Playhead, animated_pieces};

#[derive(Args)]
pub(super) struct FrameFlags {
    /// A fractional frame: 2.4 is 0.6 of frame 2 and 0.4 of frame 3. For a player, of both legs and torso
    #[arg(long, value_name = "F", value_parser = parse_number, allow_negative_numbers = true)]
    frame: Option<f32>,
    /// A frame of a player's lower.md3 [default: the first of LEGS_IDLE]
    #[arg(long, value_name = "F", value_parser = parse_number, allow_negative_numbers = true)]
    legs: Option<f32>,
    /// A frame of a player's upper.md3 [default: the first of TORSO_STAND]
    #[arg(long, value_name = "F", value_parser = parse_number, allow_negative_numbers = true)]
    torso: Option<f32>,
}

/// One flag that says what the legs, the torso or both do.
struct Setting {
    /// The flag as the user would write it.
    flag: String,
    /// Whether the flag is for the legs, and whether for the torso.
    parts: [bool; 2],
    action: Action,
}

enum Action {
    Hold(f32),
    Play(Clip),
}

impl FrameFlags {
    /// Whether the legs were given a frame, and whether the torso was.
    pub fn are_given(&self) -> [bool; 2] {
        [self.legs, self.torso].map(|own| own.or(self.frame).is_some())
    }

    /// What the legs and the torso do under these flags and the named `animations`. A part that none of them is for
    /// is held at rest. `--legs` and `--torso` win over `--frame`, and an animation over all before it.
    ///
    /// # Errors
    /// If an animation is unknown, or a flag would have no effect.
    pub fn playback(&self, asset: &Asset, animations: &[String]) -> Result<Playback> {
        let settings = self.settings(asset, animations)?;
        // For each part, the index of the last setting that is for it.
        let winners = [0, 1].map(|part| settings.iter().rposition(|setting| setting.parts[part]));
        for (index, setting) in settings.iter().enumerate() {
            if !winners.contains(&Some(index))
                && let Some(winner) = winners[usize::from(!setting.parts[0])]
            {
                let winner = &settings[winner].flag;
                return Err(Error::new(format!("{} and {winner} both set the pose; give one", setting.flag)));
            }
        }

        let assembly = asset.assembly();
        let mut playback = Playback { clips: [None; 2], held: Playhead::at_rest(assembly).frames };
        for (part, piece) in animated_pieces(assembly).iter().enumerate() {
            match winners[part].map(|index| &settings[index].action) {
                Some(&Action::Hold(frame)) => playback.held[part] = frame_of(piece, frame, asset.name()),
                Some(&Action::Play(clip)) => playback.clips[part] = Some(clip),
                None => {}
            }
        }
        Ok(playback)
    }

    /// The flags that were given, from the weakest to the strongest.
    fn settings(&self, asset: &Asset, animations: &[String]) -> Result<Vec<Setting>> {
        let is_player = asset.player().is_some();
        if !is_player && self.legs.or(self.torso).is_some() {
            let name = asset.name();
            return Err(Error::new(format!(
                "{name}: is not a player; use --frame in place of --legs and --torso"
            )));
        }
        let mut settings = Vec::new();
        for (flag, frame, parts) in [
            ("--frame", self.frame, [true, is_player]),
            ("--legs", self.legs, [true, false]),
            ("--torso", self.torso, [false, true]),
        ] {
            if let Some(frame) = frame {
                settings.push(Setting {
                    flag: format!("{flag} {frame}"),
                    parts,
                    action: Action::Hold(frame),
                });
            }
        }
        for name in animations {
            let named = asset
                .clip(name)
                .map_err(|error| Error::new(format!("{error} (`md3-arena info` lists them)")))?;
            let parts = [named.moves_legs, named.moves_torso && is_player];
            settings.push(Setting {
                flag: format!("--animation {name}"),
                parts,
                action: Action::Play(named.clip),
            });
        }
        Ok(settings)
    }
}

/// A frame of one piece of the model called `name`. One out of range gives the nearest, with a warning.
fn frame_of(piece: &Piece, frame: f32, name: &str) -> Blend {
    let model = piece.model();
    let last = model.frame_count().saturating_sub(1);
    if !(0.0..=last as f32).contains(&frame) {
        let it_has = match piece.kind {
            PieceKind::Part(Part::Legs) => "its legs have",
            PieceKind::Part(Part::Torso) => "its torso has",
            _ => "it has",
        };
        terminal::warn(format_args!(
            "{name}: there is no frame {frame}; {it_has} frames 0 to {last}, so the nearest is used"
        ));
    }
    model.clamp(frame)
}
