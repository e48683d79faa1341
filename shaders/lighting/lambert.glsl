// A matte surface: it catches light by the cosine of the angle, and sends it equally in all directions.
#include "lib/reflection.glsl"

Reflection reflection(vec3 N, vec3 L, vec3 V, Material m) {
    float NoL = dot(N, L);
    return Reflection(m.diffuse * NoL, vec3(0.0));
}
