//! Times a render pass by the device's own clock.

use std::time::Duration;

use wgpu::BufferUsages;

use super::Gpu;
use crate::platform::error::Result;

/// One as the pass begins, and one as it ends.
const STAMPS: u32 = 2;
const BYTES: u64 = (STAMPS * wgpu::QUERY_SIZE) as u64;

pub(super) struct PassTimer {
    stamps: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
}

impl PassTimer {
    /// `None` if the device has no timestamp queries.
    pub fn new(gpu: &Gpu) -> Option<Self> {
        gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| Self {
            stamps: gpu.device.create_query_set(&wgpu::QuerySetDescriptor {
                label: None,
                ty: wgpu::QueryType::Timestamp,
                count: STAMPS,
            }),
            resolved: gpu.empty_buffer(BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC, BYTES),
            readable: gpu.empty_buffer(BufferUsages::MAP_READ, BYTES),
        })
    }

    pub fn writes(&self) -> wgpu::RenderPassTimestampWrites<'_> {
        wgpu::RenderPassTimestampWrites {
            query_set: &self.stamps,
            beginning_of_pass_write_index: Some(0),
            end_of_pass_write_index: Some(1),
        }
    }

    /// How long the last pass with these [`writes`](Self::writes) took; `None` if the clock did not advance.
    pub fn read(&self, gpu: &Gpu) -> Result<Option<Duration>> {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.resolve_query_set(&self.stamps, 0..STAMPS, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readable, 0, BYTES);
        gpu.queue.submit([encoder.finish()]);
        // A failure to map shows in `get_mapped_range`.
        self.readable.map_async(wgpu::MapMode::Read, .., |_| {});
        gpu.wait()?;
        let mapped = self.readable.get_mapped_range(..).map_err(|error| gpu.failed(error))?;
        let [begin, end]: [u64; 2] = bytemuck::pod_read_unaligned(&mapped);
        drop(mapped);
        self.readable.unmap();
        let nanoseconds = end.saturating_sub(begin) as f64 * f64::from(gpu.queue.get_timestamp_period());
        Ok((nanoseconds > 0.0).then(|| Duration::from_nanos(nanoseconds as u64)))
    }
}
