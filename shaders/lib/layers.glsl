// What may lie over any lighting model: a sheen, and over that a clear coat. Neither is compiled unless it is in use.
#include "bending.glsl"
#include "features.glsl"
#include "reflection.glsl"
#ifdef RENDERER_CLEARCOAT
#include "materials/clearcoat.glsl"
#endif
#ifdef RENDERER_SHEEN
#include "materials/sheen.glsl"
#endif

// The share of the light towards V that comes from under the coat.
float under_clearcoat(vec3 N, vec3 V, Material m) {
#ifdef RENDERER_CLEARCOAT
    return 1.0 - clearcoat_share(clearcoat_normal(N, m), V, m);
#else
    return 1.0;
#endif
}

// And from under both.
float under_layers(vec3 N, vec3 V, Material m) {
#ifdef RENDERER_SHEEN
    return under_clearcoat(N, V, m) * max(1.0 - brightest_channel(m.sheen) * sheen_albedo(N, V, m), 0.0);
#else
    return under_clearcoat(N, V, m);
#endif
}

// A lighting file's answer, with the layers over it.
Reflection with_layers(Reflection r, vec3 N, vec3 L, vec3 V, Material m) {
    r.diffuse *= under_layers(N, V, m);
    r.specular *= under_layers(N, V, m);
#ifdef RENDERER_SHEEN
    r.specular += under_clearcoat(N, V, m) * sheen_highlight(N, L, V, m);
#endif
#ifdef RENDERER_CLEARCOAT
    r.specular += clearcoat_highlight(clearcoat_normal(N, m), L, V, m);
#endif
    return r;
}
