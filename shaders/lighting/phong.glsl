// Phong (1975): the highlight is brightest where the light's mirror image points at the eye.
#include "lib/reflection.glsl"

Reflection reflection(vec3 N, vec3 L, vec3 V, Material m) {
    vec3 R = reflect(-L, N);
    float NoL = dot(N, L);
    float RoV = dot(R, V);
    return Reflection(m.diffuse * NoL, m.specular * lobe(RoV, m.shininess));
}
