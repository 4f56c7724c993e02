// A streak of light that faces the camera: a white-hot head and a fading tail.

struct Glow {
    @location(0) tail: vec3f,
    @location(1) head: vec3f,
    @location(2) color: vec4f,
    @location(3) radius: f32,
}

struct VertexOutput {
    @builtin(position) clip: vec4f,
    // Three distances, in radii: along the streak from its tail, across it, and from its tail to its head.
    @location(0) along_across_length: vec3f,
    @location(1) @interpolate(flat, either) color: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, glow: Glow) -> VertexOutput {
    // The streak as the camera sees it.
    let span = vec2f(dot(glow.head - glow.tail, view.right), dot(glow.head - glow.tail, view.up));
    let direction = select(vec2f(1.0, 0.0), normalize(span), length(span) > 1e-3);
    let length_in_radii = length(span) / glow.radius;

    let corner = strip_corner(index);
    let is_head = corner.x > 0.0;
    let shift = (direction * corner.x + perpendicular(direction) * corner.y) * glow.radius;
    let world = select(glow.tail, glow.head, is_head) + view.right * shift.x + view.up * shift.y;
    // The quad comes forward, so that a surface which the glow touches does not cut it in half.
    let brought_forward = world + unit(view.eye - world) * glow.radius;

    let along = corner.x + select(0.0, length_in_radii, is_head);
    return VertexOutput(project(brought_forward), vec3f(along, corner.y, length_in_radii), glow.color);
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4f {
    let place = in.along_across_length.xy;
    let streak_length = in.along_across_length.z;

    let nearest_along = clamp(place.x, 0.0, streak_length);
    let nearness = saturate(1.0 - distance(place, vec2f(nearest_along, 0.0)));
    // The strength grows from the tail to the head. The 0.01 gives a streak of no length its full strength.
    let strength = nearness * nearness * (nearest_along + 0.01) / (streak_length + 0.01);
    let whitened = in.color.rgb * 1.4 + strength * strength;
    // With no alpha, the colour adds to what is behind.
    return vec4f(whitened * strength * in.color.a, 0.0);
}
