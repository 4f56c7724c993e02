// A streak of light that faces the camera: a white-hot head and a fading tail.

struct Glow {
    @location(0) tail: vec3f,
    @location(1) head: vec3f,
    @location(2) color: vec4f,
    @location(3) radius: f32,
}

struct Spread {
    @builtin(position) clip: vec4f,
    // In radii: along the streak from its tail, across it, and its length.
    @location(0) place: vec3f,
    @location(1) @interpolate(flat, either) color: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, glow: Glow) -> Spread {
    let span = vec2f(dot(glow.head - glow.tail, view.right), dot(glow.head - glow.tail, view.up));
    let along = select(vec2f(1.0, 0.0), normalize(span), length(span) > 1e-3);
    let radii = length(span) / glow.radius;
    let corner = strip_corner(index);
    let shift = (along * corner.x + vec2f(-along.y, along.x) * corner.y) * glow.radius;
    let world = select(glow.tail, glow.head, corner.x > 0.0) + view.right * shift.x + view.up * shift.y;
    // Brought forward, so that a surface which it touches does not cut it in half.
    return Spread(project(world + unit(view.eye - world) * glow.radius), vec3f(corner.x + select(0.0, radii, corner.x > 0.0), corner.y, radii), glow.color);
}

@fragment
fn fragment(in: Spread) -> @location(0) vec4f {
    let along = clamp(in.place.x, 0.0, in.place.z);
    let nearness = saturate(1.0 - distance(in.place.xy, vec2f(along, 0.0)));
    let strength = nearness * nearness * (along + 0.01) / (in.place.z + 0.01);
    // No alpha, so that it adds to what is behind.
    return vec4f((in.color.rgb * 1.4 + strength * strength) * strength * in.color.a, 0.0);
}
