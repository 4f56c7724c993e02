//! Carries each frame's instances to the GPU.

use std::ops::Range;

use bytemuck::Pod;

use super::Gpu;

const SMALLEST_PAGE: u64 = 1 << 18;
const LARGEST_PAGE: u64 = 1 << 26;

/// Vertex buffers that are refilled every frame. A list too long for one is split over several, so no
/// crowd passes the adapter's limit on a buffer's size.
#[derive(Default)]
pub(super) struct Stream {
    pages: Vec<wgpu::Buffer>,
    page: usize,
    used: u64,
}

/// Items that lie together in one buffer.
#[derive(Clone)]
pub(super) struct Span {
    pub buffer: wgpu::Buffer,
    pub bytes: Range<u64>,
    pub count: u32,
}

impl Stream {
    /// Starts a frame. Where the last one needed several pages, one larger page replaces them.
    pub fn rewind(&mut self, gpu: &Gpu) {
        let total: u64 = self.pages.iter().map(wgpu::Buffer::size).sum();
        if self.pages.len() > 1 && total <= largest_page(gpu) {
            self.pages = vec![gpu.empty_buffer(wgpu::BufferUsages::VERTEX, total)];
        }
        (self.page, self.used) = (0, 0);
    }

    pub fn push<T: Pod>(&mut self, gpu: &Gpu, items: &[T]) -> Vec<Span> {
        let largest = largest_page(gpu);
        let push_chunk = |chunk: &[T]| {
            let length = size_of_val(chunk) as u64;
            while self.pages.get(self.page).is_some_and(|page| self.used + length > page.size()) {
                (self.page, self.used) = (self.page + 1, 0);
            }
            if self.page == self.pages.len() {
                let size = length.next_power_of_two().max(SMALLEST_PAGE).min(largest);
                self.pages.push(gpu.empty_buffer(wgpu::BufferUsages::VERTEX, size));
            }
            let (buffer, start) = (self.pages[self.page].clone(), self.used);
            gpu.queue.write_buffer(&buffer, start, bytemuck::cast_slice(chunk));
            self.used += length;
            Span { buffer, bytes: start..self.used, count: chunk.len() as u32 }
        };
        items.chunks(largest as usize / size_of::<T>()).map(push_chunk).collect()
    }
}

fn largest_page(gpu: &Gpu) -> u64 {
    gpu.device.limits().max_buffer_size.min(LARGEST_PAGE)
}
