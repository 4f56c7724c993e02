// The floor, walls and obstacles: textured triangles with their light baked in.

override FLOOR: bool = false;

@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var image_sampler: sampler;

struct Lit {
    @builtin(position) clip: vec4f,
    @location(0) uv_light: vec3f,
}

struct Vertex {
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    @location(2) light: f32,
    // What multiplies each of u and v: 0 is nothing, and 1 and 2 are the placement's repeats.
    @location(3) repeat: vec2u,
}

struct Placement {
    @location(4) offset_repeats: vec4f,
    @location(5) scale_light: vec4f,
}

@vertex
fn vertex(vertex: Vertex, placement: Placement) -> Lit {
    let position = vertex.position * placement.scale_light.xyz + vec3f(placement.offset_repeats.xy, 0.0);
    let repeats = select(placement.offset_repeats.zz, placement.offset_repeats.ww, vertex.repeat == vec2u(2u));
    let uv = vertex.uv * select(repeats, vec2f(1.0), vertex.repeat == vec2u(0u));
    return Lit(select(project(position), project_farthest(position), FLOOR), vec3f(uv, vertex.light * placement.scale_light.w));
}

@fragment
fn fragment(in: Lit) -> @location(0) vec4f {
    return vec4f(textureSample(image, image_sampler, in.uv_light.xy).rgb * in.uv_light.z, 1.0);
}
