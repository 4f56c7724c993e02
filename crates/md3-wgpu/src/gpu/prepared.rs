//! A picture's draw calls, in order.

use std::ops::Range;

use super::device::InstanceSpan;
use super::meshes::GpuMesh;
use super::pool::Lease;
use super::specks::SpeckCall;

/// The draw calls of one picture, ready to go into a render pass that matches the renderer's
/// [`Options`](crate::Options).
///
/// Rendering sets the pass's pipeline, its bind groups 0 to 2, its vertex buffers 0 and 1 and its index buffer,
/// so set your own again afterwards. The viewport, the scissor and the stencil stay yours.
#[derive(Debug)]
#[must_use = "nothing is drawn until it is rendered"]
pub struct Prepared {
    pub(super) view: wgpu::BindGroup,
    pub(super) specks: Vec<SpeckCall>,
    pub(super) opaque: Vec<DrawCall>,
    pub(super) shadows: Vec<DrawCall>,
    pub(super) blended: Vec<DrawCall>,
    pub(super) lease: Lease,
}

/// One pass of one material, over some instances of one mesh.
#[derive(Debug)]
pub(super) struct DrawCall {
    pub pipeline: wgpu::RenderPipeline,
    pub instances: InstanceSpan,
    pub mesh: GpuMesh,
    pub indices: Range<u32>,
    pub material: wgpu::BindGroup,
}

impl Prepared {
    /// Draws everything. Call it after your own opaque geometry, so that translucent surfaces blend over that.
    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.render_opaque(pass);
        self.render_shadows(pass);
        self.render_blended(pass);
    }

    /// The first part of [`render`](Self::render): surfaces that hide what is behind them.
    pub fn render_opaque(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.record(&self.opaque, pass);
        for call in &self.specks {
            call.record(pass);
        }
    }

    /// The second part of [`render`](Self::render): [shadows](crate::Instances::add_shadow).
    ///
    /// Shadows write depth, so that a pixel is darkened once, but rounding may let overlapping triangles darken it
    /// twice. If your ground writes no depth, cure that by narrowing the viewport's depth range to one far value.
    pub fn render_shadows(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.record(&self.shadows, pass);
    }

    /// The last part of [`render`](Self::render): translucent surfaces, ghosts and silhouettes.
    pub fn render_blended(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.record(&self.blended, pass);
    }

    /// How many draw calls the picture takes. That depends on the meshes and materials in view, not on their instances.
    pub fn draw_calls(&self) -> usize {
        self.specks.len() + self.opaque.len() + self.shadows.len() + self.blended.len()
    }

    /// How many triangles the picture has, counting each pass of a material.
    pub fn triangles(&self) -> u64 {
        let calls = self.opaque.iter().chain(&self.shadows).chain(&self.blended);
        let in_meshes: u64 = calls.map(DrawCall::triangles).sum();
        let in_specks: u64 = self.specks.iter().map(SpeckCall::triangles).sum();
        in_meshes + in_specks
    }

    fn record(&self, calls: &[DrawCall], pass: &mut wgpu::RenderPass<'_>) {
        self.lease.extend_until_drawn(pass);
        pass.set_bind_group(0, &self.view, &[]);
        for DrawCall { pipeline, instances, mesh, indices, material } in calls {
            pass.set_pipeline(pipeline);
            pass.set_vertex_buffer(0, instances.buffer.slice(instances.bytes.clone()));
            pass.set_bind_group(1, &mesh.keyframes, &[]);
            pass.set_bind_group(2, material, &[]);
            pass.set_vertex_buffer(1, mesh.vertices.slice(..));
            pass.set_index_buffer(mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(indices.clone(), 0, 0..instances.count);
        }
    }
}

impl DrawCall {
    fn triangles(&self) -> u64 {
        self.indices.len() as u64 / 3 * u64::from(self.instances.count)
    }
}
