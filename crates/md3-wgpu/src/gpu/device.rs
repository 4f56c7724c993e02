//! The host's device and queue, with shorthand for what is made on them.

use std::ops::Range;

use bytemuck::Pod;

#[derive(Clone)]
pub(super) struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: wgpu::Limits,
}

/// A list of instances on the device. One too long for a buffer is split over several.
pub(super) struct InstanceBuffers {
    buffers: Vec<wgpu::Buffer>,
    per_buffer: usize,
    stride: usize,
}

/// Instances that lie together in one buffer.
#[derive(Clone, Debug)]
pub(super) struct Span {
    pub buffer: wgpu::Buffer,
    pub bytes: Range<u64>,
    pub count: u32,
}

impl InstanceBuffers {
    pub fn new<T: Pod>(gpu: &Gpu, items: &[T]) -> Self {
        let stride = size_of::<T>();
        let per_buffer = gpu.limits.max_buffer_size.min(1 << 30) as usize / stride;
        let upload = |chunk| gpu.buffer(wgpu::BufferUsages::VERTEX, bytemuck::cast_slice(chunk));
        Self { buffers: items.chunks(per_buffer).map(upload).collect(), per_buffer, stride }
    }

    /// Where these items are.
    pub fn spans(&self, items: Range<usize>) -> impl Iterator<Item = Span> {
        self.buffers.iter().enumerate().filter_map(move |(index, buffer)| {
            let local = |item: usize| item.saturating_sub(index * self.per_buffer).min(self.per_buffer);
            let (start, end) = (local(items.start), local(items.end));
            let bytes = (start * self.stride) as u64..(end * self.stride) as u64;
            (start < end).then(|| Span { buffer: buffer.clone(), bytes, count: (end - start) as u32 })
        })
    }
}

impl Gpu {
    pub fn buffer(&self, usage: wgpu::BufferUsages, contents: &[u8]) -> wgpu::Buffer {
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("md3-wgpu"),
            size: contents.len() as u64,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        // Written through the queue: mapping would panic if the device refused the buffer.
        self.queue.write_buffer(&buffer, 0, contents);
        buffer
    }

    /// `levels` are the mip levels, each with tightly packed rows.
    pub fn texture(
        &self,
        format: wgpu::TextureFormat,
        [width, height]: [u32; 2],
        levels: &[&[u8]],
    ) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("md3-wgpu"),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: levels.len() as u32,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        });
        for (mip_level, bytes) in (0..).zip(levels) {
            let size = texture.size().mip_level_size(mip_level, wgpu::TextureDimension::D2);
            let bytes_per_row = Some((bytes.len() / size.height as usize) as u32);
            self.queue.write_texture(
                wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() },
                bytes,
                wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() },
                size,
            );
        }
        texture.create_view(&Default::default())
    }

    /// A bind group whose bindings are numbered from 0.
    pub fn bind(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: &[wgpu::BindingResource<'_>],
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = (0..).zip(resources.iter().cloned()).map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }
}
