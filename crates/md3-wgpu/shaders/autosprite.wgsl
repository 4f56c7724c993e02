// Turns a surface's quads towards the camera. A quad is four vertices in a row.

fn quad_corners(first: u32, stride: u32, instance: Instance) -> array<vec3f, 4> {
    return array(
        pose(vec2u(first, stride), instance).position,
        pose(vec2u(first + 1u, stride), instance).position,
        pose(vec2u(first + 2u, stride), instance).position,
        pose(vec2u(first + 3u, stride), instance).position,
    );
}

// A square that faces the camera; `uv` says which corner.
fn face_camera(quad: array<vec3f, 4>, uv: vec2f) -> vec3f {
    let center = (quad[0] + quad[1] + quad[2] + quad[3]) * 0.25;
    let side = distance(quad[0], center) * sqrt(2.0);
    return center + (view.right * (uv.x - 0.5) - view.up * (uv.y - 0.5)) * side;
}

// A strip that keeps its long axis and rolls about it to face the camera.
fn roll_to_camera(quad: array<vec3f, 4>, corner: vec3f) -> vec3f {
    var neighbour = quad[1];
    if distance(quad[2], quad[0]) < distance(neighbour, quad[0]) { neighbour = quad[2]; }
    if distance(quad[3], quad[0]) < distance(neighbour, quad[0]) { neighbour = quad[3]; }
    let center = (quad[0] + quad[1] + quad[2] + quad[3]) * 0.25;
    let along = (quad[0] + neighbour) * 0.5 - center;
    let across = (quad[0] - neighbour) * 0.5;
    let turned = unit(cross(along, view.eye - center)) * length(across);
    return center + along * sign(dot(corner - center, along)) + turned * sign(dot(corner - center, across));
}
