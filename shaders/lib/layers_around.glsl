// The layers of layers.glsl, in the light that comes from all around.
#include "layers.glsl"
#include "lights.glsl"

// `unoccluded` is the share of the surroundings that nothing hides. Returns what the layers reflect of them.
vec3 layers_reflection(vec3 N, vec3 V, Material m, float unoccluded) {
    vec3 irradiance = unoccluded * ambient_light(N);
    Reflection coat = Reflection(vec3(0.0), vec3(0.0));
#ifdef RENDERER_ENVIRONMENT
    irradiance += unoccluded * environment_irradiance(N);
#endif
#ifdef RENDERER_CLEARCOAT
    vec3 coat_normal = clearcoat_normal(N, m);
    coat.specular = ambient_light(reflect(-V, coat_normal));
#ifdef RENDERER_ENVIRONMENT
    coat.specular += glossy_radiance(coat_normal, V, environment_level(m.clearcoat_roughness));
#endif
    coat.specular *= unoccluded * clearcoat_albedo(coat_normal, V, m);
#endif
    Material white = plain_material();
    white.diffuse = vec3(1.0);
    use_radiosity(N, white, irradiance, coat);
#ifdef RENDERER_SHEEN
    return coat.specular + under_clearcoat(N, V, m) * m.sheen * sheen_albedo(N, V, m) * irradiance;
#else
    return coat.specular;
#endif
}
