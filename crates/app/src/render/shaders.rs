//! The WGSL programs, put together from the files in `shaders/`.

macro_rules! wgsl {
    ($($name:literal),+) => {
        concat!(
            include_str!("../../../../shaders/view.wgsl"),
            $(include_str!(concat!("../../../../shaders/", $name, ".wgsl"))),+
        )
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Shader {
    Material,
    Ghost,
    Scenery,
    Shadow,
    Outline,
    Speck,
    Glow,
    Line,
}

impl Shader {
    pub fn source(self) -> &'static str {
        match self {
            Self::Material => wgsl!("keyframes", "autosprite", "material"),
            Self::Ghost => wgsl!("keyframes", "ghost"),
            Self::Scenery => wgsl!("scenery"),
            Self::Shadow => wgsl!("shadow"),
            Self::Outline => wgsl!("outline"),
            Self::Speck => wgsl!("speck"),
            Self::Glow => wgsl!("glow"),
            Self::Line => wgsl!("line"),
        }
    }
}

#[cfg(test)]
mod tests {
    use wgpu::naga::front::wgsl::parse_str;
    use wgpu::naga::valid::{Capabilities, ValidationFlags, Validator};

    use super::Shader::*;

    #[test]
    fn every_shader_is_valid_with_no_optional_capability() {
        for shader in [Material, Ghost, Scenery, Shadow, Outline, Speck, Glow, Line] {
            let source = shader.source();
            let module =
                parse_str(source).unwrap_or_else(|e| panic!("{shader:?}: {}", e.emit_to_string(source)));
            let result = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
            assert!(result.is_ok(), "{shader:?}: {}", result.unwrap_err().emit_to_string(source));
        }
    }
}
