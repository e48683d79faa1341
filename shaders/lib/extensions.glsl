// The glTF extensions that change a microfacet model itself. Each costs nothing unless a material asks for it.
#include "materials/anisotropy.glsl"
#include "materials/iridescence.glsl"
#include "materials/specular.glsl"

// Change the Fresnel terms of a non-metal and of a metal.
void extend_fresnel(float VoH, Material m, inout vec3 dielectric, inout vec3 metal) {
    if (HAS_OWN_SPECULAR) dielectric = specular_fresnel(VoH, m);
    if (HAS_IRIDESCENCE) {
        dielectric = mix(dielectric, film_fresnel(VoH, specular_f0(m), m), m.iridescence);
        metal = mix(metal, film_fresnel(VoH, m.diffuse, m), m.iridescence);
    }
}

// Change the distribution times the visibility.
void extend_facets(vec3 N, vec3 L, vec3 V, Material m, inout float facets) {
    if (is_anisotropic(m)) facets = anisotropic_facets(N, L, V, m);
}
