// Gooch et al. (1998): technical illustration shows shape by going from cool to warm, not from dark to light.
#define WRAP_AROUND  // the side that faces away is coloured too
#include "lib/reflection.glsl"

uniform vec3 u_Cool = vec3(0.0, 0.02, 0.3);  // color
uniform vec3 u_Warm = vec3(0.35, 0.25, 0.0);  // color

Reflection reflection(vec3 N, vec3 L, vec3 V, Material m) {
    float NoL = dot(N, L);
    vec3 tone = mix(u_Cool + 0.1 * m.diffuse, u_Warm + 0.5 * m.diffuse, 0.5 + 0.5 * NoL);
    return Reflection(tone, m.specular * lobe(dot(reflect(-L, N), V), m.shininess) * step(0.0, NoL));
}
