#version 330 core
// Averages each 4 x 4 block of the occlusion, without reaching across edges.

uniform sampler2D u_Occlusion;
uniform sampler2D u_NormalDepth;
uniform float u_Radius;

out float visibility;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 here = texelFetch(u_NormalDepth, pixel, 0);
    vec2 sum = vec2(0.0);
    for (int k = 0; k < 16; k++) {
        ivec2 at = clamp(pixel + ivec2(k & 3, k >> 2) - 2, ivec2(0), textureSize(u_Occlusion, 0) - 1);
        vec4 there = texelFetch(u_NormalDepth, at, 0);
        bool same_surface = abs(there.w - here.w) < 0.2 * u_Radius && dot(there.xyz, here.xyz) > 0.7;
        if (same_surface) sum += vec2(texelFetch(u_Occlusion, at, 0).r, 1.0);
    }
    visibility = sum.y > 0.0 ? sum.x / sum.y : 1.0;
}
