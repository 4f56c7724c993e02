// A mesh as tinted glass, bright at its rim.

struct VertexOutput {
    // The pass before has laid down the depth, so both must compute the very same position.
    @builtin(position) @invariant clip: vec4f,
    @location(0) color: vec4f,
}

@vertex
fn vertex(vertex: MeshVertex, instance: Instance) -> VertexOutput {
    let posed = pose(vertex, instance);
    let rim = 1.0 - abs(dot(posed.normal, unit(view.eye - posed.position)));
    let light = 0.6 + 0.4 * max(dot(posed.normal, view.light), 0.0) + 0.3 * rim;
    let opacity = instance.tint.a * (0.75 + 0.5 * rim);
    return VertexOutput(project(posed.position), vec4f(instance.tint.rgb * light, opacity));
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4f {
    let color = for_target(saturate(in.color));
    // The pipeline blends with premultiplied alpha.
    return vec4f(color.rgb * color.a, color.a);
}
