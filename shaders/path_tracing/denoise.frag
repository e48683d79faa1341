#version 330 core
// One pass of an edge-avoiding a-trous filter (Dammertz et al. 2010; Schied et al. 2017). Each pass averages 3 x 3
// pixels, twice as far apart as the last. A neighbour counts less if it is on another surface, or if its light
// differs by more than noise explains. So the filter does less, the more samples there are.

uniform sampler2D u_Light, u_Guide;  // see denoise_start.frag
uniform ivec2 u_Size;
uniform int u_Stride;
uniform vec2 u_PixelWidth;  // in the world: at a depth of 0, and how it grows with depth

layout(location = 0) out vec4 light;
layout(location = 1) out vec4 guide;

const float NORMAL_WEIGHT = 12.0, NOISE_WEIGHT = 0.07;

float level(vec4 color) {
    return (color.r + color.g + color.b) / 3.0 + color.a;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 own_light = texelFetch(u_Light, pixel, 0);
    vec4 own = texelFetch(u_Guide, pixel, 0);
    float tilt = min(dot(own.xy, own.xy), 0.98);
    float slope = sqrt(tilt / (1.0 - tilt));
    float tap_spacing = float(u_Stride) * abs(u_PixelWidth.x + u_PixelWidth.y * own.z);
    // How much the depth of this surface may change from one tap to the next.
    float step = tap_spacing * (2.0 + 3.0 * slope);

    vec4 sum = vec4(0.0);
    float total = 0.0, variance = 0.0;
    for (int k = 0; k < 9; k++) {
        ivec2 offset = ivec2(k % 3, k / 3) - 1;
        ivec2 at = clamp(pixel + u_Stride * offset, ivec2(0), u_Size - 1);
        vec4 other_light = texelFetch(u_Light, at, 0);
        vec4 other = texelFetch(u_Guide, at, 0);
        vec3 apart = vec3(other.xy - own.xy, (other.z - own.z) / max(step, 1e-30));
        float change = level(other_light) - level(own_light);
        float unlike = NORMAL_WEIGHT * dot(apart.xy, apart.xy) + apart.z * apart.z;
        float noise = min(own.w + other.w, 8.0 * min(own.w, other.w));  // or highlights bleed
        unlike += NOISE_WEIGHT * change * change / max(noise, 1e-30);
        float kernel = exp2(-float(abs(offset.x) + abs(offset.y)));
        float weight = other.w < 0.0 ? 0.0 : exp(-min(unlike, 80.0)) * kernel;
        if (offset == ivec2(0)) weight = 1.0;
        sum += weight * other_light;
        variance += weight * weight * other.w;
        total += weight;
    }
    light = own.w < 0.0 ? own_light : sum / total;
    guide = own.w < 0.0 ? own : vec4(own.xyz, variance / (total * total));
}
