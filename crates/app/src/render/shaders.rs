//! The arena's own WGSL programs, from the files in `shaders/`.

macro_rules! wgsl {
    ($name:literal) => {
        concat!(
            include_str!("../../../../shaders/view.wgsl"),
            include_str!(concat!("../../../../shaders/", $name, ".wgsl"))
        )
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Shader {
    Scenery,
    Decal,
    Shadow,
    Outline,
    Glow,
    Line,
}

impl Shader {
    pub fn source(self) -> &'static str {
        match self {
            Self::Scenery => wgsl!("scenery"),
            Self::Decal => wgsl!("decal"),
            Self::Shadow => wgsl!("shadow"),
            Self::Outline => wgsl!("outline"),
            Self::Glow => wgsl!("glow"),
            Self::Line => wgsl!("line"),
        }
    }
}
