// A figure only a few pixels tall: one quad, in the average colours of its upper and lower halves.

struct Speck {
    @location(0) feet_height: vec4f,
    @location(1) lower: vec4f,
    @location(2) upper: vec4f,
}

struct Spread {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
}

const HALF_WIDTH = 8.0;

@vertex
fn vertex(@builtin(vertex_index) index: u32, speck: Speck) -> Spread {
    let half_height = speck.feet_height.w * 0.5;
    let center = speck.feet_height.xyz + vec3f(0.0, 0.0, half_height);
    let upright = abs(view.up.z);
    let size = vec2f(HALF_WIDTH, half_height * upright + HALF_WIDTH * (1.0 - upright));
    // Smaller than a pixel, it would flicker as it moved.
    let reach = strip_corner(index) * max(size, vec2f(0.5 * view.pixel_size * project(center).w));
    let color = select(speck.lower, speck.upper, index > 1u);
    return Spread(project(center + view.right * reach.x + view.up * reach.y), vec4f(color.rgb, 1.0));
}

@fragment
fn fragment(in: Spread) -> @location(0) vec4f {
    return in.color;
}
