// Image-based lighting: the lighting file's two terms, summed over the light from every direction.
#include "environment_map.glsl"
#include "features.glsl"
#include "reflectance.glsl"

// What a lobe of some level reflects. A wide one leans from the mirror direction towards the normal.
vec3 glossy_radiance(vec3 N, vec3 V, float level) {
    float alpha = min(0.005 * exp2(level), 1.0);
    vec3 R = reflect(-V, N);
    float footprint = max(length(dFdx(R)), length(dFdy(R))) * 512.0 / PI;  // of this pixel, in texels
    vec3 dominant = mix(N, R, (1.0 - alpha) * (sqrt(1.0 - alpha) + alpha));  // Lagarde and de Rousiers (2014)
    float unaliased = min(log2(max(footprint, 1.0)), 3.0);  // the levels past 3 are no smaller
    return environment_radiance(dominant, max(level, unaliased));
}

#ifdef USES_EXTENSIONS
// A stretched highlight is a row of round ones, from normals that lean along the brushing as its microfacets do.
vec3 anisotropic_radiance(vec3 N, vec3 V, Material m) {
    const int TAPS = 8;
    vec2 alphas = anisotropic_alphas(m);
    vec3 T = anisotropy_frame(N, m)[0];
    float stretch = sqrt(max(alphas.x * alphas.x - alphas.y * alphas.y, 0.0));
    float level = environment_level(sqrt(max(alphas.y, stretch / float(TAPS))));  // blurred over the gaps
    vec4 sum = vec4(0.0);
    for (int tap = 0; tap < TAPS; tap++) {
        float u = 2.0 * (float(tap) + 0.5) / float(TAPS) - 1.0;
        vec3 H = normalize(N + T * stretch * u * inversesqrt(1.0 - u * u));  // GGX's slopes along one axis
        float above_horizon = smoothstep(0.0, 0.3, dot(reflect(-V, H), N));
        float weight = max(dot(H, V), 0.0) * above_horizon / dot(H, N) + 1e-4;  // the sum is never 0
        sum += weight * vec4(glossy_radiance(H, V, level), 1.0);
    }
    return sum.rgb / sum.a;
}

// A film's colour changes with the angle as no two glances could tell, so it is taken at the mirror direction.
void add_film(vec3 N, vec3 V, Material m, inout Reflection albedo) {
    float NoV = max(dot(N, V), 0.3 * m.roughness);  // a rough surface is never seen quite edge on
    vec3 dielectric = film_fresnel(NoV, specular_f0(m), m);
    vec3 metal = film_fresnel(NoV, m.diffuse, m);
    vec3 specular = mix(dielectric, metal, m.metallic) * kept_energy(N, V, m);
    float VoH = sqrt(0.5 + 0.35 * NoV);  // for a middling light
    float entering = 1.0 - brightest_channel(film_fresnel(VoH, specular_f0(m), m));
    albedo.diffuse *= mix(1.0, entering / max(1.0 - brightest_channel(specular_f0(m)), 1e-3), m.iridescence);
    albedo.specular = mix(albedo.specular, specular, m.iridescence);
}
#endif

// `unoccluded` is the share of the surroundings that the surface itself does not hide.
Reflection environment_reflection(vec3 N, vec3 V, Material m, float unoccluded) {
    if (IS_UNLIT) return Reflection(vec3(0.0), vec3(0.0));
    vec4 table = reflectance_table(false, N, V, m);
    Reflection albedo = Reflection(table.z * head_on(m).diffuse, highlight_albedo(false, table, m));
    vec3 radiance = glossy_radiance(N, V, table.w);
#ifdef USES_EXTENSIONS
    if (HAS_IRIDESCENCE) add_film(N, V, m, albedo);
    if (is_anisotropic(m)) radiance = anisotropic_radiance(N, V, m);
#endif
    vec3 specular = albedo.specular * radiance;
#ifdef RENDERER_SECOND_LOBE
    table = reflectance_table(true, N, V, m);
    specular += highlight_albedo(true, table, m) * glossy_radiance(N, V, table.w);
#endif
    vec3 diffuse = unoccluded * albedo.diffuse * environment_irradiance(N);
    return Reflection(diffuse, unoccluded * energy_gain(N, V, m) * specular);
}
