#version 330 core
// One step of Gray-Scott reaction-diffusion: u is fed in, v is drained away, and u + 2v turns into 3v.

uniform sampler2D u_Chemicals;  // this buffer, as it was in the last frame
uniform int u_Frame;
uniform float u_Feed = 0.037;  // 0.01..0.08
uniform float u_Kill = 0.06;  // 0.04..0.07

out vec4 fragColor;

vec2 at(int right, int up) {
    ivec2 size = textureSize(u_Chemicals, 0);
    return texelFetch(u_Chemicals, (ivec2(gl_FragCoord.xy) + ivec2(right, up) + size) % size, 0).xy;
}

void main() {
    vec2 uv = at(0, 0);
    vec2 laplacian = at(1, 0) + at(-1, 0) + at(0, 1) + at(0, -1) - 4.0 * uv;
    float reaction = uv.x * uv.y * uv.y;
    float fed = u_Feed * (1.0 - uv.x);
    float killed = (u_Feed + u_Kill) * uv.y;
    uv += vec2(0.2, 0.1) * laplacian + vec2(fed - reaction, reaction - killed);
    if (u_Frame == 0) {
        vec2 waves = sin(gl_FragCoord.xy * 0.11 + 2.0 * sin(gl_FragCoord.yx * 0.05));
        uv = waves.x * waves.y > 0.85 ? vec2(0.5, 0.25) : vec2(1.0, 0.0);
    }
    fragColor = vec4(uv, 0.0, 1.0);
}
