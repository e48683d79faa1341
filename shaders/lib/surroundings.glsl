// The light that does not come straight from a lamp. Each feature is compiled only where it is in use;
// elsewhere its function does nothing.
#include "reflection.glsl"

#ifdef RENDERER_ENVIRONMENT
#include "environment.glsl"
#else
Reflection environment_reflection(vec3 N, vec3 V, Material m, float unoccluded) {
    return Reflection(vec3(0.0), vec3(0.0));
}
#endif

#ifdef RENDERER_RADIOSITY
#include "radiosity.glsl"
#else
void use_radiosity(vec3 N, Material m, inout vec3 ambient, inout Reflection around) {}
#endif

#if defined(RENDERER_GLASS) && defined(RENDERER_BEHIND)
#include "glass.glsl"
#else
vec3 as_glass(vec3 P, vec3 N, Material m, inout vec3 ambient, inout Reflection direct, inout Reflection around) {
    return vec3(0.0);
}
#endif

#if defined(RENDERER_CLEARCOAT) || defined(RENDERER_SHEEN)
#include "layers_around.glsl"
#else
vec3 layers_reflection(vec3 N, vec3 V, Material m, float unoccluded) {
    return vec3(0.0);
}
#endif
