// A mesh as tinted glass, bright at its rim.

struct Ghost {
    @builtin(position) @invariant clip: vec4f,
    @location(0) color: vec4f,
}

@vertex
fn vertex(vertex: MeshVertex, instance: Instance) -> Ghost {
    let at = pose(vertex, instance);
    let rim = 1.0 - abs(dot(at.normal, unit(view.eye - at.position)));
    let light = 0.6 + 0.4 * max(dot(at.normal, view.light), 0.0) + 0.3 * rim;
    let glass = vec4f(instance.tint.rgb * light, instance.tint.a * (0.75 + 0.5 * rim));
    return Ghost(project(at.position), glass);
}

@fragment
fn fragment(in: Ghost) -> @location(0) vec4f {
    let color = for_target(saturate(in.color));
    return vec4f(color.rgb * color.a, color.a);
}
