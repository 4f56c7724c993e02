// A segment with round ends and a width in points. A segment of no length is a dot.

// Whether the line is painted on the floor, as outlines are.
override ON_FLOOR: bool = false;

// This factor lifts a line towards the eye, so that one lying on a surface wins the depth test.
const DEPTH_LIFT = 1.002;
// Any depth above 1 is clipped away.
const CLIPPED_DEPTH = 2.0;

struct Line {
    @location(0) start: vec3f,
    @location(1) end: vec3f,
    @location(2) color: vec4f,
    @location(3) width: f32,
}

struct VertexOutput {
    @builtin(position) clip: vec4f,
    // The distances in pixels along the line from its start, and across it.
    @location(0) along_across: vec2f,
    @location(1) @interpolate(flat, either) color: vec4f,
    // The line's length and half its width, in pixels.
    @location(2) @interpolate(flat, either) length_radius: vec2f,
}

// Moves `end` along the segment until it is in front of the near plane, where z = w. Both ends are in clip space.
fn clipped_to_near_plane(end: vec4f, other: vec4f) -> vec4f {
    let behind = end.z * DEPTH_LIFT * DEPTH_LIFT - end.w;
    let other_behind = other.z * DEPTH_LIFT * DEPTH_LIFT - other.w;
    let crosses = behind > 0.0 && other_behind < 0.0;
    return select(end, mix(end, other, behind / (behind - other_behind)), crosses);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, line: Line) -> VertexOutput {
    let start = clipped_to_near_plane(project(line.start), project(line.end));
    let end = clipped_to_near_plane(project(line.end), project(line.start));

    // The line on screen, in pixels.
    let half_view = view.viewport * 0.5;
    let span = (end.xy / end.w - start.xy / start.w) * half_view;
    let pixels_long = length(span);
    let direction = select(vec2f(1.0, 0.0), span / pixels_long, pixels_long > 1e-3);
    let radius = line.width * view.point_size * 0.5;

    // The quad reaches one pixel past the line, for its soft edge.
    let corner = strip_corner(index);
    let is_end = corner.x > 0.0;
    let anchor = select(start, end, is_end);
    let reach = corner * (radius + 1.0);
    let shift = (direction * reach.x + perpendicular(direction) * reach.y) / half_view;

    let depth = select(anchor.z / anchor.w * DEPTH_LIFT, FLOOR_DEPTH, ON_FLOOR);
    let is_behind_eye = anchor.w <= 0.0;
    // With w = 1, `along_across` is interpolated evenly across the screen.
    let clip = vec4f(anchor.xy / anchor.w + shift, select(depth, CLIPPED_DEPTH, is_behind_eye), 1.0);
    let along_across = reach + vec2f(select(0.0, pixels_long, is_end), 0.0);
    return VertexOutput(clip, along_across, line.color, vec2f(pixels_long, radius));
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4f {
    let pixels_long = in.length_radius.x;
    let radius = in.length_radius.y;
    let nearest_on_line = vec2f(clamp(in.along_across.x, 0.0, pixels_long), 0.0);
    let coverage = saturate(radius + 0.5 - distance(in.along_across, nearest_on_line));
    return premultiplied(in.color.rgb, coverage * in.color.a);
}
