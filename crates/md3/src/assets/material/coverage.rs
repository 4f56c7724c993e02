//! How a plain image's alpha is drawn by the engines that use it.

use super::{AlphaTest, Factor, ImageRef, Material};

#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "images"), allow(dead_code, reason = "only pixels tell the kinds apart"))]
pub(super) enum Coverage {
    Opaque,
    /// Solid or clear but for its edges, as fur and leaves are. A test needs no sorting, so overlaps come out right.
    CutOut,
    /// Largely in between, as glass is.
    Translucent,
}

impl Coverage {
    /// An image that cannot be decoded is reported by whatever draws it.
    #[cfg(feature = "images")]
    pub fn of(image: &ImageRef) -> Self {
        let mut clear = 0_u64;
        let mut between = 0_u64;
        let mut solid = 0_u64;
        for [.., alpha] in image.load().map(|image| image.rgba).unwrap_or_default().as_chunks::<4>().0 {
            match alpha {
                0..16 => clear += 1,
                16..240 => between += 1,
                _ => solid += 1,
            }
        }
        match (clear, between) {
            (0, 0) => Self::Opaque,
            _ if 2 * between > solid => Self::Translucent,
            _ => Self::CutOut,
        }
    }

    #[cfg(not(feature = "images"))]
    pub fn of(_: &ImageRef) -> Self {
        Self::CutOut
    }

    /// The material of a plain image, which has one stage, drawn with this coverage.
    pub fn applied_to(self, mut plain: Material) -> Material {
        let stage = &mut plain.stages[0];
        match self {
            Self::Opaque => {}
            Self::CutOut => stage.alpha_test = Some(AlphaTest::Ge128),
            Self::Translucent => {
                stage.blend = Some((Factor::SrcAlpha, Factor::OneMinusSrcAlpha));
                stage.alpha_test = Some(AlphaTest::Gt0);
                plain.sort = Material::SORT_BLEND;
            }
        }
        plain
    }
}
