// A triangle painted on the floor, with a colour at each corner.

struct Decal {
    @location(0) a_b: vec4f,
    @location(1) c: vec2f,
    @location(2) color_a: vec4f,
    @location(3) color_b: vec4f,
    @location(4) color_c: vec4f,
}

struct Spread {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
}

// It is drawn as a strip of four vertices, of which the last two coincide.
@vertex
fn vertex(@builtin(vertex_index) index: u32, decal: Decal) -> Spread {
    let corner = select(select(decal.c, decal.a_b.zw, index == 1u), decal.a_b.xy, index == 0u);
    let color = select(select(decal.color_c, decal.color_b, index == 1u), decal.color_a, index == 0u);
    return Spread(project_farthest(vec3f(corner, 0.0)), vec4f(color.rgb * color.a, color.a));
}

@fragment
fn fragment(in: Spread) -> @location(0) vec4f {
    return in.color;
}
