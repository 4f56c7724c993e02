//! Draws with no window, and reads the picture back.

use std::time::Duration;

use image::RgbaImage;

use super::{Antialias, DrawStats, Frame, Gpu, PassTimer, Renderer};
use crate::platform::error::{Error, Result};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// Draws frames into images. It needs a graphics driver, which may be a software one, but no display.
pub struct Offscreen {
    gpu: Gpu,
    renderer: Renderer,
    texture: wgpu::Texture,
}

impl Offscreen {
    /// Opens the graphics device for anti-aliased pictures of this size in pixels.
    ///
    /// # Errors
    /// If there is no driver, or it cannot draw that size.
    pub fn new(width: u32, height: u32) -> Result<Self, Error> {
        Self::with([width, height], Antialias::On)
    }

    pub(crate) fn with(size: [u32; 2], antialias: Antialias) -> Result<Self> {
        let instance = Gpu::instance(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let (gpu, renderer) = Gpu::open(&instance, None, |gpu| Renderer::new(gpu, FORMAT, antialias))?;
        let limit = gpu.max_side();
        if size.iter().any(|side| !(1..=limit).contains(side)) {
            let [width, height] = size;
            return Err(Error::new(format!(
                "cannot draw {width}x{height} pixels: {} takes 1 to {limit} a side",
                gpu.name()
            )));
        }
        let texture = gpu.target(size, FORMAT, 1, wgpu::TextureUsages::COPY_SRC);
        Ok(Self { renderer, gpu, texture })
    }

    /// Has the device time each frame's render pass, if it can.
    pub(crate) fn timed(mut self) -> Self {
        self.renderer.timer = PassTimer::new(&self.gpu);
        self
    }

    /// How long the device took over the last frame's render pass, if that was [timed](Self::timed).
    pub(crate) fn pass_time(&self) -> Result<Option<Duration>> {
        self.renderer.timer.as_ref().map_or(Ok(None), |timer| timer.read(&self.gpu))
    }

    pub(crate) fn is_antialiased(&self) -> bool {
        self.renderer.is_antialiased()
    }

    pub(crate) fn size(&self) -> [u32; 2] {
        [self.texture.width(), self.texture.height()]
    }

    pub(crate) fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Hands the frame to the device without waiting for it.
    pub(crate) fn submit(&mut self, frame: &Frame) -> Result<DrawStats> {
        self.renderer.draw(frame, &self.texture.create_view(&Default::default()))
    }

    /// Draws `frame` and returns its pixels.
    ///
    /// # Errors
    /// If the device fails, for example by running out of memory.
    pub fn capture(&mut self, frame: &Frame) -> Result<RgbaImage, Error> {
        self.submit(frame)?;
        let mut image = RgbaImage::new(self.texture.width(), self.texture.height());
        let row = image.width() as usize * 4;
        // In bands, so that no picture is too large for one buffer.
        for (band, pixels) in image.chunks_mut(row * BAND_ROWS).enumerate() {
            self.read_rows(band * BAND_ROWS, row, pixels)?;
        }
        image.pixels_mut().for_each(|pixel| unmultiply(&mut pixel.0));
        Ok(image)
    }

    fn read_rows(&self, first: usize, row: usize, pixels: &mut [u8]) -> Result<()> {
        let padded_row = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
        let rows = pixels.len() / row;
        let buffer = self.gpu.empty_buffer(wgpu::BufferUsages::MAP_READ, (padded_row * rows) as u64);
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let origin = wgpu::Origin3d { y: first as u32, ..wgpu::Origin3d::ZERO };
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(padded_row as u32), ..Default::default() };
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() },
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            wgpu::Extent3d { height: rows as u32, ..self.texture.size() },
        );
        self.gpu.queue.submit([encoder.finish()]);
        // A failure to map shows in `get_mapped_range`.
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        self.gpu.wait()?;
        let mapped = buffer.get_mapped_range(..).map_err(|error| self.gpu.failed(error))?;
        for (to, from) in pixels.chunks_mut(row).zip(mapped.chunks(padded_row)) {
            to.copy_from_slice(&from[..row]);
        }
        Ok(())
    }
}

const BAND_ROWS: usize = 1024;

/// The target holds colour times opacity; image files hold them apart.
fn unmultiply([red, green, blue, alpha]: &mut [u8; 4]) {
    if (1..255).contains(alpha) {
        for channel in [red, green, blue] {
            *channel = (u32::from(*channel) * 255 / u32::from(*alpha)).min(255) as u8;
        }
    }
}
