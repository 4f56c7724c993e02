//! Animations, and sampling them as the glTF 2.0 specification's appendix C says.

use std::sync::Arc;

use md3::glam::{Quat, Vec3};

use crate::scene::{Scene, Transform};

#[derive(Clone, Default)]
pub struct Clip {
    /// Unique in the scene.
    pub name: String,
    pub channels: Vec<Channel>,
    /// How many of its frames loop, where an export of `md3` says.
    pub loop_frames: Option<usize>,
}

#[derive(Clone)]
pub struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// Never empty, and never falling.
    pub times: Arc<[f32]>,
    /// The same number for each time. A cubic key is its in-tangent, its value and its out-tangent.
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

/// Each node's transform from its parent's, and each morph weight.
#[derive(Clone)]
pub struct LocalPose {
    pub nodes: Vec<Transform>,
    pub weights: Vec<f32>,
}

impl LocalPose {
    pub fn rest(scene: &Scene) -> Self {
        Self { nodes: scene.nodes.iter().map(|node| node.rest).collect(), weights: scene.weights.clone() }
    }

    pub fn mixed(mut self, other: &Self, amount: f32) -> Self {
        for (ours, theirs) in self.nodes.iter_mut().zip(&other.nodes) {
            ours.translation = ours.translation.lerp(theirs.translation, amount);
            ours.rotation = ours.rotation.slerp(theirs.rotation, amount).normalize();
            ours.scale = ours.scale.lerp(theirs.scale, amount);
        }
        self.weights
            .iter_mut()
            .zip(&other.weights)
            .for_each(|(ours, theirs)| *ours += (theirs - *ours) * amount);
        self
    }
}

impl Clip {
    /// The time of its first key, which need not be 0.
    pub fn start(&self) -> f32 {
        self.channels.iter().map(|channel| channel.times[0]).reduce(f32::min).unwrap_or(0.0)
    }

    pub fn duration(&self) -> f32 {
        let start = self.start();
        self.channels
            .iter()
            .flat_map(|channel| channel.times.last())
            .fold(0.0, |most, end| most.max(end - start))
    }

    /// The keys' times in the channel that has most.
    pub fn keys(&self) -> &[f32] {
        self.channels.iter().map(|channel| &*channel.times).max_by_key(|times| times.len()).unwrap_or(&[0.0])
    }

    /// The pose `seconds` after the first key. What the clip does not key is at rest.
    pub fn sample(&self, scene: &Scene, seconds: f32) -> LocalPose {
        let (mut pose, time) = (LocalPose::rest(scene), self.start() + seconds);
        for channel in &self.channels {
            let node = &mut pose.nodes[channel.node];
            let mut value = [0.0; 4];
            match channel.property {
                Property::Weights => {
                    channel.sample(time, &mut pose.weights[scene.nodes[channel.node].weights.clone()]);
                }
                Property::Rotation => node.rotation = channel.rotation(time),
                Property::Translation => {
                    channel.sample(time, &mut value[..3]);
                    node.translation = Vec3::from_slice(&value);
                }
                Property::Scale => {
                    channel.sample(time, &mut value[..3]);
                    node.scale = Vec3::from_slice(&value);
                }
            }
        }
        pose
    }
}

/// A quaternion from a file, made unit length.
pub fn unit_rotation(numbers: &[f32]) -> Quat {
    let rotation = Quat::from_slice(numbers);
    if rotation.length_squared().is_normal() { rotation.normalize() } else { Quat::IDENTITY }
}

impl Channel {
    /// The keys before and after `time`, and how far it is from one to the other.
    fn span(&self, time: f32) -> (usize, usize, f32) {
        let next = self.times.partition_point(|&key| key <= time);
        let (from, to) = (next.saturating_sub(1), next.min(self.times.len() - 1));
        let is_held = from == to || self.interpolation == Interpolation::Step;
        (
            from,
            to,
            if is_held { 0.0 } else { (time - self.times[from]) / (self.times[to] - self.times[from]) },
        )
    }

    fn sample(&self, time: f32, out: &mut [f32]) {
        let ((from, to, t), width) = (self.span(time), out.len());
        for (lane, out) in out.iter_mut().enumerate() {
            let value = |slot: usize| self.values[slot * width + lane];
            *out = if self.interpolation == Interpolation::Cubic {
                let (t2, t3, seconds) = (t * t, t * t * t, self.times[to] - self.times[from]);
                (2.0 * t3 - 3.0 * t2 + 1.0) * value(3 * from + 1)
                    + (t3 - 2.0 * t2 + t) * seconds * value(3 * from + 2)
                    + (3.0 * t2 - 2.0 * t3) * value(3 * to + 1)
                    + (t3 - t2) * seconds * value(3 * to)
            } else {
                value(from) + (value(to) - value(from)) * t
            };
        }
    }

    fn rotation(&self, time: f32) -> Quat {
        if self.interpolation == Interpolation::Cubic {
            let mut value = [0.0; 4];
            self.sample(time, &mut value);
            return unit_rotation(&value);
        }
        let (from, to, t) = self.span(time);
        let [from, to] = [from, to].map(|key| unit_rotation(&self.values[4 * key..]));
        if t == 0.0 { from } else { from.slerp(to, t).normalize() }
    }
}
