// The boundary between air and glass, for the rasteriser and the tracer alike.
#include "extensions.glsl"
#include "materials/volume.glsl"
#include "reflection.glsl"

// The share of unpolarised light that a smooth boundary reflects, by Fresnel's equations.
// eta is the index of refraction on this side over that on the other.
float dielectric_fresnel(float cosine, float eta) {
    float beyond = sqrt(max(1.0 - eta * eta * (1.0 - cosine * cosine), 0.0));  // the refracted ray's cosine
    float across = (eta * cosine - beyond) / (eta * cosine + beyond);
    float along = (cosine - eta * beyond) / (cosine + eta * beyond);
    return (across * across + along * along) / 2.0;
}

// That share, with the material's own strength, tint and film.
vec3 glass_fresnel(float cosine, float eta, Material m) {
    float plain = dielectric_fresnel(cosine, eta);
    vec3 share = vec3(plain);
    if (HAS_OWN_SPECULAR) {
        float f0 = dielectric_fresnel(1.0, eta);
        share = mix(specular_f0(m), vec3(m.specular_strength), (plain - f0) / max(1.0 - f0, 1e-6));
    }
    if (HAS_IRIDESCENCE) share = mix(share, film_fresnel(cosine, specular_f0(m), m), m.iridescence);
    return plain < 1.0 ? share : vec3(1.0);  // nothing lessens a total internal reflection
}

// How much of its roughness shows through glass: a surface that bends nothing blurs nothing.
float blurring(Material m) {
    return clamp(2.0 * m.ior - 2.0, 0.0, 1.0);
}
