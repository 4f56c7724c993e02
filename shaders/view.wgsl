// The camera, shared by every other shader: the program puts this file in front of each.

struct View {
    world_to_clip: mat4x4f,
    eye: vec3f,
    // World units that one pixel covers, one unit in front of the eye.
    pixel_size: f32,
    right: vec3f,
    // Pixels in one point, the unit of line widths.
    point_size: f32,
    up: vec3f,
    viewport: vec2f,
}

@group(0) @binding(0) var<uniform> view: View;

// In reversed depth, just in front of the cleared value. Must match `FLOOR_DEPTH` in the renderer.
const FLOOR_DEPTH = 2e-7;

fn project(world: vec3f) -> vec4f {
    return view.world_to_clip * vec4f(world, 1.0);
}

// For the floor and what is painted on it: just in front of the cleared depth, and behind all else.
// They are drawn late, so that covered pixels are never shaded, and they cannot fight each other.
fn project_farthest(world: vec3f) -> vec4f {
    let clip = project(world);
    return vec4f(clip.xy, clip.w * FLOOR_DEPTH, clip.w);
}

// The corners of a four-vertex triangle strip, from (-1, -1) to (1, 1).
fn strip_corner(index: u32) -> vec2f {
    return vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
}

// Unlike `normalize`, gives no NaN for a zero vector.
fn unit(v: vec3f) -> vec3f {
    return v * inverseSqrt(max(dot(v, v), 1e-20));
}
