//! One of a file's six directions, as a recipe spells it.

use std::fmt;

use md3::glam::Vec3;

use crate::math::nearest_axis;

const NAMED: [(&str, Vec3); 6] = [
    ("+x", Vec3::X),
    ("-x", Vec3::NEG_X),
    ("+y", Vec3::Y),
    ("-y", Vec3::NEG_Y),
    ("+z", Vec3::Z),
    ("-z", Vec3::NEG_Z),
];

/// A signed axis, as a unit vector.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Axis(pub Vec3);

impl Axis {
    /// Reads a name such as `-z`, in any case. The `+` may be left out.
    pub fn named(name: &str) -> Option<Self> {
        let is_named =
            |known: &str| known.trim_start_matches('+').eq_ignore_ascii_case(name.trim_start_matches('+'));
        NAMED.into_iter().find(|(known, _)| is_named(known)).map(|(_, direction)| Self(direction))
    }

    pub fn nearest(direction: Vec3) -> Self {
        Self(nearest_axis(direction))
    }

    pub fn is_perpendicular_to(self, other: Vec3) -> bool {
        self.0.dot(other) == 0.0
    }
}

impl fmt::Display for Axis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = NAMED.into_iter().find(|&(_, direction)| direction == self.0);
        f.write_str(named.map_or("+x", |(name, _)| name))
    }
}
