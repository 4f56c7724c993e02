// The camera and a few functions. The program puts this file in front of every other shader.
//
// The shaders pack their inputs and outputs into few locations, since a software driver pays for each one. Such a
// field is named for all that it holds, in order, and is unpacked where it is used.

struct View {
    world_to_clip: mat4x4f,
    eye: vec3f,
    // The world units that one pixel covers, one unit in front of the eye.
    pixel_size: f32,
    right: vec3f,
    // The pixels in one point, which is the unit of line widths.
    point_size: f32,
    up: vec3f,
    // The viewport's size, in pixels.
    viewport: vec2f,
}

@group(0) @binding(0) var<uniform> view: View;

// Depth is reversed, so this is just in front of the cleared value. It must match `FLOOR_DEPTH` in `draw_list.rs`.
const FLOOR_DEPTH = 2e-7;

// Takes a point from the world's space to clip space.
fn project(world: vec3f) -> vec4f {
    return view.world_to_clip * vec4f(world, 1.0);
}

// `project` for the floor and what is painted on it, which all get one depth, behind everything else. They are drawn
// late, so that covered pixels are never shaded, and they cannot fight each other.
fn project_onto_floor(world: vec3f) -> vec4f {
    let clip = project(world);
    return vec4f(clip.xy, clip.w * FLOOR_DEPTH, clip.w);
}

// A corner of a four-vertex triangle strip, from (-1, -1) to (1, 1).
fn strip_corner(index: u32) -> vec2f {
    return vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
}

// A vector turned a quarter turn counter-clockwise.
fn perpendicular(v: vec2f) -> vec2f {
    return vec2f(-v.y, v.x);
}

// Scales a vector to length 1. Unlike `normalize`, it gives no NaN for a zero vector.
fn unit(v: vec3f) -> vec3f {
    return v * inverseSqrt(max(dot(v, v), 1e-20));
}

// A colour as the pipelines blend it.
fn premultiplied(color: vec3f, alpha: f32) -> vec4f {
    return vec4f(color * alpha, alpha);
}
