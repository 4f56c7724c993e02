// A mesh so small on screen that its image is baked into its vertices' colours, and no pixel samples a texture.

// In pixels. Simplifying cuts corners, and so thins a limb; this gives the loss back.
const SWELL = 0.15;

struct Lit {
    @builtin(position) clip: vec4f,
    @location(0) color: vec3f,
}

@vertex
fn vertex(vertex: MeshVertex, instance: Instance, @location(8) color: vec4f) -> Lit {
    let at = pose(vertex, instance);
    let light = brightness(at.normal, unit(view.eye - at.position));
    let swollen = at.position + at.normal * (SWELL * view.pixel_size * project(at.position).w);
    return Lit(project(swollen), min(color.rgb * light, vec3f(1.0)));
}

@fragment
fn fragment(in: Lit) -> @location(0) vec4f {
    return for_target(vec4f(in.color, 1.0));
}
