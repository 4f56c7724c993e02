// Blends two MD3 keyframes. They stay packed as in the file: one texel is one vertex of one frame.

@group(1) @binding(0) var keyframes: texture_2d<i32>;

// A row of `keyframes` has 2 to this power texels.
override ROW_BITS: u32 = 11u;

// The file stores a position as three 16-bit integers, in 64ths of a unit.
const POSITION_STEP = 1.0 / 64.0;
// The file stores a normal as two angles of one byte each.
const ANGLE_STEP = TAU / 256.0;

struct MeshVertex {
    @location(0) uv: vec2f,
    // x is the index of this vertex's texel in frame 0, and y is the step from one frame's texel to the next.
    @location(1) texel: vec2u,
}

struct Instance {
    // The first three rows of the model-to-world matrix.
    @location(2) row_x: vec4f,
    @location(3) row_y: vec4f,
    @location(4) row_z: vec4f,
    // The two keyframes to blend.
    @location(5) frames: vec2u,
    // How far the blend is from the first keyframe, at 0, to the second, at 1.
    @location(6) weight: f32,
    @location(7) tint: vec4f,
}

struct PosedVertex {
    // The position and the normal are in the world's space.
    position: vec3f,
    normal: vec3f,
    position_in_model: vec3f,
}

// Unpacks a vertex as one frame stores it.
fn keyframe(vertex: MeshVertex, frame: u32) -> Vertex {
    let texel = vertex.texel.x + frame * vertex.texel.y;
    let column = texel & ((1u << ROW_BITS) - 1u);
    let row = texel >> ROW_BITS;
    let stored = textureLoad(keyframes, vec2u(column, row), 0);

    let position = vec3f(stored.xyz) * POSITION_STEP;
    let from_up = f32(stored.w & 255) * ANGLE_STEP;
    let around = f32((stored.w >> 8u) & 255) * ANGLE_STEP;
    let normal = vec3f(cos(around) * sin(from_up), sin(around) * sin(from_up), cos(from_up));
    return Vertex(position, normal);
}

// Blends a vertex between the instance's two keyframes, deforms it, and puts it in the world.
fn pose(vertex: MeshVertex, instance: Instance) -> PosedVertex {
    let first = keyframe(vertex, instance.frames.x);
    let second = keyframe(vertex, instance.frames.y);
    let position = mix(first.position, second.position, instance.weight);
    let normal = mix(first.normal, second.normal, instance.weight);

    let in_model = deform(Vertex(position, normal), vertex.uv.x);

    // The matrix is made of the rows, so the vector goes on its left.
    let to_world = mat3x4f(instance.row_x, instance.row_y, instance.row_z);
    let world_position = vec4f(in_model.position, 1.0) * to_world;
    let world_normal = unit(vec4f(in_model.normal, 0.0) * to_world);
    return PosedVertex(world_position, world_normal, in_model.position);
}

// Turns a direction from the world's space to the model's.
fn direction_in_model(direction: vec3f, instance: Instance) -> vec3f {
    return unit(mat3x3f(instance.row_x.xyz, instance.row_y.xyz, instance.row_z.xyz) * direction);
}
