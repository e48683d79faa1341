// A thin film over the surface (Belcour and Barla 2017). Light that reflects from its top interferes with light that
// has been down to its bottom, once or more, so some wavelengths cancel.
#include "lib/reflection.glsl"

// A colour's share of cos(2 pi path / wavelength), summed over the wavelengths that the eye sees; 1 for no path.
// The eye's three curves are fitted by four Gaussians, so the sum is four fading waves. `path` is in nanometres.
vec3 film_interference(float path) {
    const vec4 WEIGHTS = vec4(0.8461, 1.0, 1.0, 0.1539);  // of X, Y, Z, and X's second hump
    const vec4 FREQUENCIES = vec4(0.010562, 0.011280, 0.013876, 0.014074);
    const vec4 FADES = vec4(1.7085e-7, 3.6733e-7, 2.6104e-7, 1.7877e-7);
    const mat3 RGB_FROM_XYZ = mat3(
        3.2405, -0.9693, 0.0556,
        -1.5371, 1.8760, -0.2040,
        -0.4985, 0.0416, 1.0572
    );
    vec4 waves = WEIGHTS * cos(FREQUENCIES * path) * exp(-FADES * path * path);
    return RGB_FROM_XYZ * vec3(waves.x + waves.w, waves.yz) / (RGB_FROM_XYZ * vec3(1.0));
}

// The amplitude that a boundary reflects, by Schlick's curve. It is negative, half a wave out, into a denser medium.
vec3 film_boundary(float ior, vec3 beyond, float cosine) {
    vec3 head_on = (ior - beyond) / (ior + beyond);
    return sign(head_on) * sqrt(mix(head_on * head_on, vec3(1.0), lobe(1.0 - cosine, 5.0)));
}

// The reflectance of the film on a base that would reflect f0 head on.
vec3 film_fresnel(float VoH, vec3 f0, Material m) {
    float thickness = m.iridescence_thickness.y;
    float ior = mix(1.0, m.iridescence_ior, smoothstep(0.0, 30.0, thickness));  // so that no film is just air
    float inside = sqrt(max(1.0 - (1.0 - VoH * VoH) / (ior * ior), 0.0));  // the cosine there, by Snell's law
    vec3 root = sqrt(clamp(f0, 0.0, 0.9999));
    vec3 top = film_boundary(1.0, vec3(ior), VoH);
    vec3 bottom = film_boundary(ior, (1.0 + root) / (1.0 - root), inside);

    // Airy's sum, as a mean and its first two harmonics.
    vec3 passed = 1.0 - top * top;
    vec3 round_trip = -top * bottom;
    vec3 returned = passed * passed * bottom * bottom / max(1.0 - round_trip * round_trip, 1e-6);
    float path = 2.0 * ior * thickness * inside;
    vec3 harmonics = round_trip * film_interference(path);
    harmonics += round_trip * round_trip * film_interference(2.0 * path);
    return clamp(top * top + returned + 2.0 * (returned - passed) * harmonics, 0.0, 1.0);
}
