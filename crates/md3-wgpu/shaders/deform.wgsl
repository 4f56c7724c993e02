// A material's `deformVertexes` lines, in the model's space. Their kinds are fixed when the pipeline is made.

// Four bits for each, the first lowest. The codes are set in `deform.rs`.
override DEFORMS: u32 = 0u;

// Codes 1 to 6 push a vertex along its normal, by a wave of that shape.
const MOVE = 7u;
const WOBBLE = 8u;

struct Deform {
    // For a wave: cycles for each unit of x, y and z, and of the first texture coordinate. For a move: how far.
    rates: vec4f,
    // Base, amplitude, and the cycles so far.
    wave: vec4f,
}

@group(2) @binding(9) var<uniform> deforms: array<Deform, 6>;

struct Vertex {
    position: vec3f,
    normal: vec3f,
}

// From -1 to 1, with a new value each cycle. It is `WaveShape::Noise` in `md3`.
fn noise(cycles: f32) -> f32 {
    var mixed = ((bitcast<u32>(i32(floor(cycles))) + vec2u(0u, 1u)) ^ vec2u(0x5bd1e995u)) * 0x9e3779b9u;
    mixed = (mixed ^ (mixed >> vec2u(15u))) * 0x85ebca6bu;
    let values = vec2f(mixed >> vec2u(16u)) / 32767.5 - 1.0;
    return mix(values.x, values.y, fract(cycles));
}

fn wave_shape(code: u32, cycles: f32) -> f32 {
    let part = fract(cycles);
    if code == 1u { return sin(part * 6.283185307); }
    if code == 2u { return 4.0 * abs(fract(part + 0.75) - 0.5) - 1.0; }
    if code == 3u { return select(-1.0, 1.0, part < 0.5); }
    if code == 4u { return part; }
    if code == 5u { return 1.0 - part; }
    return noise(cycles);
}

fn deform_once(slot: u32, vertex: Vertex, u: f32) -> Vertex {
    let code = (DEFORMS >> (slot * 4u)) & 15u;
    if code == 0u { return vertex; }
    let rates = deforms[slot].rates;
    let wave = deforms[slot].wave;
    if code == MOVE { return Vertex(vertex.position + rates.xyz, vertex.normal); }
    if code == WOBBLE {
        // Any three unrelated slopes do: they give each vertex and each axis a stretch of the noise to itself.
        let cycles = vertex.position * mat3x3f(0.9, 1.7, 2.3, 2.9, 0.7, 1.3, 1.1, 3.1, 0.8) + vec3f(0.0, 100.0, 200.0) + wave.z;
        return Vertex(vertex.position, unit(vertex.normal + wave.y * vec3f(noise(cycles.x), noise(cycles.y), noise(cycles.z))));
    }
    let distance = wave.x + wave.y * wave_shape(code, wave.z + dot(vec4f(vertex.position, u), rates));
    return Vertex(vertex.position + unit(vertex.normal) * distance, vertex.normal);
}

// A loop, because a driver inlines every call before it drops the unused: six calls made each pipeline slow to build.
fn deform(vertex: Vertex, u: f32) -> Vertex {
    if DEFORMS == 0u { return vertex; }
    var deformed = vertex;
    for (var slot = 0u; DEFORMS >> (slot * 4u) != 0u; slot++) {
        deformed = deform_once(slot, deformed, u);
    }
    return deformed;
}
