// The floor, walls and obstacles: textured triangles with their light baked in.

override FLOOR: bool = false;

@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var image_sampler: sampler;

struct Lit {
    @builtin(position) clip: vec4f,
    @location(0) uv_light: vec3f,
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) uv: vec2f, @location(2) light: f32) -> Lit {
    return Lit(select(project(position), project_farthest(position), FLOOR), vec3f(uv, light));
}

@fragment
fn fragment(in: Lit) -> @location(0) vec4f {
    return vec4f(textureSample(image, image_sampler, in.uv_light.xy).rgb * in.uv_light.z, 1.0);
}
