// Image-based lighting: the lighting file's two terms, summed over the light from every direction.
#include "environment_map.glsl"
#include "features.glsl"
#include "reflectance.glsl"

uniform sampler2D renderer_Reflectance;  // the weights of the two glances and of the diffuse term, and a level
uniform bool renderer_GoesByRoughness;  // or else the lighting file goes by shininess

// What a lobe of some level reflects. A wide one leans from the mirror direction towards the normal.
vec3 glossy_radiance(vec3 N, vec3 V, float level) {
    float alpha = min(0.005 * exp2(level), 1.0);
    vec3 R = reflect(-V, N);
    float footprint = max(length(dFdx(R)), length(dFdy(R))) * 512.0 / PI;  // of this pixel, in texels
    vec3 dominant = mix(N, R, (1.0 - alpha) * (sqrt(1.0 - alpha) + alpha));  // Lagarde and de Rousiers (2014)
    return environment_radiance(dominant, max(level, min(log2(max(footprint, 1.0)), 3.0)));
}

// `open` is the share of the surroundings that the surface itself does not hide.
Reflection environment_reflection(vec3 N, vec3 V, Material m, float open) {
    if (IS_UNLIT) return Reflection(vec3(0.0), vec3(0.0));
    float roughness = renderer_GoesByRoughness ? m.roughness : roughness_like(m.shininess);
    vec2 place = vec2(sqrt(max(dot(N, V), 0.0)), (roughness - LEAST_ROUGHNESS) / (1.0 - LEAST_ROUGHNESS));
    vec4 table = textureLod(renderer_Reflectance, (place * (REFLECTANCE_SIZE - 1.0) + 0.5) / REFLECTANCE_SIZE, 0.0);
    vec3 specular = max(table.x * head_on(m).specular + table.y * grazing(m).specular, 0.0);
#ifdef KEEPS_ENERGY
    // Light that hits a second microfacet is not lost, but tinted once more (Turquin 2019).
    float kept = table.x * head_on(white_metal()).specular.g + table.y * grazing(white_metal()).specular.g;
    specular *= 1.0 + head_on(m).specular / head_on(white_metal()).specular * (1.0 / kept - 1.0);
#endif
    vec3 diffuse = table.z * head_on(m).diffuse;
    return Reflection(open * diffuse * environment_irradiance(N), open * specular * glossy_radiance(N, V, table.w));
}
