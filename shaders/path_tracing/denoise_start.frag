#version 330 core
// Turns the sums of pixels.frag into what denoise.frag filters. Dividing by the albedo keeps textures out of the blur.

uniform sampler2D u_Noisy, u_Albedo, u_Shape;
uniform ivec2 u_Size;
uniform float u_Count;  // of samples

layout(location = 0) out vec4 light;
layout(location = 1) out vec4 guide;  // the normal's x and y, the depth, and the variance of the light

const vec4 NO_SURFACE = vec4(0.0, 0.0, 0.0, -1.0);

float level(vec4 color) {
    return abs(color.r + color.g + color.b) / 3.0 + color.a;
}

vec4 light_at(ivec2 pixel, out float variance) {
    vec4 noisy = texelFetch(u_Noisy, pixel, 0), albedo = texelFetch(u_Albedo, pixel, 0);
    vec4 divided = vec4(noisy.rgb / max(albedo.rgb, 1e-6), noisy.a / u_Count);
    float mean = level(noisy) / u_Count, scale = level(divided) / max(mean, 1e-20);
    // One sample says nothing of its own spread, so it is taken to be as large as itself.
    variance = u_Count > 1.0 ? max(albedo.a / u_Count - mean * mean, 0.0) / (u_Count - 1.0) : mean * mean;
    variance *= scale * scale;
    return divided;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float own_variance, variance, around = 0.0, brightest = 0.0;
    light = light_at(pixel, own_variance);
    for (int k = 0; k < 9; k++) {
        if (k == 4) continue;
        ivec2 neighbour = clamp(pixel + ivec2(k % 3, k / 3) - 1, ivec2(0), u_Size - 1);
        brightest = max(brightest, level(light_at(neighbour, variance)));
        around += variance;
    }
    // A pixel far brighter than all its neighbours, through one lucky path, would be spread into a blotch.
    bool is_lucky = own_variance > 0.25 * level(light) * level(light);
    float kept = is_lucky ? min(3.0 * brightest / level(light), 1.0) : 1.0;
    light *= kept;

    vec4 shape = texelFetch(u_Shape, pixel, 0);
    float mean_variance = (kept * kept * own_variance + around) / 9.0;
    guide = shape.w > 0.0 ? vec4(shape.xyz / shape.w, mean_variance) : NO_SURFACE;
}
