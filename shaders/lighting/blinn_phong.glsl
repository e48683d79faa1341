// Blinn (1977): the highlight is brightest where the normal lies halfway between the light and the eye.
#include "lib/reflection.glsl"

Reflection reflection(vec3 N, vec3 L, vec3 V, Material m) {
    vec3 H = halfway(L, V);
    float NoL = dot(N, L);
    float NoH = dot(N, H);
    return Reflection(m.diffuse * NoL, m.specular * lobe(NoH, m.shininess));
}
