// A box, a circle or both, on the floor. Distances are measured in pixels, so the line is even at any zoom.

// Whether this pass draws the part that is behind the scenery.
override HIDDEN: bool = false;

// A shape that is left out has a negative size.
struct Outline {
    @location(0) center_half_size: vec4f,
    @location(1) center_radius: vec3f,
    @location(2) color: vec4f,
    // Width in points, opacity of the fill, and the strength of the hidden part.
    @location(3) style: vec3f,
}

struct Spread {
    @builtin(position) clip: vec4f,
    // From the box's centre, and from the circle's.
    @location(0) offsets: vec4f,
    @location(1) @interpolate(flat, either) color: vec4f,
    @location(2) @interpolate(flat, either) half_size_radius_width: vec4f,
    @location(3) @interpolate(flat, either) fill: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, outline: Outline) -> Spread {
    let centers = vec4f(outline.center_half_size.xy, outline.center_radius.xy);
    let sizes = vec3f(outline.center_half_size.zw, outline.center_radius.z);
    let strength = select(1.0, outline.style.z, HIDDEN);
    let half_width = outline.style.x * strength * view.point_size * 0.5;
    // The corner of the bounds of both, from the box's centre.
    let corner = strip_corner(index);
    let to_circle = centers.zw - centers.xy;
    let reach = max(sizes.xy, to_circle * corner + sizes.z);

    // Leave room for the line's outer half, which covers more floor where the floor is seen aslant.
    let to_eye = view.eye - vec3f(centers.xy + corner * reach, 0.0);
    let slant = max(abs(unit(to_eye).z), 0.1);
    let margin = (half_width + 0.6) * view.pixel_size * length(to_eye) / slant;

    let offset = corner * (reach + margin);
    let color = vec4f(outline.color.rgb, outline.color.a * sqrt(strength));
    let fill = select(outline.style.y, 0.0, HIDDEN);
    let clip = project_farthest(vec3f(centers.xy + offset, 0.0));
    return Spread(clip, vec4f(offset, offset - to_circle), color, vec4f(sizes, half_width), fill);
}

@fragment
fn fragment(in: Spread) -> @location(0) vec4f {
    let shape = in.half_size_radius_width;
    let step_x = dpdx(in.offsets.xy);
    let step_y = dpdy(in.offsets.xy);

    let sides = (abs(in.offsets.xy) - shape.xy) * inverseSqrt(step_x * step_x + step_y * step_y + 1e-20);
    let reach = length(in.offsets.zw);
    let outward = select(vec2f(1.0, 0.0), in.offsets.zw / reach, reach > 0.0);
    let rim = (reach - shape.z) / max(length(vec2f(dot(outward, step_x), dot(outward, step_y))), 1e-10);

    // For the box, and for the circle.
    let pixels_outside = vec2f(max(sides.x, sides.y), rim);
    let line = saturate(shape.w + 0.5 - abs(pixels_outside));
    let covered = max(line, select(vec2f(0.0), vec2f(in.fill), pixels_outside < vec2f(0.0)));
    let each = select(covered * in.color.a, vec2f(0.0), shape.xz < vec2f(0.0));
    let alpha = each.x + each.y - each.x * each.y;
    return vec4f(in.color.rgb * alpha, alpha);
}
