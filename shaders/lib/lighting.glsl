// The sum over the lights. Flat, Gouraud and Phong shading differ only in where they call it.
#include "lights.glsl"
#include "reflection.glsl"
#include LIGHTING

// Entry 0 sums the lights that cast no shadow. Each of the others has an entry of its own, because
// shadows are looked up per fragment even where the light was reflected per vertex.
struct Lit {
    vec3 diffuse[SHADOW_COUNT + 1];
    vec3 specular[SHADOW_COUNT + 1];
};

#ifdef RENDERER_SUN
uniform float renderer_SunSpread;  // in radians

// An environment's sun is the last light. It is a disc, so it sets gradually, and its highlight is wider than a point's.
void widen_to_disc(vec3 N, inout vec3 L, inout Material m) {
    float NoL = dot(N, L), reach = 1.2 * renderer_SunSpread;
    if (abs(NoL) < reach) L = normalize(L + N * ((NoL + reach) * (NoL + reach) / (4.0 * reach) - NoL));
    m.roughness = pow(pow(m.roughness, 4.0) + 0.125 * renderer_SunSpread * renderer_SunSpread, 0.25);
}
#endif

Lit unlit() {
    Lit lit;
    for (int k = 0; k <= SHADOW_COUNT; k++) lit.diffuse[k] = lit.specular[k] = vec3(0.0);
    return lit;
}

Lit light_surface(vec3 P, vec3 N, Material m) {
    Lit lit = unlit();
    vec3 V = to_eye(P);
    for (int i = 0; i < (IS_UNLIT ? 0 : LIGHT_COUNT); i++) {
        vec3 L = to_light(u_Lights[i], P);
        vec3 E = arriving(u_Lights[i], P);
#ifdef RENDERER_SUN
        if (i == LIGHT_COUNT - 1) widen_to_disc(N, L, m);
#endif
        Reflection r = reflection(N, L, V, m);
#ifndef WRAP_AROUND
        if (dot(N, L) <= 0.0) r = Reflection(vec3(0.0), vec3(0.0));
#endif
        int k = shadow_number(i);
        lit.diffuse[k] += E * r.diffuse;
        lit.specular[k] += E * r.specular;
    }
    return lit;
}

// A vertex shader cannot tell which side will be seen, so it lights the back as well.
Lit light_back(vec3 P, vec3 N, Material m) {
    if (!HAS_BACK_FACES) return unlit();
    return light_surface(P, -N, m);
}
