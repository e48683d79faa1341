// Cel shading: the diffuse term in steps, and a highlight with a hard edge.
#include "lib/reflection.glsl"

uniform int u_Bands = 3;  // 1..8

Reflection reflection(vec3 N, vec3 L, vec3 V, Material m) {
    float bands = float(u_Bands);
    float diffuse = ceil(dot(N, L) * bands) / bands;
    float highlight = step(0.5, lobe(dot(N, halfway(L, V)), m.shininess));
    return Reflection(m.diffuse * diffuse, m.specular * highlight);
}
