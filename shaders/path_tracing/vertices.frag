#version 330 core
// Radiosity: one path from each vertex. Each texel stands for one side of one, and the blend mode sums the samples.
#include "path.glsl"

uniform samplerBuffer u_Points;  // two texels each: the position, and the normal
uniform int u_Width, u_Seed;

layout(location = 0) out vec4 all_light;
layout(location = 1) out vec4 bounced;
layout(location = 2) out vec4 unfinished_and_slope;  // the first is 1 if the driver cut the path short

// The mean square says how noisy the mean is.
vec4 with_square(vec3 light) {
    return vec4(light, brightness(light) * brightness(light));
}

void main() {
    int point = int(gl_FragCoord.y) * u_Width + int(gl_FragCoord.x);
    all_light = bounced = unfinished_and_slope = vec4(0.0);
    if (2 * point >= textureSize(u_Points)) return;
    start_random(uint(u_Seed + point));

    // What a white matte surface would send back is the irradiance over pi, which is what the ambient light stands for.
    Surface s = surface_at(Hit(0, 0.0, vec2(0.0)), vec3(0.0));
    s.P = texelFetch(u_Points, 2 * point).xyz;
    s.N = s.Ng = texelFetch(u_Points, 2 * point + 1).xyz;
    s.model = WHITE;
    s.margin = s.transmission = 0.0;
    s.is_unlit = false;
    Gathered light = follow_path(s, s.N);
    all_light = with_square(finite(light.direct + light.bounced));
    bounced = with_square(finite(light.bounced));
    unfinished_and_slope = vec4(was_cut_short(), finite(light.slope));
}
