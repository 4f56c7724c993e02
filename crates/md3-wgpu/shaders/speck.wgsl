// A figure only a few pixels tall: one quad, in the average colours of its upper and lower halves.

struct Speck {
    @location(0) feet_height: vec4f,
    @location(1) width: f32,
    @location(2) lower: vec4f,
    @location(3) upper: vec4f,
}

struct Spread {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, speck: Speck) -> Spread {
    let half_height = speck.feet_height.w * 0.5;
    let center = speck.feet_height.xyz + vec3f(0.0, 0.0, half_height);
    let half_width = speck.width * 0.5;
    // From above, it is as deep as it is wide.
    let upright = abs(view.up.z);
    let size = vec2f(half_width, half_height * upright + half_width * (1.0 - upright));
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
    // Smaller than a pixel, it would flicker as it moved.
    let reach = corner * max(size, vec2f(0.5 * view.pixel_size * project(center).w));
    let color = select(speck.lower, speck.upper, index > 1u);
    return Spread(project(center + view.right * reach.x + view.up * reach.y), vec4f(color.rgb, 1.0));
}

@fragment
fn fragment(in: Spread) -> @location(0) vec4f {
    return for_target(in.color);
}
