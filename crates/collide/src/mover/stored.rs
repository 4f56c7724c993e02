//! A mover as serde sees it.
//!
//! Every form that a release has written must go on opening:
//!
//! | Version | Release | Fields |
//! |---|---|---|
//! | 1 | 0.2.0 | `settings`, `shape`, `ground`, `dropping`, `time`, `is_crushed` |
//! | 2 | 0.3.0 | `version`, those, `corner_nudge`, `ground_point` |

use glam::Vec2;
use serde::de::SeqAccess;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Face, Ground, Mover, MoverSettings};
use crate::math::{ToF64, narrow};
use crate::query::minkowski::DShape;
use crate::shape::{Aabb, Geometry, Shape};
use crate::world::versioned::{Version, Versioned};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Mover", deny_unknown_fields)]
struct StoredMover {
    #[serde(default)]
    version: Version<Self>,
    settings: StoredSettings,
    shape: Shape,
    ground: Option<(Face, Aabb)>,
    dropping: Option<Face>,
    time: Option<u64>,
    is_crushed: bool,
    #[serde(default)]
    corner_nudge: f32,
    #[serde(default)]
    ground_point: Option<Vec2>,
}

/// The settings that version 1 had.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename = "MoverSettings", deny_unknown_fields)]
struct StoredSettings {
    up: Vec2,
    max_slope: f32,
    step_height: f32,
    snap_distance: f32,
}

impl Versioned for StoredMover {
    const NAME: &str = "Mover";
    const NOUN: &str = "mover";
    const FIELDS: &[&str] = &[
        "version",
        "settings",
        "shape",
        "ground",
        "dropping",
        "time",
        "is_crushed",
        "corner_nudge",
        "ground_point",
    ];
    const NEWEST: u32 = 2;

    type First = StoredSettings;

    /// Settings that no game has: the version as the slope, and `f32::MIN` for all else.
    fn mark(version: u32) -> StoredSettings {
        StoredSettings {
            up: Vec2::MIN,
            max_slope: version as f32,
            step_height: f32::MIN,
            snap_distance: f32::MIN,
        }
    }

    fn marked_by(settings: &StoredSettings) -> Option<u32> {
        Some(settings.max_slope as u32).filter(|version| Self::mark(*version) == *settings)
    }

    fn read_rest<'de, A: SeqAccess<'de>>(
        version: Version<Self>,
        first: Option<StoredSettings>,
        fields: &mut A,
    ) -> Result<Self, A::Error> {
        let is_first = version.is_first();
        Ok(Self {
            version,
            settings: first.map_or_else(|| Self::next(fields), Ok)?,
            shape: Self::next(fields)?,
            ground: Self::next(fields)?,
            dropping: Self::next(fields)?,
            time: Self::next(fields)?,
            is_crushed: Self::next(fields)?,
            corner_nudge: if is_first { 0.0 } else { Self::next(fields)? },
            ground_point: if is_first { None } else { Self::next(fields)? },
        })
    }
}

impl Serialize for Mover {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let MoverSettings { up, max_slope, step_height, snap_distance, corner_nudge } = self.settings;
        let stored = StoredMover {
            version: Version::NEWEST,
            settings: StoredSettings { up, max_slope, step_height, snap_distance },
            shape: self.shape,
            ground: self.ground.map(|ground| (ground.face, ground.bounds)),
            dropping: self.dropping,
            time: self.time,
            is_crushed: self.is_crushed,
            corner_nudge,
            ground_point: self.ground.map(|ground| ground.point),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Mover {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = StoredMover::read(deserializer)?;
        let StoredSettings { up, max_slope, step_height, snap_distance } = stored.settings;
        let ground = stored.ground.map(|(face, bounds)| {
            let point =
                stored.ground_point.unwrap_or_else(|| point_of_version_1(&stored.shape, face, &bounds));
            Ground { face, point, bounds }
        });
        Ok(Self {
            settings: MoverSettings {
                up,
                max_slope,
                step_height,
                snap_distance,
                corner_nudge: stored.corner_nudge,
            },
            shape: stored.shape,
            ground,
            dropping: stored.dropping,
            time: stored.time,
            is_crushed: stored.is_crushed,
        })
    }
}

/// Version 1 did not know where the mover stood on `face`, of a body with these `bounds`. This is the part of its
/// `shape` that faces that way.
fn point_of_version_1(shape: &Shape, face: Face, bounds: &Aabb) -> Vec2 {
    match face.normal.to_f64().try_normalize() {
        Some(normal) if !(shape.is_empty() || bounds.is_empty()) => {
            narrow(DShape::of(shape.shape_ref()).boundary_point(-normal, &DShape::of(bounds.shape_ref())))
        }
        _ => Vec2::ZERO,
    }
}
