// Turns a surface's quads towards the camera. A quad is four vertices in a row.

// The posed corners of the quad that a vertex belongs to. `index` is the vertex's, which says which corner it is.
fn quad_corners(index: u32, vertex: MeshVertex, instance: Instance) -> array<vec3f, 4> {
    let first_texel = vertex.texel - vec2u(index & 3u, 0u);
    var quad: array<vec3f, 4>;
    for (var corner = 0u; corner < 4u; corner++) {
        quad[corner] = pose(MeshVertex(vertex.uv, first_texel + vec2u(corner, 0u)), instance).position;
    }
    return quad;
}

fn quad_center(quad: array<vec3f, 4>) -> vec3f {
    return (quad[0] + quad[1] + quad[2] + quad[3]) * 0.25;
}

// A corner of the square that faces the camera in the quad's place. `uv` says which corner.
fn face_camera(quad: array<vec3f, 4>, uv: vec2f) -> vec3f {
    let center = quad_center(quad);
    let side = distance(quad[0], center) * sqrt(2.0);
    return center + (view.right * (uv.x - 0.5) - view.up * (uv.y - 0.5)) * side;
}

// Where `corner` goes when the quad keeps its long axis, and rolls about that to face the camera.
fn roll_to_camera(quad: array<vec3f, 4>, corner: vec3f) -> vec3f {
    // The first corner and its nearest neighbour make one of the short sides.
    var neighbour = quad[1];
    if distance(quad[2], quad[0]) < distance(neighbour, quad[0]) { neighbour = quad[2]; }
    if distance(quad[3], quad[0]) < distance(neighbour, quad[0]) { neighbour = quad[3]; }

    let center = quad_center(quad);
    let along = (quad[0] + neighbour) * 0.5 - center;
    let across = (quad[0] - neighbour) * 0.5;
    let rolled = unit(cross(along, view.eye - center)) * length(across);
    let which_end = sign(dot(corner - center, along));
    let which_side = sign(dot(corner - center, across));
    return center + along * which_end + rolled * which_side;
}
