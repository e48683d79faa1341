// Looking up the environment. Its atlas holds a panorama for each of nine levels, each blurred twice as widely as
// the last. The widest blur is the cosine lobe, so that level is the irradiance over pi.
#include "panorama.glsl"

uniform sampler2D renderer_EnvironmentAtlas;

const float IRRADIANCE_LEVEL = 8.0;

// The first four levels are 512, 256, 128 and 64 texels high, and the others 64. Each has a margin of one column.
vec3 atlas_level(vec2 uv, float level) {
    float height = max(512.0 * exp2(-level), 64.0);
    float top = 1024.0 - 2.0 * height + 64.0 * max(level - 3.0, 0.0);
    vec2 texel = vec2(1.0 + 2.0 * height * uv.x, top + clamp(height * uv.y, 0.5, height - 0.5));
    return textureLod(renderer_EnvironmentAtlas, texel / vec2(1026.0, 1280.0), 0.0).rgb * renderer_EnvironmentIntensity;
}

vec3 environment_radiance(vec3 direction, float level) {
    vec2 uv = panorama_uv(direction);
    float sharper = min(floor(level), IRRADIANCE_LEVEL - 1.0);
    return mix(atlas_level(uv, sharper), atlas_level(uv, sharper + 1.0), level - sharper);
}

// What a white matte surface returns.
vec3 environment_irradiance(vec3 N) {
    return atlas_level(panorama_uv(N), IRRADIANCE_LEVEL);
}

// The level that GGX of some roughness reflects.
float environment_level(float roughness) {
    return clamp(log2(max(roughness * roughness, 0.005) / 0.005), 0.0, IRRADIANCE_LEVEL);
}
