// Metallic-roughness microfacet reflection. Kd is the base colour; Ks is not used.
#include "lib/extensions.glsl"
#include "lib/reflection.glsl"

#define KEEPS_ENERGY  // of the surroundings, what one bounce between microfacets loses is given back
#define USES_EXTENSIONS  // it calls extend_fresnel and extend_facets

// The share of microfacets that face H (Walter et al. 2007). a2 is roughness to the fourth power.
float ggx_distribution(float NoH, float a2) {
    float d = NoH * NoH * (a2 - 1.0) + 1.0;
    return a2 / (PI * d * d);
}

// Height-correlated Smith masking, divided by 4 NoL NoV (Heitz 2014).
float ggx_visibility(float NoL, float NoV, float a2) {
    return 0.5 / (NoL * sqrt(NoV * NoV * (1.0 - a2) + a2) + NoV * sqrt(NoL * NoL * (1.0 - a2) + a2));
}

// Schlick (1994).
vec3 ggx_fresnel(float VoH, vec3 f0) {
    return mix(f0, vec3(1.0), lobe(1.0 - VoH, 5.0));
}

Reflection reflection(vec3 N, vec3 L, vec3 V, Material m) {
    vec3 H = halfway(L, V);
    float NoL = dot(N, L);
    float NoV = max(dot(N, V), 1e-4);  // an interpolated normal can face just past the silhouette
    float a2 = pow(max(m.roughness, 0.05), 4.0);  // a perfect mirror would hide a point light
    float VoH = dot(V, H);

    vec3 dielectric = ggx_fresnel(VoH, vec3(0.04));  // an index of refraction of 1.5
    vec3 metal = ggx_fresnel(VoH, m.diffuse);
    extend_fresnel(VoH, m, dielectric, metal);  // for a tinted highlight, or iridescence
    float facets = ggx_distribution(min(dot(N, H), 1.0), a2) * ggx_visibility(NoL, NoV, a2);
    extend_facets(N, L, V, m, facets);  // for anisotropy

    vec3 diffuse = (1.0 - m.metallic) * (1.0 - brightest_channel(dielectric)) * m.diffuse / PI;
    vec3 specular = mix(dielectric, metal, m.metallic) * facets;
    return Reflection(diffuse * PI * NoL, specular * PI * NoL);
}
