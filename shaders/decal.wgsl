// Triangles painted on the floor, with a colour at each corner.

struct VertexOutput {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
}

@vertex
fn vertex(@location(0) position: vec2f, @location(1) color: vec4f) -> VertexOutput {
    return VertexOutput(project_onto_floor(vec3f(position, 0.0)), premultiplied(color.rgb, color.a));
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4f {
    return in.color;
}
