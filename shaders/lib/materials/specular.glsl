// A non-metal's reflectance, by its index of refraction, strength and tint (Khronos 2021, KHR_materials_specular).
#include "lib/reflection.glsl"

// Head on.
vec3 specular_f0(Material m) {
    float amplitude = (m.ior - 1.0) / (m.ior + 1.0);
    return m.specular_strength * min(amplitude * amplitude * m.specular_tint, 1.0);
}

// Schlick's curve, from there to an untinted reflection at the horizon.
vec3 specular_fresnel(float VoH, Material m) {
    return mix(specular_f0(m), vec3(m.specular_strength), lobe(1.0 - VoH, 5.0));
}
