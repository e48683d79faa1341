#version 330 core
// A canvas. It reads nothing of a mesh, so with no model it fills the picture.

uniform vec2 u_Resolution;
uniform vec2 u_Mouse;  // in pixels, from the bottom left
uniform float u_Time;
uniform float u_Cover = 0.55;  // 0..1

out vec4 fragColor;

float random(vec2 cell) {
    uvec2 bits = uvec2(ivec2(cell)) * uvec2(1597334673u, 3812015801u);
    return float(((bits.x ^ bits.y) * 1597334673u) >> 8) / 16777216.0;
}

// Random values at the corners of a grid, smoothly blended.
float value_noise(vec2 p) {
    vec2 cell = floor(p), blend = smoothstep(0.0, 1.0, fract(p));
    float below = mix(random(cell), random(cell + vec2(1, 0)), blend.x);
    float above = mix(random(cell + vec2(0, 1)), random(cell + vec2(1, 1)), blend.x);
    return mix(below, above, blend.y);
}

void main() {
    vec2 p = gl_FragCoord.xy / u_Resolution.y;
    float density = 0.0;
    for (int octave = 0; octave < 5; octave++) {
        float scale = exp2(float(octave));
        density += value_noise((p * vec2(3, 5) + vec2(0.1 * u_Time, 0)) * scale) * 0.5 / scale;
    }
    float sun = exp(-9.0 * distance(p, u_Mouse / u_Resolution.y));
    vec3 sky = mix(vec3(0.62, 0.76, 0.92), vec3(0.2, 0.42, 0.78), p.y) + sun * vec3(1.0, 0.8, 0.4);
    float cloud = smoothstep(1.0 - u_Cover, 1.3 - u_Cover, density);
    fragColor = vec4(mix(sky, vec3(1.15 - 0.3 * density), cloud), 1.0);
}
