// The sum over the lights. Flat, Gouraud and Phong shading differ only in where they call it.
#include "layers.glsl"
#include "lights.glsl"
#include "reflection.glsl"
#include "watched.glsl"
#include LIGHTING
#ifdef RENDERER_ENVIRONMENT
#include "reflectance.glsl"
#endif

// Entry 0 sums the lights that cast no shadow. Each of the others has an entry of its own, because
// shadows are looked up per fragment even where the light was reflected per vertex.
struct Lit {
    vec3 diffuse[SHADOW_COUNT + 1];
    vec3 specular[SHADOW_COUNT + 1];
};

Lit unlit() {
    Lit lit;
    for (int k = 0; k <= SHADOW_COUNT; k++) lit.diffuse[k] = lit.specular[k] = vec3(0.0);
    return lit;
}

// A disc, such as an environment's sun, sets gradually, and its highlight is wider than a point's.
void widen_to_disc(float spread, vec3 N, inout vec3 L, inout Material m) {
    float NoL = dot(N, L);
    float reach = 1.2 * spread;
    if (abs(NoL) < reach) L = normalize(L + N * ((NoL + reach) * (NoL + reach) / (4.0 * reach) - NoL));
    float widening = 0.125 * spread * spread;
    m.roughness = pow(pow(m.roughness, 4.0) + widening, 0.25);
    m.clearcoat_roughness = pow(pow(m.clearcoat_roughness, 4.0) + widening, 0.25);
}

#ifdef RENDERER_SECOND_LOBE
// No change of material may widen a second highlight, so it is lit from points all over the disc. Returns the change.
vec3 second_spread_out(float spread, vec3 N, vec3 L, vec3 V, Material m) {
    const int POINTS = 16;
    mat3 frame = frame_from_tangent(L, abs(L.x) < 0.9 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 1.0, 0.0), 1.0);
    renderer_is_a_glance = true;
    vec3 change = -part_of_reflection(true, N, L, V, m).specular;
    for (int k = 0; k < POINTS; k++) {
        float radius = spread * sqrt(2.0 * (float(k) + 0.5) / float(POINTS));
        float angle = 2.4 * float(k);  // the golden angle
        vec3 point = normalize(frame * vec3(radius * cos(angle), radius * sin(angle), 1.0));
        if (dot(N, point) > 0.0) change += part_of_reflection(true, N, point, V, m).specular / float(POINTS);
    }
    renderer_is_a_glance = false;
    return renderer_HasSecondLobe * change;
}
#endif

void add_light(int i, bool is_a_disc, vec3 P, vec3 N, vec3 V, Material m, inout Lit lit) {
    vec3 L = to_light(u_Lights[i], P);
    vec3 E = arriving(u_Lights[i], P);
    vec3 gain = vec3(1.0);
#if defined(RENDERER_ENVIRONMENT) && defined(KEEPS_ENERGY)
    if (is_a_disc) gain = energy_gain(N, V, m);  // as for the rest of its environment
#endif
    if (is_a_disc) widen_to_disc(u_Lights[i].spread, N, L, m);
    Reflection r = reflection(N, L, V, m);
#ifndef WRAP_AROUND
    if (dot(N, L) <= 0.0) r = Reflection(vec3(0.0), vec3(0.0));
#endif
#ifdef RENDERER_SECOND_LOBE
    if (is_a_disc && dot(N, L) > 0.0) r.specular += second_spread_out(u_Lights[i].spread, N, L, V, m);
#endif
    r.specular *= gain;
    r = with_layers(r, N, L, V, m);
    int k = shadow_number(i);
    lit.diffuse[k] += E * r.diffuse;
    lit.specular[k] += E * r.specular;
}

Lit light_surface(vec3 P, vec3 N, Material m) {
    Lit lit = unlit();
    if (IS_UNLIT) return lit;
    vec3 V = to_eye(P);
    // A watch shows the last run of its line, so the lights that the user placed come after the sun.
    if (SUN_LIGHT >= 0) add_light(max(SUN_LIGHT, 0), true, P, N, V, m, lit);
    for (int i = 0; i < LIGHT_COUNT; i++) {
        if (i != SUN_LIGHT) add_light(i, false, P, N, V, m, lit);
    }
    return lit;
}

// A vertex shader cannot tell which side will be seen, so it lights the back as well.
Lit light_back(vec3 P, vec3 N, Material m) {
    if (!HAS_BACK_FACES) return unlit();
    renderer_is_for_back = true;
    Lit lit = light_surface(P, -N, m);
    renderer_is_for_back = false;
    return lit;
}
