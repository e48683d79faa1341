#version 330 core
// Turns the sums of pixels.frag into what denoise.frag filters. Dividing by the albedo keeps textures out of the blur.

uniform sampler2D u_Noisy, u_Albedo, u_Shape;
uniform float u_Count;  // of samples

layout(location = 0) out vec4 light;
layout(location = 1) out vec4 guide;  // the normal's x and y, the depth, and the variance of the light

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 noisy = texelFetch(u_Noisy, pixel, 0), albedo = texelFetch(u_Albedo, pixel, 0);
    vec4 shape = texelFetch(u_Shape, pixel, 0);
    light = vec4(noisy.rgb / max(albedo.rgb, 1e-6), noisy.a / u_Count);

    float mean = (abs(noisy.r + noisy.g + noisy.b) / 3.0 + noisy.a) / u_Count;
    float scale = (abs(light.r + light.g + light.b) / 3.0 + light.a) / max(mean, 1e-20);
    // One sample says nothing of its own spread, so it is taken to be as large as itself.
    float variance = u_Count > 1.0 ? max(albedo.a / u_Count - mean * mean, 0.0) / (u_Count - 1.0) : mean * mean;
    guide = shape.w > 0.0 ? vec4(shape.xyz / shape.w, variance * scale * scale) : vec4(0.0, 0.0, 0.0, -1.0);
}
