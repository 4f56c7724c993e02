// A mesh that its transform has flattened on to the ground, as dark as its tint is opaque.

struct Shade {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat, either) darkness: f32,
}

@vertex
fn vertex(vertex: MeshVertex, instance: Instance) -> Shade {
    return Shade(project(pose(vertex, instance).position), instance.tint.a);
}

@fragment
fn fragment(in: Shade) -> @location(0) vec4f {
    return vec4f(0.0, 0.0, 0.0, in.darkness);
}
