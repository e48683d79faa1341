// A lighting file with a parameter, that reads the clock.
#include "lib/reflection.glsl"

uniform float u_Power = 20.0;
uniform int u_Frame;

Reflection reflection(vec3 N, vec3 L, vec3 V, Material m) {
    float NoL = dot(N, L);
    float highlight = (u_Power + 8.0) / 40.0 * lobe(dot(N, halfway(L, V)), u_Power);
    return Reflection(m.diffuse * NoL * (u_Frame % 2 == 0 ? 0.2 : 1.0), vec3(highlight * NoL));
}
