// Triangles painted on the floor, with a colour at each corner.

struct Spread {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
}

@vertex
fn vertex(@location(0) corner: vec2f, @location(1) color: vec4f) -> Spread {
    return Spread(project_farthest(vec3f(corner, 0.0)), vec4f(color.rgb * color.a, color.a));
}

@fragment
fn fragment(in: Spread) -> @location(0) vec4f {
    return in.color;
}
