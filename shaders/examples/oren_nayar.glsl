// Oren and Nayar (1994): a rough matte surface, such as clay or the Moon, looks flatter than Lambert's.
#include "lib/reflection.glsl"

uniform float u_Sigma = 0.6;  // 0..1.5, the spread of the facets' slopes in radians; 0 is Lambert

Reflection reflection(vec3 N, vec3 L, vec3 V, Material m) {
    float NoL = dot(N, L);
    float NoV = dot(N, V);
    float s2 = u_Sigma * u_Sigma;
    float A = 1.0 - 0.5 * s2 / (s2 + 0.33);
    float B = 0.45 * s2 / (s2 + 0.09);
    // The paper's cos(phi) sin(alpha) tan(beta), with no angles.
    float backscatter = max(dot(L, V) - NoL * NoV, 0.0) / max(max(NoL, NoV), 1e-4);
    return Reflection(m.diffuse * NoL * (A + B * backscatter), vec3(0.0));
}
