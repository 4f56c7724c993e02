//! The host's device and queue, with shorthand for what is made on them.

use std::ops::Range;

use bytemuck::Pod;

use super::layouts::Layouts;
use super::pool::{Lease, Pool};

/// No buffer of instances is made larger than this, whatever the device allows.
const MAX_INSTANCE_BUFFER_BYTES: u64 = 1 << 30;
/// A row of a keyframe texture has no more texels than this.
const MAX_KEYFRAME_ROW: u32 = 1 << 13;

pub(super) struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: wgpu::Limits,
    pub layouts: Layouts,
}

impl Gpu {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            device: device.clone(),
            queue: queue.clone(),
            limits: device.limits(),
            layouts: Layouts::new(device),
        }
    }

    /// How many texels a row of a keyframe texture has. It is a power of two, so that the shader need not divide.
    pub fn keyframe_row(&self) -> u32 {
        1 << self.limits.max_texture_dimension_2d.clamp(1, MAX_KEYFRAME_ROW).ilog2()
    }

    fn empty_buffer(&self, usage: wgpu::BufferUsages, bytes: usize) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("md3-wgpu"),
            size: bytes as u64,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    pub fn buffer(&self, usage: wgpu::BufferUsages, contents: &[u8]) -> wgpu::Buffer {
        let buffer = self.empty_buffer(usage, contents.len());
        // The contents go through the queue, since mapping would panic if the device refused the buffer.
        self.queue.write_buffer(&buffer, 0, contents);
        buffer
    }

    pub fn empty_texture(
        &self,
        format: wgpu::TextureFormat,
        [width, height]: [u32; 2],
        mip_level_count: u32,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("md3-wgpu"),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        })
    }

    /// Fills a rectangle of a texture from tightly packed rows.
    pub fn write_texels(
        &self,
        place: wgpu::TexelCopyTextureInfo<'_>,
        [width, height]: [u32; 2],
        bytes: &[u8],
    ) {
        let bytes_per_row = Some((bytes.len() / height as usize) as u32);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        self.queue.write_texture(place, bytes, layout, size);
    }

    /// A texture with these mip levels.
    pub fn texture(
        &self,
        format: wgpu::TextureFormat,
        size: [u32; 2],
        levels: &[&[u8]],
    ) -> wgpu::TextureView {
        let texture = self.empty_texture(format, size, levels.len() as u32);
        for (mip_level, bytes) in (0..).zip(levels) {
            let size = texture.size().mip_level_size(mip_level, wgpu::TextureDimension::D2);
            let place = wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() };
            self.write_texels(place, [size.width, size.height], bytes);
        }
        texture.create_view(&Default::default())
    }

    /// A bind group whose bindings are numbered from 0.
    pub fn bind_group(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: &[wgpu::BindingResource<'_>],
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource: resource.clone() })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    /// Bind group 1, with a texture of integers for a vertex shader to fetch: keyframes or specks.
    pub fn texel_bind_group(&self, texture: &wgpu::TextureView) -> wgpu::BindGroup {
        self.bind_group(&self.layouts.texels, &[wgpu::BindingResource::TextureView(texture)])
    }
}

/// A list of instances on the device. A list that is too long for one buffer is split over several.
pub(super) struct InstanceBuffers {
    buffers: Vec<wgpu::Buffer>,
    items_per_buffer: usize,
    bytes_per_item: usize,
}

/// Instances that lie together in one buffer.
#[derive(Clone, Debug)]
pub(super) struct InstanceSpan {
    pub buffer: wgpu::Buffer,
    pub bytes: Range<u64>,
    pub count: u32,
}

impl InstanceBuffers {
    pub fn new<T: Pod>(gpu: &Gpu, items: &[T], pool: &mut Pool<wgpu::Buffer>, lease: &Lease) -> Self {
        let bytes_per_item = size_of::<T>();
        let items_per_buffer =
            gpu.limits.max_buffer_size.min(MAX_INSTANCE_BUFFER_BYTES) as usize / bytes_per_item;
        let usage = wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::UNIFORM;
        let make = |capacity: usize| gpu.empty_buffer(usage, capacity * bytes_per_item);
        let upload = |chunk: &[T]| {
            let buffer = pool.take(chunk.len(), items_per_buffer, lease, make);
            gpu.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(chunk));
            buffer
        };
        Self {
            buffers: items.chunks(items_per_buffer).map(upload).collect(),
            items_per_buffer,
            bytes_per_item,
        }
    }

    /// The first bytes, as a uniform.
    pub fn start(&self, bytes: usize) -> wgpu::BindingResource<'_> {
        let size = wgpu::BufferSize::new(bytes as u64);
        wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &self.buffers[0], offset: 0, size })
    }

    /// Where a range of the items lies: one span for each buffer that holds any of them.
    pub fn spans(&self, items: Range<usize>) -> Vec<InstanceSpan> {
        let mut spans = Vec::new();
        for (index, buffer) in self.buffers.iter().enumerate() {
            let first_item = index * self.items_per_buffer;
            let start = items.start.saturating_sub(first_item).min(self.items_per_buffer);
            let end = items.end.saturating_sub(first_item).min(self.items_per_buffer);
            if start < end {
                let bytes = (start * self.bytes_per_item) as u64..(end * self.bytes_per_item) as u64;
                spans.push(InstanceSpan { buffer: buffer.clone(), bytes, count: (end - start) as u32 });
            }
        }
        spans
    }
}
