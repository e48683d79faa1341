// Bending a normal by a normal map or a height map, for the rasteriser and the tracer alike.

// Black to white in a height map, as a share of the texture's width.
const float BUMP_HEIGHT = 0.01;

// T made unit and at right angles to N, then the third axis on the given side, then N.
mat3 frame_from_tangent(vec3 N, vec3 T, float side) {
    T -= N * dot(N, T);
    T *= inversesqrt(max(dot(T, T), 1e-36));  // stays zero where the mesh has no texture coordinates
    return mat3(T, cross(N, T) * sign(side), N);
}

// The directions in which u and v grow across N, given two steps over the surface and the change of uv
// along each. Taking them from one triangle keeps mirrored coordinates right, and needs no attribute.
mat3 frame_from_steps(vec3 N, mat2x3 steps, mat2 uv_steps) {
    float size = max(dot(abs(steps[0]) + abs(steps[1]), vec3(1.0)), 1e-30);  // or a tiny model underflows
    mat2 adjugate = mat2(uv_steps[1].y, -uv_steps[0].y, -uv_steps[1].x, uv_steps[0].x);
    mat2x3 grows = steps * adjugate * (sign(determinant(uv_steps)) / size);
    return frame_from_tangent(N, grows[0], dot(cross(N, grows[0]), grows[1]));
}

vec3 bent_by_normal_map(mat3 frame, vec3 texel, float strength) {
    vec3 n = (texel * 255.0 - 128.0) / 127.0;  // so that 128 is exactly flat
    return normalize(frame * vec3(n.xy * strength, max(n.z, 1e-3)));
}

// `slope` is the change of the map's value with u and with v.
vec3 bent_by_height_map(mat3 frame, vec2 slope, float strength) {
    return normalize(frame * vec3(-BUMP_HEIGHT * strength * slope, 1.0));
}
