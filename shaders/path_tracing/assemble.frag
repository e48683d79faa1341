#version 330 core
// Puts the parts of pixels.frag together again, as a mean with premultiplied alpha.

uniform sampler2D u_Noisy, u_Clean, u_Albedo, u_Light;
uniform ivec2 u_Margin;  // what was traced around the picture, for the denoiser
uniform float u_Count;
uniform bool u_Denoised;

out vec4 fragColor;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy) + u_Margin;
    vec4 noisy = texelFetch(u_Noisy, pixel, 0);
    if (u_Denoised) noisy = texelFetch(u_Light, pixel, 0) * vec4(texelFetch(u_Albedo, pixel, 0).rgb, u_Count);
    vec4 mean = (texelFetch(u_Clean, pixel, 0) + noisy) / u_Count;
    fragColor = vec4(max(mean.rgb, 0.0), clamp(mean.a, 0.0, 1.0));
}
