//! Lays the rows of `animation.cfg` end to end in the legs' and the torso's frames.

use md3::{Animation, AnimationConfig, Clip};

/// The frames of a player's two animated models, where `T` is one frame, and each row's place among them.
pub struct RowFrames<T> {
    pub legs: Vec<T>,
    pub torso: Vec<T>,
    /// Each row, with its frames numbered as in its own model.
    clips: Vec<(Animation, Clip)>,
}

/// A frame rate as the text files give it.
pub fn rounded_fps(fps: f32) -> f32 {
    (fps * 100.0).round() / 100.0
}

impl<T: Clone> RowFrames<T> {
    pub fn new() -> Self {
        Self { legs: Vec::new(), torso: Vec::new(), clips: Vec::new() }
    }

    /// The frames so far of the model that a row is numbered in. The deaths come first, and are alike in both.
    pub fn frames_of(&self, row: Animation) -> &[T] {
        if row.moves_torso() { &self.torso } else { &self.legs }
    }

    /// The frames of a row that has been added.
    pub fn clip(&self, row: Animation) -> Option<Clip> {
        self.clips.iter().find(|(added, _)| *added == row).map(|&(_, clip)| clip)
    }

    /// The first frame of a row that has been added.
    pub fn first_frame(&self, row: Animation) -> &T {
        &self.frames_of(row)[self.clip(row).map_or(0, |clip| clip.first as usize)]
    }

    /// Adds the next row, with frames of its own. The last `looping` of them loop.
    pub fn add(&mut self, row: Animation, frames: &[T], looping: usize, fps: f32) {
        let first = self.frames_of(row).len() as u32;
        self.add_shared(
            row,
            Clip { first, count: frames.len() as u32, looping: looping as u32, fps, reversed: false },
        );
        if row.moves_legs() {
            self.legs.extend_from_slice(frames);
        }
        if row.moves_torso() {
            self.torso.extend_from_slice(frames);
        }
    }

    /// Adds the next row, which plays frames that are there already.
    pub fn add_shared(&mut self, row: Animation, clip: Clip) {
        self.clips.push((row, Clip { fps: rounded_fps(clip.fps), ..clip }));
    }

    pub fn animation_cfg(&self) -> String {
        // The file numbers the legs' own frames as if they followed the torso's, which start with the gesture.
        let death_frames = self.clip(Animation::TorsoGesture).map_or(0, |clip| clip.first);
        let torso_only_frames = self.torso.len() as u32 - death_frames;
        AnimationConfig::write("sex n\nfootsteps normal", self.clips.iter().copied(), torso_only_frames)
    }
}
