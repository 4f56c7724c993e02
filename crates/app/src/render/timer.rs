//! Times a render pass by the device's own clock.

use std::time::Duration;

use wgpu::BufferUsages;

use crate::platform::error::Result;
use crate::platform::gpu::Gpu;

/// The device takes one timestamp as the pass begins, and one as it ends.
const STAMPS: u32 = 2;
const BYTES: u64 = (STAMPS * wgpu::QUERY_SIZE) as u64;

pub(super) struct PassTimer {
    stamps: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
}

impl PassTimer {
    /// Returns `None` if the device has no timestamp queries.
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
    pub async fn read(&self, gpu: &Gpu) -> Result<Option<Duration>> {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.resolve_query_set(&self.stamps, 0..STAMPS, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readable, 0, BYTES);
        gpu.queue.submit([encoder.finish()]);
        let [begin, end]: [u64; 2] = gpu.read(&self.readable, bytemuck::pod_read_unaligned).await?;
        let nanoseconds = end.saturating_sub(begin) as f64 * f64::from(gpu.queue.get_timestamp_period());
        Ok((nanoseconds > 0.0).then(|| Duration::from_nanos(nanoseconds as u64)))
    }
}
