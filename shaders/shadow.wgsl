// A soft shadow on the floor: a box or a circle, smeared away from the light. `Shadow` in `render/frame.rs` says what
// each number means. `throw` is a reserved word here, so that one is called `smear`.

struct Shadow {
    @location(0) center_half_size: vec4f,
    @location(1) smear_radius_softness: vec4f,
    @location(2) darkness: f32,
}

struct VertexOutput {
    @builtin(position) clip: vec4f,
    // The offset on the floor from the shape's centre.
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat, either) half_size_darkness: vec3f,
    @location(2) @interpolate(flat, either) smear_radius_softness: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, shadow: Shadow) -> VertexOutput {
    let center = shadow.center_half_size.xy;
    let half_size = shadow.center_half_size.zw;
    let smear = shadow.smear_radius_softness.xy;
    let radius = shadow.smear_radius_softness.z;
    let softness = shadow.smear_radius_softness.w;

    let half_quad = half_size + abs(smear) * 0.5 + radius + softness;
    let offset = smear * 0.5 + strip_corner(index) * half_quad;
    let clip = project_onto_floor(vec3f(center + offset, 0.0));
    return VertexOutput(clip, offset, vec3f(half_size, shadow.darkness), shadow.smear_radius_softness);
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4f {
    let half_size = in.half_size_darkness.xy;
    let darkness = in.half_size_darkness.z;
    let smear = in.smear_radius_softness.xy;
    let radius = in.smear_radius_softness.z;
    let softness = in.smear_radius_softness.w;
    let smear_length = length(smear);
    let along = smear / max(smear_length, 1e-6);
    let across = perpendicular(along);

    // A smeared point is a segment.
    let to_segment = distance(in.offset, along * clamp(dot(in.offset, along), 0.0, smear_length));

    // A smeared box is a hexagon: its bounding box, with two corners cut off by a band along the smear.
    let to_bounds = length(max(abs(in.offset - smear * 0.5) - half_size - abs(smear) * 0.5, vec2f(0.0)));
    let to_band = abs(dot(in.offset, across)) - dot(half_size, abs(across));
    let to_hexagon = max(to_bounds, to_band);

    let is_box = half_size.x + half_size.y > 0.0;
    let outside = select(to_segment, to_hexagon, is_box) - radius;
    let shade = 1.0 - smoothstep(-softness, softness, outside);
    return vec4f(0.0, 0.0, 0.0, shade * darkness);
}
