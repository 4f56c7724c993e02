// Draws up to four stages of a Quake 3 material in one pass. What a stage does is fixed when the
// pipeline is made, so the driver drops the rest; what changes with time comes in `layers`.

override LAYER_COUNT: u32 = 1u;
// The bits of a layer's code are set in `gpu/passes.rs`.
override CODE_0: u32 = 0u;
override CODE_1: u32 = 0u;
override CODE_2: u32 = 0u;
override CODE_3: u32 = 0u;
// 1 faces the camera; 2 rolls about its long axis.
override SPRITE: u32 = 0u;
// What goes to the target's alpha: 0 is solid, 1 the layer's own, 2 its brightness.
override COVERAGE: u32 = 0u;

const LIT = 1u;
const SPECULAR_ALPHA = 2u;
const ENVIRONMENT = 4u;
const MOVES = 8u;
const TINTED = 16u;
const PROJECTED = 32u;
// Its texel is the first layer's, as when a skin is laid over its own chrome, and need not be sampled again.
const SAME_TEXEL = 64u;
const ALPHA_TEST_SHIFT = 8u;
const SOURCE_SHIFT = 12u;
const DESTINATION_SHIFT = 16u;

struct Layer {
    // Rows of the texture transform; the w components are the turbulence's amplitude and phase.
    u: vec4f,
    v: vec4f,
    color: vec4f,
    // The two vectors of `tcGen vector`.
    s: vec4f,
    t: vec4f,
}

@group(2) @binding(0) var<uniform> layers: array<Layer, 4>;
@group(2) @binding(1) var image_0: texture_2d<f32>;
@group(2) @binding(2) var sampler_0: sampler;
@group(2) @binding(3) var image_1: texture_2d<f32>;
@group(2) @binding(4) var sampler_1: sampler;
@group(2) @binding(5) var image_2: texture_2d<f32>;
@group(2) @binding(6) var sampler_2: sampler;
@group(2) @binding(7) var image_3: texture_2d<f32>;
@group(2) @binding(8) var sampler_3: sampler;

struct Shaded {
    // Later passes test for equal depth, so every pipeline must compute the same position.
    @builtin(position) @invariant clip: vec4f,
    @location(0) uv_0_light_specular: vec4f,
    @location(1) uv_1_uv_2: vec4f,
    @location(2) uv_3: vec2f,
}

// What texture coordinates can be made from, all in the model's space.
struct Sources {
    stored: vec2f,
    position: vec3f,
    // The line of sight, after it bounces off the surface.
    mirrored: vec3f,
}

fn layer_uv(code: u32, layer: Layer, at: Sources) -> vec2f {
    var uv = at.stored;
    if (code & ENVIRONMENT) != 0u { uv = 0.5 + vec2f(at.mirrored.y, -at.mirrored.z) * 0.5; }
    if (code & PROJECTED) != 0u { uv = vec2f(dot(layer.s.xyz, at.position), dot(layer.t.xyz, at.position)); }
    if (code & MOVES) != 0u {
        uv = vec2f(dot(layer.u.xyz, vec3f(uv, 1.0)), dot(layer.v.xyz, vec3f(uv, 1.0)));
        let place = vec2f(at.position.x + at.position.z, at.position.y) / 1024.0;
        uv += layer.u.w * sin((place + layer.v.w) * 6.283185307);
    }
    return uv;
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, vertex: MeshVertex, instance: Instance) -> Shaded {
    var at = pose(vertex, instance);
    if SPRITE != 0u {
        let quad = quad_corners(index, vertex, instance);
        at.position = select(roll_to_camera(quad, at.position), face_camera(quad, vertex.uv), SPRITE == 1u);
        at.normal = cross(view.right, view.up);
    }
    let to_eye = unit(view.eye - at.position);
    let light = brightness(at.normal, to_eye);
    let gleam = max(dot(reflect(-view.light, at.normal), to_eye), 0.0);
    let sources = Sources(vertex.uv, at.in_model, direction_in_model(reflect(-to_eye, at.normal), instance));

    var out: Shaded;
    out.clip = project(at.position);
    out.uv_0_light_specular = vec4f(layer_uv(CODE_0, layers[0], sources), light, gleam * gleam * gleam * gleam);
    if LAYER_COUNT > 1u {
        out.uv_1_uv_2 = vec4f(layer_uv(CODE_1, layers[1], sources), layer_uv(CODE_2, layers[2], sources));
    }
    if LAYER_COUNT > 3u {
        out.uv_3 = layer_uv(CODE_3, layers[3], sources);
    }
    return out;
}

fn shade(code: u32, layer: Layer, texel: vec4f, light_specular: vec2f) -> vec4f {
    var color = texel;
    if (code & TINTED) != 0u { color *= layer.color; }
    if (code & LIT) != 0u { color = vec4f(min(color.rgb * light_specular.x, vec3f(1.0)), color.a); }
    if (code & SPECULAR_ALPHA) != 0u { color.a *= light_specular.y; }
    return color;
}

fn passes_alpha_test(code: u32, alpha: f32) -> bool {
    let test = (code >> ALPHA_TEST_SHIFT) & 3u;
    return test == 0u || (test == 1u && alpha > 0.0) || (test == 2u && alpha < 0.5) || (test == 3u && alpha >= 0.5);
}

// Factors come in pairs: an odd code is one minus the even code before it.
fn factor(code: u32, source: vec4f, destination: vec4f) -> vec4f {
    let pair = (code & 15u) >> 1u;
    var value = vec4f(0.0);
    if pair == 1u { value = source; }
    if pair == 2u { value = source.aaaa; }
    if pair == 3u { value = destination; }
    return select(value, 1.0 - value, (code & 1u) != 0u);
}

fn blend(code: u32, source: vec4f, destination: vec4f) -> vec4f {
    let blended = source * factor(code >> SOURCE_SHIFT, source, destination)
        + destination * factor(code >> DESTINATION_SHIFT, source, destination);
    return select(destination, min(blended, vec4f(1.0)), passes_alpha_test(code, source.a));
}

struct Combined {
    color: vec4f,
    kept: bool,
}

fn combine(in: Shaded) -> Combined {
    let light_specular = in.uv_0_light_specular.zw;
    let first = textureSample(image_0, sampler_0, in.uv_0_light_specular.xy);
    var color = shade(CODE_0, layers[0], first, light_specular);
    let kept = passes_alpha_test(CODE_0, color.a);
    if LAYER_COUNT > 1u {
        var texel = first;
        if (CODE_1 & SAME_TEXEL) == 0u { texel = textureSample(image_1, sampler_1, in.uv_1_uv_2.xy); }
        color = blend(CODE_1, shade(CODE_1, layers[1], texel, light_specular), color);
    }
    if LAYER_COUNT > 2u {
        var texel = first;
        if (CODE_2 & SAME_TEXEL) == 0u { texel = textureSample(image_2, sampler_2, in.uv_1_uv_2.zw); }
        color = blend(CODE_2, shade(CODE_2, layers[2], texel, light_specular), color);
    }
    if LAYER_COUNT > 3u {
        var texel = first;
        if (CODE_3 & SAME_TEXEL) == 0u { texel = textureSample(image_3, sampler_3, in.uv_3); }
        color = blend(CODE_3, shade(CODE_3, layers[3], texel, light_specular), color);
    }
    if COVERAGE == 0u { color.a = 1.0; }
    if COVERAGE == 2u { color.a = max(color.r, max(color.g, color.b)); }
    return Combined(for_target(color), kept);
}

@fragment
fn fragment(in: Shaded) -> @location(0) vec4f {
    return combine(in).color;
}

// An entry point of its own, because any `discard`, even one never reached, makes a driver shade hidden pixels too.
@fragment
fn cutout(in: Shaded) -> @location(0) vec4f {
    let combined = combine(in);
    if !combined.kept { discard; }
    return combined.color;
}
