//! Draws with no window, and reads the picture back.

use std::time::Duration;

use image::{Rgba, RgbaImage};

use super::draw_list::DrawStats;
use super::timer::PassTimer;
use super::{Antialias, Frame, Renderer};
use crate::platform::error::{Error, Result};
use crate::platform::gpu::Gpu;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// A picture is read back in bands of this many rows, so that none is too large for one buffer.
const BAND_ROWS: usize = 1024;

/// Draws frames into images. It needs a graphics driver, which may be a software one, but no display.
pub(crate) struct Offscreen {
    gpu: Gpu,
    renderer: Renderer,
    texture: wgpu::Texture,
}

impl Offscreen {
    /// Opens a graphics device for pictures of this size in pixels.
    ///
    /// # Errors
    /// If there is no driver, or it cannot draw that size.
    pub async fn new(size: [u32; 2], antialias: Antialias) -> Result<Self> {
        let (gpu, renderer) = Gpu::open(|gpu| Renderer::new(gpu, FORMAT, antialias)).await?;
        let max_side = gpu.max_side();
        if size.iter().any(|side| !(1..=max_side).contains(side)) {
            let [width, height] = size;
            let device = gpu.name();
            return Err(Error::new(format!(
                "cannot draw {width}x{height} pixels: {device} takes 1 to {max_side} a side"
            )));
        }
        let texture = gpu.target(size, FORMAT, 1, wgpu::TextureUsages::COPY_SRC);
        Ok(Self { gpu, renderer, texture })
    }

    /// Has the device time each frame's render pass, if it can.
    pub fn timed(mut self) -> Self {
        self.renderer.timer = PassTimer::new(&self.gpu);
        self
    }

    /// How long the device took over the last frame's render pass, if that was [timed](Self::timed).
    pub async fn pass_time(&self) -> Result<Option<Duration>> {
        match &self.renderer.timer {
            Some(timer) => timer.read(&self.gpu).await,
            None => Ok(None),
        }
    }

    pub fn is_antialiased(&self) -> bool {
        self.renderer.is_antialiased()
    }

    pub fn size(&self) -> [u32; 2] {
        [self.texture.width(), self.texture.height()]
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Hands the frame to the device without waiting for it.
    pub fn submit(&mut self, frame: &Frame) -> Result<DrawStats> {
        self.renderer.draw(frame, &self.texture.create_view(&Default::default()))
    }

    /// Draws `frame` and returns its pixels.
    ///
    /// # Errors
    /// If the device fails, for example by running out of memory.
    pub async fn capture(&mut self, frame: &Frame) -> Result<RgbaImage> {
        self.submit(frame)?;
        let mut image = RgbaImage::new(self.texture.width(), self.texture.height());
        for (band, bytes) in image.chunks_mut(self.row_bytes() * BAND_ROWS).enumerate() {
            self.read_rows(band * BAND_ROWS, bytes).await?;
        }
        for pixel in image.pixels_mut() {
            unpremultiply(pixel);
        }
        Ok(image)
    }

    fn row_bytes(&self) -> usize {
        self.texture.width() as usize * 4
    }

    /// Fills `bytes` with whole rows of the texture, from `first_row` on.
    async fn read_rows(&self, first_row: usize, bytes: &mut [u8]) -> Result<()> {
        let row_bytes = self.row_bytes();
        let padded_row_bytes = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
        let rows = bytes.len() / row_bytes;
        let buffer = self.gpu.empty_buffer(wgpu::BufferUsages::MAP_READ, (padded_row_bytes * rows) as u64);

        let origin = wgpu::Origin3d { y: first_row as u32, ..wgpu::Origin3d::ZERO };
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(padded_row_bytes as u32),
            ..Default::default()
        };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() },
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            wgpu::Extent3d { height: rows as u32, ..self.texture.size() },
        );
        self.gpu.queue.submit([encoder.finish()]);

        self.gpu
            .read(&buffer, |padded| {
                for (row, padded_row) in bytes.chunks_mut(row_bytes).zip(padded.chunks(padded_row_bytes)) {
                    row.copy_from_slice(&padded_row[..row_bytes]);
                }
            })
            .await
    }
}

/// The target holds colour times opacity, and image files hold them apart.
fn unpremultiply(Rgba([red, green, blue, alpha]): &mut Rgba<u8>) {
    if (1..255).contains(alpha) {
        for channel in [red, green, blue] {
            *channel = (u32::from(*channel) * 255 / u32::from(*alpha)).min(255) as u8;
        }
    }
}
