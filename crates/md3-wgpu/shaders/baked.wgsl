// A mesh so small on screen that its image is baked into its vertices' colours, and no pixel samples a texture.

// Simplifying cuts corners, and so thins a limb. Swelling the mesh by this many pixels gives the loss back.
const SWELL_PIXELS = 0.15;

struct VertexOutput {
    @builtin(position) clip: vec4f,
    @location(0) color: vec3f,
}

@vertex
fn vertex(vertex: MeshVertex, instance: Instance, @location(8) color: vec4f) -> VertexOutput {
    let posed = pose(vertex, instance);
    let light = brightness(posed.normal, unit(view.eye - posed.position));
    let swell = SWELL_PIXELS * view.pixel_size * project(posed.position).w;
    return VertexOutput(project(posed.position + posed.normal * swell), min(color.rgb * light, vec3f(1.0)));
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4f {
    return for_target(vec4f(in.color, 1.0));
}
