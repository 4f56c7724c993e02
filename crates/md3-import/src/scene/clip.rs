//! Animations, and sampling them as the glTF 2.0 specification's appendix C says.

use std::sync::Arc;

use md3::glam::Vec3;

use super::{LocalPose, Scene, Transform};
use crate::math::Quat;

/// A step is taken this many seconds early, so that rounding never puts the frame at a key just before that key.
const STEP_SLACK: f32 = 1e-4;

#[derive(Clone, Default)]
pub struct Clip {
    /// No other clip in the scene has this name.
    pub name: String,
    pub channels: Vec<Channel>,
    /// How many of the clip's frames loop, where an export of `md3` says.
    pub loop_frames: Option<usize>,
}

/// The keys of one property of one node.
#[derive(Clone)]
pub struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// The keys' times in seconds: at least one, and never falling.
    pub times: Arc<[f32]>,
    /// As many numbers for each key. A cubic key is its in-tangent, its value and its out-tangent.
    pub values: Vec<f32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Interpolation {
    Step,
    Linear,
    Cubic,
}

impl Clip {
    /// The time of the first key, which need not be 0.
    pub fn start(&self) -> f32 {
        self.channels.iter().map(|channel| channel.times[0]).reduce(f32::min).unwrap_or(0.0)
    }

    /// The seconds from the first key to the last.
    pub fn duration(&self) -> f32 {
        let start = self.start();
        let ends = self.channels.iter().filter_map(|channel| channel.times.last());
        ends.map(|end| end - start).fold(0.0, f32::max)
    }

    /// The keys' times in the channel that has most.
    pub fn keys(&self) -> &[f32] {
        self.channels.iter().map(|channel| &*channel.times).max_by_key(|times| times.len()).unwrap_or(&[0.0])
    }

    /// The pose `seconds` after the first key. What the clip does not key is at rest.
    pub fn sample(&self, scene: &Scene, seconds: f32) -> LocalPose {
        let time = self.start() + seconds;
        let mut pose = LocalPose::rest(scene);
        for channel in &self.channels {
            channel.place(&mut pose.nodes[channel.node], time);
            if channel.property == Property::Weights {
                channel.sample(time, &mut pose.weights[scene.nodes[channel.node].weights.clone()]);
            }
        }
        pose
    }

    /// One node's transform at a time on the keys' own clock.
    pub fn transform(&self, scene: &Scene, node: usize, time: f32) -> Transform {
        let mut transform = scene.nodes[node].rest;
        for channel in self.channels.iter().filter(|channel| channel.node == node) {
            channel.place(&mut transform, time);
        }
        transform
    }
}

impl Channel {
    /// Sets the part of its node's transform that the channel keys, if any.
    fn place(&self, node: &mut Transform, time: f32) {
        match self.property {
            Property::Translation => node.translation = self.vector(time),
            Property::Rotation => node.rotation = self.rotation(time),
            Property::Scale => node.scale = self.vector(time),
            Property::Weights => {}
        }
    }

    /// The keys before and after `time`, and how far it is from one to the other.
    fn keys_around(&self, time: f32) -> (usize, usize, f32) {
        let slack = if self.interpolation == Interpolation::Step { STEP_SLACK } else { 0.0 };
        let next = self.times.partition_point(|&key| key <= time + slack);
        let from = next.saturating_sub(1);
        let to = next.min(self.times.len() - 1);
        if from == to || self.interpolation == Interpolation::Step {
            return (from, to, 0.0);
        }
        (from, to, (time - self.times[from]) / (self.times[to] - self.times[from]))
    }

    /// Fills `out`, which is as long as one value.
    pub fn sample(&self, time: f32, out: &mut [f32]) {
        let (from, to, t) = self.keys_around(time);
        let width = out.len();
        for (lane, out) in out.iter_mut().enumerate() {
            let value = |slot: usize| self.values[slot * width + lane];
            *out = if self.interpolation == Interpolation::Cubic {
                // Hermite's basis weighs the first value, its out-tangent, the second value and its in-tangent.
                let seconds = self.times[to] - self.times[from];
                let t2 = t * t;
                let t3 = t2 * t;
                (2.0 * t3 - 3.0 * t2 + 1.0) * value(3 * from + 1)
                    + (t3 - 2.0 * t2 + t) * seconds * value(3 * from + 2)
                    + (3.0 * t2 - 2.0 * t3) * value(3 * to + 1)
                    + (t3 - t2) * seconds * value(3 * to)
            } else {
                value(from) + (value(to) - value(from)) * t
            };
        }
    }

    pub fn vector(&self, time: f32) -> Vec3 {
        let mut value = [0.0; 3];
        self.sample(time, &mut value);
        value.into()
    }

    fn rotation(&self, time: f32) -> Quat {
        if self.interpolation == Interpolation::Cubic {
            let mut value = [0.0; 4];
            self.sample(time, &mut value);
            return Quat::from_numbers(&value);
        }
        let (from, to, t) = self.keys_around(time);
        let [from, to] = [from, to].map(|key| Quat::from_numbers(&self.values[4 * key..]));
        if t == 0.0 { from } else { from.slerp(to, t) }
    }
}
