// A figure only a few pixels tall: one quad, in the average colours of its upper and lower halves.

// Whether each is at most a pixel wide. Then one triangle, centred on a column of pixels, covers what the quad would.
override THIN: bool = false;

// Two texels for each: `SpeckTexels` in `instances.rs`. An instance is a row of them.
@group(1) @binding(0) var specks: texture_2d<i32>;

// Half a thin speck's base, in pixels: the quad's area, and yet short of the next column.
const THIN_REACH = 0.99;

struct Spread {
    @builtin(position) clip: vec4f,
    @location(0) color: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) in_row: u32, @builtin(instance_index) row: u32) -> Spread {
    let corners = select(4u, 3u, THIN);
    let column = in_row / corners;
    let index = in_row - column * corners;
    let feet_height = bitcast<vec4f>(textureLoad(specks, vec2u(2u * column, row), 0));
    let width_lower_upper = textureLoad(specks, vec2u(2u * column + 1u, row), 0);

    let half_height = feet_height.w * 0.5;
    let center = feet_height.xyz + vec3f(0.0, 0.0, half_height);
    let half_width = bitcast<f32>(width_lower_upper.x) * 0.5;
    // From above, it is as deep as it is wide.
    let upright = abs(view.up.z);
    let size = vec2f(half_width, half_height * upright + half_width * (1.0 - upright));
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
    // Smaller than a pixel, it would flicker as it moved.
    let reach = corner * max(size, vec2f(0.5 * view.pixel_size * project(center).w));

    var clip = project(center + view.right * select(reach.x, 0.0, THIN) + view.up * reach.y);
    if THIN {
        let half_view = view.width * 0.5;
        let middle = floor((clip.x / clip.w + 1.0) * half_view) + 0.5;
        clip.x = ((middle + select(corner.x * THIN_REACH, 0.0, index > 1u)) / half_view - 1.0) * clip.w;
    }
    let color = bitcast<u32>(select(width_lower_upper.y, width_lower_upper.z, index > 1u));
    return Spread(clip, vec3f(vec3u(color, color >> 8u, color >> 16u) & vec3u(255u)) / 255.0);
}

@fragment
fn fragment(in: Spread) -> @location(0) vec4f {
    return for_target(vec4f(in.color, 1.0));
}
