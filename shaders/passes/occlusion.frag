#version 330 core
// Screen-space ambient occlusion: how much of the sky above each pixel the surfaces near it hide.

uniform sampler2D u_NormalDepth;
uniform mat4 u_ClipFromView;
uniform mat4 u_ViewFromClip;
uniform mat3 u_ViewFromWorld;
uniform float u_Radius;  // world units

in vec2 v_Ndc;
out float visibility;

const int DIRECTIONS = 4, STEPS = 5;

// View-space position of the surface at the centre of a pixel, in units of u_Radius.
vec3 position_at(ivec2 pixel, float depth) {
    vec2 ndc = (vec2(pixel) + 0.5) / vec2(textureSize(u_NormalDepth, 0)) * 2.0 - 1.0;
    float w = (u_ClipFromView * vec4(0.0, 0.0, -depth, 1.0)).w;
    return vec3((u_ViewFromClip * vec4(ndc * w, 0.0, w)).xy, -depth) / u_Radius;
}

// The sine of the highest horizon along one direction (Bavoil et al. 2008), fading with distance.
float horizon(ivec2 pixel, vec3 P, vec3 N, vec2 reach, float phase) {
    float highest = 0.0;
    for (int k = 0; k < STEPS; k++) {
        float t = (float(k) + phase) / float(STEPS);
        ivec2 there = clamp(pixel + ivec2(round(reach * t * t)), ivec2(0), textureSize(u_NormalDepth, 0) - 1);
        float depth = texelFetch(u_NormalDepth, there, 0).w;
        vec3 to = position_at(there, depth) - P;
        // The 0.15 keeps the facets of a smooth-shaded mesh from darkening each other.
        float sine = (dot(N, to) * inversesqrt(dot(to, to) + 1e-9) - 0.15) / 0.85;
        if (depth != 0.0) highest = max(highest, sine * clamp(2.0 - length(to) * 1.5, 0.0, 1.0));
    }
    return highest;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 here = texelFetch(u_NormalDepth, pixel, 0);
    vec3 P = position_at(pixel, here.w);
    vec3 N = u_ViewFromWorld * here.xyz;
    float w = (u_ClipFromView * vec4(0.0, 0.0, -here.w, 1.0)).w;
    float pixels = min(u_Radius * u_ClipFromView[1][1] / w, 0.6) * 0.5 * float(textureSize(u_NormalDepth, 0).y);
    // Each pixel of a 4 x 4 block looks in other directions, and occlusion_blur.frag averages the block.
    int cell = (pixel.x & 3) * 4 + (pixel.y & 3);
    float phase = (float((cell * 7) & 15) + 1.0) / 16.0;  // shuffled, so that it does not follow the angle
    float hidden = 0.0;
    for (int d = 0; d < DIRECTIONS; d++) {
        float angle = 6.2831853 * (float(d) + float(cell) / 16.0) / float(DIRECTIONS);
        hidden += horizon(pixel, P, N, pixels * vec2(cos(angle), sin(angle)), phase);
    }
    visibility = here.w == 0.0 ? 1.0 : 1.0 - hidden / float(DIRECTIONS);
}
