//! The shapes of the three bind groups that the shaders read.

use wgpu::{BindingType, ShaderStages, TextureSampleType};

use crate::load::MAX_LAYERS_PER_PASS;

const UNIFORM: BindingType = BindingType::Buffer {
    ty: wgpu::BufferBindingType::Uniform,
    has_dynamic_offset: false,
    min_binding_size: None,
};
const SAMPLER: BindingType = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);

pub(super) struct Layouts {
    /// Group 0: the camera and the light.
    pub view: wgpu::BindGroupLayout,
    /// Group 1: keyframes or specks, for a vertex shader to fetch.
    pub texels: wgpu::BindGroupLayout,
    /// Group 2: one pass of a material. It holds the layers' uniform, a texture and a sampler for each layer, and
    /// the deforms' uniform.
    pub material: wgpu::BindGroupLayout,
}

impl Layouts {
    pub fn new(device: &wgpu::Device) -> Self {
        let mut material = vec![(ShaderStages::VERTEX_FRAGMENT, UNIFORM)];
        for _ in 0..MAX_LAYERS_PER_PASS {
            material.push((ShaderStages::FRAGMENT, texture(TextureSampleType::Float { filterable: true })));
            material.push((ShaderStages::FRAGMENT, SAMPLER));
        }
        material.push((ShaderStages::VERTEX, UNIFORM));
        Self {
            view: layout(device, &[(ShaderStages::VERTEX_FRAGMENT, UNIFORM)]),
            texels: layout(device, &[(ShaderStages::VERTEX, texture(TextureSampleType::Sint))]),
            material: layout(device, &material),
        }
    }
}

fn texture(sample_type: TextureSampleType) -> BindingType {
    BindingType::Texture { sample_type, view_dimension: wgpu::TextureViewDimension::D2, multisampled: false }
}

/// A layout whose bindings are numbered from 0.
fn layout(device: &wgpu::Device, bindings: &[(ShaderStages, BindingType)]) -> wgpu::BindGroupLayout {
    let entries: Vec<_> = (0..)
        .zip(bindings)
        .map(|(binding, &(visibility, ty))| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty,
            count: None,
        })
        .collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}
