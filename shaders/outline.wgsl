// A box, a circle or both, on the floor. Distances are measured in pixels, so the line is even at any zoom.

// Whether this pass draws the part that is behind the scenery.
override HIDDEN: bool = false;

// A shape that is left out has a negative size.
struct Outline {
    @location(0) box_center_half_size: vec4f,
    @location(1) circle_center_radius: vec3f,
    @location(2) color: vec4f,
    // The line's width in points, the opacity of the inside, and the strength of the hidden part.
    @location(3) width_fill_hidden: vec3f,
}

struct VertexOutput {
    @builtin(position) clip: vec4f,
    // The offsets on the floor from the box's centre and from the circle's.
    @location(0) from_box_from_circle: vec4f,
    @location(1) @interpolate(flat, either) color: vec4f,
    // The box's half size and the circle's radius are in units. Half the line's width is in pixels.
    @location(2) @interpolate(flat, either) half_size_radius_half_width: vec4f,
    @location(3) @interpolate(flat, either) fill: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, outline: Outline) -> VertexOutput {
    let box_center = outline.box_center_half_size.xy;
    let half_size = outline.box_center_half_size.zw;
    let to_circle = outline.circle_center_radius.xy - box_center;
    let radius = outline.circle_center_radius.z;

    // Behind scenery the line thins and fades, and the fill goes.
    let strength = select(1.0, outline.width_fill_hidden.z, HIDDEN);
    let half_width = outline.width_fill_hidden.x * strength * view.point_size * 0.5;
    let color = vec4f(outline.color.rgb, outline.color.a * sqrt(strength));
    let fill = select(outline.width_fill_hidden.y, 0.0, HIDDEN);

    // How far the two shapes together reach from the box's centre, towards this corner.
    let corner = strip_corner(index);
    let reach = max(half_size, to_circle * corner + radius);

    // The quad leaves room for the line's outer half, which covers more floor where the floor is seen aslant.
    let to_eye = view.eye - vec3f(box_center + corner * reach, 0.0);
    let slant = max(abs(unit(to_eye).z), 0.1);
    let margin = (half_width + 0.6) * view.pixel_size * length(to_eye) / slant;

    let from_box = corner * (reach + margin);
    let clip = project_onto_floor(vec3f(box_center + from_box, 0.0));
    return VertexOutput(clip, vec4f(from_box, from_box - to_circle), color, vec4f(half_size, radius, half_width), fill);
}

// How many pixels a point is outside a box. `step_x` and `step_y` are how far the next pixels are on the floor.
fn pixels_outside_box(offset: vec2f, half_size: vec2f, step_x: vec2f, step_y: vec2f) -> f32 {
    let past_sides = (abs(offset) - half_size) * inverseSqrt(step_x * step_x + step_y * step_y + 1e-20);
    return max(past_sides.x, past_sides.y);
}

fn pixels_outside_circle(offset: vec2f, radius: f32, step_x: vec2f, step_y: vec2f) -> f32 {
    let from_center = length(offset);
    let outward = select(vec2f(1.0, 0.0), offset / from_center, from_center > 0.0);
    let units_per_pixel = length(vec2f(dot(outward, step_x), dot(outward, step_y)));
    return (from_center - radius) / max(units_per_pixel, 1e-10);
}

// How much of a pixel a shape's line or its fill covers.
fn coverage(pixels_outside: f32, half_width: f32, fill: f32) -> f32 {
    let line = saturate(half_width + 0.5 - abs(pixels_outside));
    return max(line, select(0.0, fill, pixels_outside < 0.0));
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4f {
    let from_box = in.from_box_from_circle.xy;
    let from_circle = in.from_box_from_circle.zw;
    let half_size = in.half_size_radius_half_width.xy;
    let radius = in.half_size_radius_half_width.z;
    let half_width = in.half_size_radius_half_width.w;
    let step_x = dpdx(from_box);
    let step_y = dpdy(from_box);

    let box_coverage = coverage(pixels_outside_box(from_box, half_size, step_x, step_y), half_width, in.fill);
    let circle_coverage = coverage(pixels_outside_circle(from_circle, radius, step_x, step_y), half_width, in.fill);
    let box_alpha = select(box_coverage * in.color.a, 0.0, half_size.x < 0.0);
    let circle_alpha = select(circle_coverage * in.color.a, 0.0, radius < 0.0);
    // One shape lies over the other, as if each had been drawn alone.
    return premultiplied(in.color.rgb, box_alpha + circle_alpha - box_alpha * circle_alpha);
}
