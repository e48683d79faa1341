#version 330 core
// A wheel on film. The film has its own rate, so what you see does not depend on how fast the window draws.
#pragma renderer linear

uniform vec2 u_Resolution;
uniform float u_Time;
uniform float u_TurnsPerSecond = 1.4;  // 0..3
uniform float u_FilmRate = 12.0;  // 2..30

#ifndef SHUTTER
#define SHUTTER 0.0  // the share of a frame for which it is open
#endif

const float TAU = 6.2831853;
const float SPOKES = 8.0;
const int MOMENTS = 48;

out vec4 fragColor;

// The colour at a point of the wheel, which turns clockwise.
vec3 wheel(vec2 p, float time) {
    float radius = length(p);
    float turns = atan(p.x, p.y) / TAU - u_TurnsPerSecond * time;
    float from_spoke = radius * TAU * abs(fract(turns * SPOKES + 0.5) - 0.5) / SPOKES;
    float spokes = max(from_spoke - 0.035, radius - 0.85);
    float rim = abs(radius - 0.85) - 0.05;
    float hub = radius - 0.1;
    float from_edge = min(spokes, min(rim, hub));
    float pixel = 2.0 / min(u_Resolution.x, u_Resolution.y);
    return mix(vec3(0.9, 0.75, 0.5), vec3(0.02, 0.03, 0.05), smoothstep(-pixel, pixel, from_edge));
}

void main() {
    vec2 p = (2.0 * gl_FragCoord.xy - u_Resolution) / min(u_Resolution.x, u_Resolution.y);
    float frame = floor(u_Time * u_FilmRate);
    vec3 sum = vec3(0.0);
    for (int moment = 0; moment < MOMENTS; moment++) {
        float share = (float(moment) + 0.5) / float(MOMENTS) - 0.5;
        sum += wheel(p, (frame + SHUTTER * share) / u_FilmRate);
    }
    fragColor = vec4(sum / float(MOMENTS), 1.0);
}
