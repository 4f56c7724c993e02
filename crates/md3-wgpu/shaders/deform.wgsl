// A material's `deformVertexes` lines, in the model's space. Their kinds are fixed when the pipeline is made.

// The kind of each deform, in four bits. The first deform has the lowest bits. `gpu/deform.rs` sets them.
override DEFORMS: u32 = 0u;

const NONE = 0u;
// A wave pushes a vertex along its normal.
const SINE_WAVE = 1u;
const TRIANGLE_WAVE = 2u;
const SQUARE_WAVE = 3u;
const SAWTOOTH_WAVE = 4u;
const INVERSE_SAWTOOTH_WAVE = 5u;
const NOISE_WAVE = 6u;
// A move shifts every vertex alike.
const MOVE = 7u;
// A wobble turns the normals, and leaves the positions.
const WOBBLE = 8u;

struct Deform {
    // For a wave, the cycles for each unit of x, y, z and the first texture coordinate. For a move, the offset.
    rates: vec4f,
    base: f32,
    amplitude: f32,
    // The cycles that have passed by now.
    cycles: f32,
}

@group(2) @binding(9) var<uniform> deforms: array<Deform, 6>;

struct Vertex {
    position: vec3f,
    normal: vec3f,
}

// Value noise from -1 to 1, which reaches a new value each cycle. It matches `WaveShape::Noise` in `md3`.
fn noise(cycles: f32) -> f32 {
    let this_and_next = bitcast<u32>(i32(floor(cycles))) + vec2u(0u, 1u);
    var hashes = (this_and_next ^ vec2u(0x5bd1e995u)) * 0x9e3779b9u;
    hashes = (hashes ^ (hashes >> vec2u(15u))) * 0x85ebca6bu;
    let values = vec2f(hashes >> vec2u(16u)) / 32767.5 - 1.0;
    return mix(values.x, values.y, fract(cycles));
}

fn wave_height(kind: u32, cycles: f32) -> f32 {
    let phase = fract(cycles);
    if kind == SINE_WAVE { return sin(phase * TAU); }
    if kind == TRIANGLE_WAVE { return 4.0 * abs(fract(phase + 0.75) - 0.5) - 1.0; }
    if kind == SQUARE_WAVE { return select(-1.0, 1.0, phase < 0.5); }
    if kind == SAWTOOTH_WAVE { return phase; }
    if kind == INVERSE_SAWTOOTH_WAVE { return 1.0 - phase; }
    return noise(cycles);
}

fn wobbled_normal(vertex: Vertex, wobble: Deform) -> vec3f {
    // Any three unrelated slopes do: they give each vertex and each axis a stretch of the noise to itself.
    let slopes = mat3x3f(0.9, 1.7, 2.3, 2.9, 0.7, 1.3, 1.1, 3.1, 0.8);
    let cycles = vertex.position * slopes + vec3f(0.0, 100.0, 200.0) + wobble.cycles;
    let push = vec3f(noise(cycles.x), noise(cycles.y), noise(cycles.z));
    return unit(vertex.normal + wobble.amplitude * push);
}

// Applies the deform in one slot. `u` is the vertex's first texture coordinate.
fn deform_once(slot: u32, vertex: Vertex, u: f32) -> Vertex {
    let kind = (DEFORMS >> (slot * 4u)) & 15u;
    if kind == NONE {
        return vertex;
    }
    let numbers = deforms[slot];
    if kind == MOVE {
        return Vertex(vertex.position + numbers.rates.xyz, vertex.normal);
    }
    if kind == WOBBLE {
        return Vertex(vertex.position, wobbled_normal(vertex, numbers));
    }
    let cycles = numbers.cycles + dot(vec4f(vertex.position, u), numbers.rates);
    let height = numbers.base + numbers.amplitude * wave_height(kind, cycles);
    return Vertex(vertex.position + unit(vertex.normal) * height, vertex.normal);
}

// Applies every deform in turn. This is a loop because a driver inlines every call before it drops the unused ones,
// so six calls would make each pipeline slow to build.
fn deform(vertex: Vertex, u: f32) -> Vertex {
    if DEFORMS == 0u {
        return vertex;
    }
    var deformed = vertex;
    for (var slot = 0u; DEFORMS >> (slot * 4u) != 0u; slot++) {
        deformed = deform_once(slot, deformed, u);
    }
    return deformed;
}
