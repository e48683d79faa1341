// Glass that absorbs light as it goes through, by the law of Beer (1852) and Lambert.
#include "lib/features.glsl"
#include "lib/reflection.glsl"

// The share that is lost for each unit of length.
vec3 volume_absorption(Material m) {
    return HAS_VOLUME && !m.thin ? -log(clamp(m.attenuation_color, 1e-6, 1.0)) / m.attenuation_distance : vec3(0.0);
}

vec3 volume_transmittance(vec3 absorption, float path) {
    return HAS_VOLUME ? exp(-absorption * path) : vec3(1.0);
}
