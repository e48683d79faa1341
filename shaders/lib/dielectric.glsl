// The boundary between air and glass, for the rasteriser and the tracer alike.
#include "reflection.glsl"

// The share of unpolarised light that a smooth boundary reflects, by Fresnel's equations.
// eta is the index of refraction on this side over that on the other.
float dielectric_fresnel(float cosine, float eta) {
    float beyond = sqrt(max(1.0 - eta * eta * (1.0 - cosine * cosine), 0.0));  // the refracted ray's cosine
    float across = (eta * cosine - beyond) / (eta * cosine + beyond);
    float along = (cosine - eta * beyond) / (cosine + eta * beyond);
    return (across * across + along * along) / 2.0;
}

// How much of its roughness shows through glass: a surface that bends nothing blurs nothing.
float blurring(Material m) {
    return clamp(2.0 * m.ior - 2.0, 0.0, 1.0);
}
