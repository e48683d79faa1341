// Light that was gathered at the vertices takes the place of the ambient light, and of the environment's.
#include "lighting.glsl"
#include "material.glsl"

void use_radiosity(vec3 N, Material m, inout vec3 ambient, inout Reflection around) {
    if (IS_UNLIT) return;
    bool is_front = gl_FrontFacing || !HAS_BACK_FACES;
    vec3 gathered = is_front ? renderer_v_GatheredFront : renderer_v_GatheredBack;
#ifdef RENDERER_GATHERED_SLOPES
    // A slope lies along the surface, so it picks out the part of N that a bump has added.
    gathered *= max(1.0 + dot(is_front ? renderer_v_SlopeFront : renderer_v_SlopeBack, N), 0.0);
#endif
    ambient = gathered * m.diffuse;
#ifdef RENDERER_ENVIRONMENT
    // The environment's highlights stay, as far as its light reaches this point.
    ambient = gathered * head_on(m).diffuse;
    around = Reflection(vec3(0.0), around.specular * min(gathered / max(environment_irradiance(N), 1e-9), 1.0));
#endif
}
