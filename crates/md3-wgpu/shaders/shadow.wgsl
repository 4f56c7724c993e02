// A shadow: a mesh that its transform has flattened on to the ground. The alpha of its tint is its darkness.

struct VertexOutput {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat, either) darkness: f32,
}

@vertex
fn vertex(vertex: MeshVertex, instance: Instance) -> VertexOutput {
    return VertexOutput(project(pose(vertex, instance).position), instance.tint.a);
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4f {
    return vec4f(0.0, 0.0, 0.0, in.darkness);
}
