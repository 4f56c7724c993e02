//! What the host's render pass is like.

use wgpu::TextureFormat;

/// What your render pass is like, and how finely to sample textures.
///
/// ```
/// use md3_wgpu::Options;
/// use wgpu::TextureFormat;
///
/// let options = Options::new(TextureFormat::Bgra8Unorm, TextureFormat::Depth32Float)
///     .with_samples(4)
///     .with_reversed_depth(true);
/// assert!(!options.linear_output);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The format of the pass's one colour attachment.
    pub color_format: TextureFormat,
    /// The format of the pass's depth attachment. A stencil is left alone.
    pub depth_format: TextureFormat,
    /// The samples for each pixel, in both attachments. The default is 1.
    pub samples: u32,
    /// Whether what is nearer has the greater depth, so that the pass clears to 0. The default is false.
    pub reversed_depth: bool,
    /// Whether to write linear light, in place of sRGB-encoded values. The default is true for sRGB formats, which
    /// encode it themselves, and for floating-point ones. Quake 3 blends encoded values, so translucent surfaces
    /// look most like the game's on a plain `Unorm` target.
    pub linear_output: bool,
    /// How textures are sampled. The default is [`Filter::Anisotropic`].
    pub filter: Filter,
}

/// How textures are sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Filter {
    /// Samples within the nearest mip level. Choose this on a software driver, where the other is many times slower.
    Bilinear,
    /// Blends mip levels, and takes up to eight samples where a surface is seen aslant.
    Anisotropic,
}

impl Options {
    /// The defaults for a pass with these attachments.
    pub fn new(color_format: TextureFormat, depth_format: TextureFormat) -> Self {
        let is_float = matches!(
            color_format,
            TextureFormat::Rgba16Float | TextureFormat::Rgba32Float | TextureFormat::Rg11b10Ufloat
        );
        Self {
            color_format,
            depth_format,
            samples: 1,
            reversed_depth: false,
            linear_output: color_format.is_srgb() || is_float,
            filter: Filter::Anisotropic,
        }
    }

    /// Sets [`samples`](Self::samples), for a multisampled pass.
    #[must_use]
    pub fn with_samples(self, samples: u32) -> Self {
        Self { samples, ..self }
    }

    /// Sets [`reversed_depth`](Self::reversed_depth).
    #[must_use]
    pub fn with_reversed_depth(self, reversed_depth: bool) -> Self {
        Self { reversed_depth, ..self }
    }

    /// Sets [`linear_output`](Self::linear_output).
    #[must_use]
    pub fn with_linear_output(self, linear_output: bool) -> Self {
        Self { linear_output, ..self }
    }

    /// Sets [`filter`](Self::filter).
    #[must_use]
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }
}
