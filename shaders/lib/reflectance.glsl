// How much of its surroundings the lighting file reflects, whatever its equation is.
//
// The colour of a surface's reflection is learnt from glances at the file: calls with fixed directions and a
// fixed gloss, which the compiler folds away. A table, measured once by passes/reflectance.frag, turns those into
// the sum over the whole hemisphere. For Schlick's Fresnel term this is exactly the split sum of Karis (2013).
#include "reflection.glsl"
#include "watched.glsl"
#include LIGHTING

const vec2 REFLECTANCE_SIZE = vec2(16.0, 32.0);  // by the square root of N.V, and by roughness
const float LEAST_ROUGHNESS = 0.04;

// A material with a roughness, and the shininess that gives about as wide a highlight.
Material with_roughness(Material m, float roughness) {
    m.roughness = roughness;
    m.shininess = shininess_like(roughness);
    return m;
}

// The middle of the highlight, for an eye at some angle from the normal.
Reflection glance(Material m, float NoV) {
    float sine = sqrt(1.0 - NoV * NoV);
    vec3 N = vec3(0.0, 0.0, 1.0);
    vec3 V = vec3(sine, 0.0, NoV);
    vec3 L = vec3(-sine, 0.0, NoV);
    renderer_is_a_glance = true;
    Reflection seen = reflection(N, L, V, with_roughness(m, 0.5));
    renderer_is_a_glance = false;
    return seen;
}

Reflection head_on(Material m) { return glance(m, 1.0); }
Reflection grazing(Material m) { return glance(m, 0.2); }

// The two materials that the table is measured with.
Material white_metal() {
    Material m = plain_material();
    m.diffuse = m.specular = m.ambient = vec3(1.0);
    m.metallic = 1.0;
    return m;
}

Material grey_plastic() {
    Material m = plain_material();
    m.diffuse = m.ambient = vec3(0.5);
    m.specular = vec3(0.04);
    return m;
}
