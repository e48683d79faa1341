// Blinn-Phong as a BRDF. The factor (n + 8) / (8 pi) brightens a highlight as it narrows, so that it
// returns about the same energy at any shininess.
#include "lib/reflection.glsl"

Reflection reflection(vec3 N, vec3 L, vec3 V, Material m) {
    vec3 H = halfway(L, V);
    float NoL = dot(N, L);
    float NoH = dot(N, H);
    vec3 diffuse = m.diffuse / PI;
    vec3 specular = m.specular * (m.shininess + 8.0) / (8.0 * PI) * lobe(NoH, m.shininess);
    // A light of strength E gives an irradiance of pi E, so matte surfaces match the other models.
    return Reflection(diffuse * PI * NoL, specular * PI * NoL);
}
