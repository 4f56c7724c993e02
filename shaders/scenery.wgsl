// The floor, walls and obstacles: textured triangles with their light baked in.

// Whether the triangles are the ground, which lies behind everything else.
override ON_FLOOR: bool = false;

@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var image_sampler: sampler;

// What multiplies a texture coordinate: `Repeat` in `render/scenery.rs`.
const ONCE = 0u;
const ALONG_X = 1u;
const ALONG_Y = 2u;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    @location(2) light: f32,
    // One of the constants above for u, and one for v.
    @location(3) repeat: vec2u,
}

struct Placement {
    @location(4) offset_repeats: vec4f,
    @location(5) scale_light: vec4f,
}

struct VertexOutput {
    @builtin(position) clip: vec4f,
    @location(0) uv_light: vec3f,
}

// How many copies of the image a face shows along one of its texture's axes.
fn copies(repeat: u32, repeats: vec2f) -> f32 {
    return select(select(repeats.x, repeats.y, repeat == ALONG_Y), 1.0, repeat == ONCE);
}

@vertex
fn vertex(vertex: Vertex, placement: Placement) -> VertexOutput {
    let offset = placement.offset_repeats.xy;
    let repeats = placement.offset_repeats.zw;
    let scale = placement.scale_light.xyz;
    let light = vertex.light * placement.scale_light.w;

    let position = vertex.position * scale + vec3f(offset, 0.0);
    let clip = select(project(position), project_onto_floor(position), ON_FLOOR);
    let uv = vertex.uv * vec2f(copies(vertex.repeat.x, repeats), copies(vertex.repeat.y, repeats));
    return VertexOutput(clip, vec3f(uv, light));
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4f {
    let texel = textureSample(image, image_sampler, in.uv_light.xy);
    return vec4f(texel.rgb * in.uv_light.z, 1.0);
}
