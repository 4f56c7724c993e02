// A box or circle on the floor. Distances are measured in pixels, so the line is even at any zoom.

// Whether this pass draws the part that is behind the scenery.
override HIDDEN: bool = false;

struct Outline {
    @location(0) center_half_size: vec4f,
    @location(1) color: vec4f,
    // Width in points, opacity of the fill, 1 for a circle, and the strength of the hidden part.
    @location(2) style: vec4f,
}

struct Spread {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat, either) color: vec4f,
    // A circle has its radius in x and a negative y.
    @location(2) @interpolate(flat, either) half_size_width_fill: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, outline: Outline) -> Spread {
    let center = outline.center_half_size.xy;
    let half_size = outline.center_half_size.zw;
    let strength = select(1.0, outline.style.w, HIDDEN);
    let half_width = outline.style.x * strength * view.point_size * 0.5;
    let corner = strip_corner(index);

    // Leave room for the line's outer half, which covers more floor where the floor is seen aslant.
    let to_eye = view.eye - vec3f(center + corner * half_size, 0.0);
    let slant = max(abs(unit(to_eye).z), 0.1);
    let margin = (half_width + 1.0) * view.pixel_size * length(to_eye) / slant;

    let offset = corner * (half_size + margin);
    let shape = vec2f(half_size.x, select(half_size.y, -1.0, outline.style.z > 0.5));
    let color = vec4f(outline.color.rgb, outline.color.a * sqrt(strength));
    let fill = select(outline.style.y, 0.0, HIDDEN);
    return Spread(project_farthest(vec3f(center + offset, 0.0)), offset, color, vec4f(shape, half_width, fill));
}

@fragment
fn fragment(in: Spread) -> @location(0) vec4f {
    let shape = in.half_size_width_fill;
    let step_x = dpdx(in.offset);
    let step_y = dpdy(in.offset);

    let sides = (abs(in.offset) - shape.xy) * inverseSqrt(step_x * step_x + step_y * step_y + 1e-20);
    let reach = length(in.offset);
    let outward = select(vec2f(1.0, 0.0), in.offset / reach, reach > 0.0);
    let rim = (reach - shape.x) / max(length(vec2f(dot(outward, step_x), dot(outward, step_y))), 1e-10);
    let pixels_outside = select(max(sides.x, sides.y), rim, shape.y < 0.0);

    let line = saturate(shape.z + 0.5 - abs(pixels_outside));
    let alpha = max(line, select(0.0, shape.w, pixels_outside < 0.0)) * in.color.a;
    return vec4f(in.color.rgb * alpha, alpha);
}
