// A segment with round ends and a width in points. A segment of no length is a dot.

// Whether it is painted on the floor, as outlines are.
override ON_FLOOR: bool = false;

struct Line {
    @location(0) start: vec3f,
    @location(1) end: vec3f,
    @location(2) color: vec4f,
    @location(3) width: f32,
}

struct Spread {
    @builtin(position) clip: vec4f,
    // In pixels: along the line from its start, and across it.
    @location(0) place: vec2f,
    @location(1) @interpolate(flat, either) color: vec4f,
    @location(2) @interpolate(flat, either) length_radius: vec2f,
}

// Lifts a line towards the eye, so that one lying on a surface wins the depth test.
const DEPTH_LIFT = 1.002;

// Moves `end` along the segment until it is in front of the near plane, where z = w.
fn in_front(end: vec4f, other: vec4f) -> vec4f {
    let behind = end.z * DEPTH_LIFT * DEPTH_LIFT - end.w;
    let other_behind = other.z * DEPTH_LIFT * DEPTH_LIFT - other.w;
    return select(end, mix(end, other, behind / (behind - other_behind)), behind > 0.0 && other_behind < 0.0);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, line: Line) -> Spread {
    let a = in_front(project(line.start), project(line.end));
    let b = in_front(project(line.end), project(line.start));
    let half_view = view.viewport * 0.5;
    let span = (b.xy / b.w - a.xy / a.w) * half_view;
    let pixels = length(span);
    let along = select(vec2f(1.0, 0.0), span / pixels, pixels > 1e-3);
    let radius = line.width * view.point_size * 0.5;

    let corner = strip_corner(index);
    let at = select(a, b, corner.x > 0.0);
    let reach = corner * (radius + 1.0);
    let shift = (along * reach.x + vec2f(-along.y, along.x) * reach.y) / half_view;
    // With w = 1, `place` is interpolated evenly across the screen.
    let depth = select(at.z / at.w * DEPTH_LIFT, FLOOR_DEPTH, ON_FLOOR);
    let clip = vec4f(at.xy / at.w + shift, select(depth, 2.0, at.w <= 0.0), 1.0);
    return Spread(clip, reach + vec2f(select(0.0, pixels, corner.x > 0.0), 0.0), line.color, vec2f(pixels, radius));
}

@fragment
fn fragment(in: Spread) -> @location(0) vec4f {
    let nearest = vec2f(clamp(in.place.x, 0.0, in.length_radius.x), 0.0);
    let alpha = saturate(in.length_radius.y + 0.5 - distance(in.place, nearest)) * in.color.a;
    return vec4f(in.color.rgb * alpha, alpha);
}
