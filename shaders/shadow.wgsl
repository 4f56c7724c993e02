// A soft shadow on the floor: a box or a circle, smeared away from the light.

struct Shadow {
    @location(0) center_half_size: vec4f,
    @location(1) throw_radius_softness: vec4f,
    @location(2) darkness: f32,
}

struct Spread {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat, either) half_size_darkness: vec3f,
    @location(2) @interpolate(flat, either) throw_radius_softness: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, shadow: Shadow) -> Spread {
    let shape = shadow.throw_radius_softness;
    let half_size = shadow.center_half_size.zw;
    let offset = shape.xy * 0.5 + strip_corner(index) * (half_size + abs(shape.xy) * 0.5 + shape.z + shape.w);
    return Spread(project_farthest(vec3f(shadow.center_half_size.xy + offset, 0.0)), offset, vec3f(half_size, shadow.darkness), shape);
}

@fragment
fn fragment(in: Spread) -> @location(0) vec4f {
    let shape = in.throw_radius_softness;
    let half_size = in.half_size_darkness.xy;
    let length_thrown = length(shape.xy);
    let along = shape.xy / max(length_thrown, 1e-6);
    let across = vec2f(-along.y, along.x);
    let smear = clamp(dot(in.offset, along), 0.0, length_thrown);
    // A smeared circle is a capsule. A smeared box is its bounding box with two corners cut off.
    let capsule = distance(in.offset, along * smear);
    let around = length(max(abs(in.offset - shape.xy * 0.5) - half_size - abs(shape.xy) * 0.5, vec2f(0.0)));
    let hexagon = max(around, abs(dot(in.offset, across)) - dot(half_size, abs(across)));
    let gap = select(capsule, hexagon, half_size.x + half_size.y > 0.0) - shape.z;
    let shade = 1.0 - smoothstep(-shape.w, shape.w, gap);
    return vec4f(0.0, 0.0, 0.0, shade * in.half_size_darkness.z);
}
