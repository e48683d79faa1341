// Where a direction lies in the environment's panorama, and back. Its centre is -Z until it is turned.

uniform float renderer_EnvironmentTurns;  // about Y
uniform float renderer_EnvironmentIntensity;

const float RENDERER_TAU = 6.28318530718;

// From the top left.
vec2 panorama_uv(vec3 d) {
    float around = atan(d.x, abs(d.z) < 1e-20 ? 1e-20 : -d.z);  // atan(0, 0) is undefined
    float down = atan(length(d.xz), d.y);
    return vec2(fract(0.5 + around / RENDERER_TAU + renderer_EnvironmentTurns), 2.0 * down / RENDERER_TAU);
}

vec3 panorama_direction(vec2 uv) {
    float around = RENDERER_TAU * (uv.x - 0.5 - renderer_EnvironmentTurns);
    float down = 0.5 * RENDERER_TAU * uv.y;
    return vec3(sin(down) * sin(around), cos(down), -sin(down) * cos(around));
}
