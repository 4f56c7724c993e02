// Blends two MD3 keyframes. They stay packed as in the file: one texel is one vertex of one frame.

@group(1) @binding(0) var keyframes: texture_2d<i32>;

// A row of the texture has this power of two texels.
override ROW_BITS: u32 = 11u;
const POSITION_STEP = 1.0 / 64.0;
const ANGLE_STEP = 6.283185307 / 256.0;

struct MeshVertex {
    @location(0) uv: vec2f,
    // This vertex's texel in frame 0, and the step to the next frame's.
    @location(1) texel: vec2u,
}

struct Instance {
    // Rows of the model-to-world transform.
    @location(2) x: vec4f,
    @location(3) y: vec4f,
    @location(4) z: vec4f,
    @location(5) frames: vec2u,
    @location(6) weight: f32,
    @location(7) tint: vec4f,
}

// In the world's space, but for `in_model`.
struct Posed {
    position: vec3f,
    normal: vec3f,
    in_model: vec3f,
}

fn keyframe(texel: u32) -> Vertex {
    let packed = textureLoad(keyframes, vec2u(texel & ((1u << ROW_BITS) - 1u), texel >> ROW_BITS), 0);
    let angles = vec2f(vec2i(packed.w, packed.w >> 8u) & vec2i(255)) * ANGLE_STEP;
    let s = sin(angles);
    let c = cos(angles);
    return Vertex(vec3f(packed.xyz) * POSITION_STEP, vec3f(c.y * s.x, s.y * s.x, c.x));
}

// The vertex at the instance's fractional frame, deformed.
fn pose(vertex: MeshVertex, instance: Instance) -> Posed {
    let a = keyframe(vertex.texel.x + instance.frames.x * vertex.texel.y);
    let b = keyframe(vertex.texel.x + instance.frames.y * vertex.texel.y);
    let blended = Vertex(mix(a.position, b.position, instance.weight), mix(a.normal, b.normal, instance.weight));
    let at = deform(blended, vertex.uv.x);
    let to_world = mat3x4f(instance.x, instance.y, instance.z);
    return Posed(vec4f(at.position, 1.0) * to_world, unit(vec4f(at.normal, 0.0) * to_world), at.position);
}

// Turns a direction from the world's space to the model's.
fn direction_in_model(direction: vec3f, instance: Instance) -> vec3f {
    return unit(mat3x3f(instance.x.xyz, instance.y.xyz, instance.z.xyz) * direction);
}
