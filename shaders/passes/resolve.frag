#version 330 core
// The last pass: average the samples, expose, tone map, and lay the result over the background. All of it
// is in linear light with premultiplied alpha, so edges have no fringe. The framebuffer encodes sRGB.

#if RENDERER_SAMPLES > 1
uniform sampler2DMS u_Source0;
#else
uniform sampler2D u_Source0;
#endif
uniform sampler2D u_Source1, u_Source2, u_Source3;  // more samples, drawn one by one
uniform float u_Weight;  // one over the number of samples
uniform float u_Gain;
uniform vec4 u_Background;  // straight alpha
uniform sampler2D u_BackgroundMap;  // premultiplied
uniform vec4 u_BackgroundPlace;  // from a pixel to that map: a scale in xy and an offset in zw

out vec4 fragColor;  // straight alpha

// Khronos PBR Neutral: colours keep their hue up to the knee, then roll off towards white.
vec3 tone_map(vec3 color) {
    const float F90 = 0.04, KNEE = 0.8 - F90, DESATURATION = 0.15;
    float low = min(color.r, min(color.g, color.b));
    color -= low < 2.0 * F90 ? low - low * low / (4.0 * F90) : F90;
    float peak = max(color.r, max(color.g, color.b));
    if (peak <= KNEE) return color;
    float new_peak = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    return mix(vec3(new_peak), color * new_peak / peak, 1.0 / (DESATURATION * (peak - new_peak) + 1.0));
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 sum = vec4(0.0);
    for (int k = 0; k < RENDERER_SAMPLES; k++) sum += texelFetch(u_Source0, pixel, k);
    if (RENDERER_SOURCES > 1) sum += texelFetch(u_Source1, pixel, 0);
    if (RENDERER_SOURCES > 2) sum += texelFetch(u_Source2, pixel, 0);
    if (RENDERER_SOURCES > 3) sum += texelFetch(u_Source3, pixel, 0);
    vec4 color = sum * u_Weight * vec4(vec3(u_Gain), 1.0);
#ifdef RENDERER_TONE_MAP
    if (color.a > 0.0) color.rgb = tone_map(color.rgb / color.a) * color.a;
#endif
#ifdef RENDERER_BACKGROUND_MAP
    color += (1.0 - color.a) * texture(u_BackgroundMap, gl_FragCoord.xy * u_BackgroundPlace.xy + u_BackgroundPlace.zw);
#endif
    color += (1.0 - color.a) * vec4(u_Background.rgb * u_Background.a, u_Background.a);
    fragColor = color.a > 0.0 ? vec4(color.rgb / color.a, color.a) : u_Background;
}
