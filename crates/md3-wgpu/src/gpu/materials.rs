//! Keeps each material's uniforms and bind groups on the GPU, and brings them up to date as time passes.

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::Pod;
use wgpu::BindingResource;

use super::cache::Cache;
use super::deform::{self, DeformUniforms};
use super::device::Gpu;
use super::passes::{self, LayerUniforms};
use super::pipelines::PipelineKey;
use super::textures::Textures;
use crate::load::{Layer, MAX_LAYERS_PER_PASS, Material, Pass};

#[derive(Default)]
pub(super) struct Materials(Cache<Material, Vec<GpuPass>>);

/// What one pass of a material is drawn with, at one moment.
pub(super) struct ReadyPass<'a> {
    pub key: &'a PipelineKey,
    pub bind_group: wgpu::BindGroup,
}

struct GpuPass {
    key: PipelineKey,
    layers: Uniform<LayerUniforms>,
    deforms: Uniform<DeformUniforms>,
    /// The bind groups so far, keyed by which of its textures each layer shows.
    bind_groups: HashMap<[usize; MAX_LAYERS_PER_PASS], wgpu::BindGroup>,
}

impl Materials {
    /// Each of a material's passes, as it is at `seconds`.
    pub fn passes(
        &mut self,
        gpu: &Gpu,
        textures: &mut Textures,
        material: &Arc<Material>,
        seconds: f32,
    ) -> Vec<ReadyPass<'_>> {
        let deforms = deform::uniforms(&material.deforms, seconds);
        let upload = |pass| GpuPass {
            key: passes::pipeline_key(material, pass),
            layers: Uniform::new(gpu, passes::uniforms(pass, seconds)),
            deforms: Uniform::new(gpu, deforms),
            bind_groups: HashMap::new(),
        };
        let uploaded = self.0.get(material, || material.passes.iter().map(upload).collect());

        let mut ready = Vec::new();
        for (pass, uploaded) in material.passes.iter().zip(uploaded) {
            uploaded.layers.set(gpu, passes::uniforms(pass, seconds));
            uploaded.deforms.set(gpu, deforms);
            let bind_group = uploaded.bind_group(gpu, textures, pass, seconds);
            ready.push(ReadyPass { key: &uploaded.key, bind_group });
        }
        ready
    }

    pub fn free_unused(&mut self) {
        self.0.free_unused();
    }
}

impl GpuPass {
    /// Bind group 2, with the textures that `pass` shows at `seconds`.
    fn bind_group(
        &mut self,
        gpu: &Gpu,
        textures: &mut Textures,
        pass: &Pass,
        seconds: f32,
    ) -> wgpu::BindGroup {
        // Every binding needs a texture, so unused ones repeat the first layer's.
        let layers: [&Layer; MAX_LAYERS_PER_PASS] =
            std::array::from_fn(|index| pass.layers.get(index).unwrap_or(&pass.layers[0]));
        let shown = layers.map(|layer| layer.texture_index(seconds));
        if let Some(known) = self.bind_groups.get(&shown) {
            return known.clone();
        }

        let views: Vec<_> = layers
            .iter()
            .zip(shown)
            .map(|(layer, index)| textures.view(gpu, &layer.textures[index]))
            .collect();
        let mut resources = vec![self.layers.buffer.as_entire_binding()];
        for (view, layer) in views.iter().zip(layers) {
            let sampler = if layer.clamp { &textures.clamping_sampler } else { &textures.repeating_sampler };
            resources.push(BindingResource::TextureView(view));
            resources.push(BindingResource::Sampler(sampler));
        }
        resources.push(self.deforms.buffer.as_entire_binding());
        let bind_group = gpu.bind_group(&gpu.layouts.material, &resources);
        self.bind_groups.insert(shown, bind_group.clone());
        bind_group
    }
}

/// A uniform buffer that is written only when its value changes.
struct Uniform<T> {
    buffer: wgpu::Buffer,
    value: T,
}

impl<T: Pod + PartialEq> Uniform<T> {
    fn new(gpu: &Gpu, value: T) -> Self {
        Self { buffer: gpu.buffer(wgpu::BufferUsages::UNIFORM, bytemuck::bytes_of(&value)), value }
    }

    fn set(&mut self, gpu: &Gpu, value: T) {
        if self.value != value {
            self.value = value;
            gpu.queue.write_buffer(&self.buffer, 0, bytemuck::bytes_of(&value));
        }
    }
}
