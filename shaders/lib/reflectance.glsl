// How much of its surroundings the lighting file reflects, whatever its equation is.
//
// The colour of a surface's reflection is learnt from glances at the file: calls with fixed directions and a
// fixed gloss, which the compiler folds away. A table, measured once by passes/reflectance.frag, turns those into
// the sum over the whole hemisphere. For Schlick's Fresnel term this is exactly the split sum of Karis (2013).
#include "glances.glsl"
#include "watched.glsl"
#include LIGHTING

// A table for the main highlight, and one for a second. Each texel has the weights of the two glances and of the
// diffuse term, and the level of blur that fits.
uniform sampler2D renderer_Reflectance;
uniform bool renderer_GoesByRoughness;  // or else the lighting file goes by shininess
uniform float renderer_HasSecondLobe;  // 0 or 1

const float HEAD_ON = 1.0, GRAZING = 0.2;  // N.V, for the two glances

// Unless a lighting file says what its second highlight is, it is the one that a black material still has.
Material blackened(Material m) {
    m.diffuse = m.specular = vec3(0.0);
    m.metallic = 1.0;
    return m;
}

// The file's answer, or just its second highlight.
Reflection part_of_reflection(bool is_second, vec3 N, vec3 L, vec3 V, Material m) {
#ifdef SECOND_HIGHLIGHT
    if (is_second) return Reflection(vec3(0.0), second_highlight(N, L, V, m));
#else
    if (is_second) m = blackened(m);
#endif
    return reflection(N, L, V, m);
}

// The middle of the highlight, for an eye at some angle from the normal.
Reflection glance(bool is_second, Material m, float NoV) {
    float sine = sqrt(1.0 - NoV * NoV);
    vec3 N = vec3(0.0, 0.0, 1.0);
    vec3 V = vec3(sine, 0.0, NoV);
    vec3 L = vec3(-sine, 0.0, NoV);
    renderer_is_a_glance = true;
    Reflection seen = part_of_reflection(is_second, N, L, V, with_roughness(m, 0.5));
    renderer_is_a_glance = false;
    return seen;
}

Reflection head_on(Material m) {
    return glance(false, m, HEAD_ON);
}

vec4 reflectance_table(bool is_second, vec3 N, vec3 V, Material m) {
    float roughness = renderer_GoesByRoughness ? m.roughness : roughness_like(m.shininess);
#ifdef USES_EXTENSIONS
    if (is_anisotropic(m)) roughness = even_roughness(m);
#endif
    return read_reflectance(renderer_Reflectance, int(is_second), dot(N, V), roughness);
}

// What one of the two highlights returns of an even light.
vec3 highlight_albedo(bool is_second, vec4 table, Material m) {
    mat2x3 glances = mat2x3(glance(is_second, m, HEAD_ON).specular, glance(is_second, m, GRAZING).specular);
#ifdef RENDERER_SECOND_LOBE
    mat2x3 second = mat2x3(glance(true, m, HEAD_ON).specular, glance(true, m, GRAZING).specular);
    if (!is_second) glances -= renderer_HasSecondLobe * second;
#endif
    return max(glances * table.xy, 0.0);
}

// What white metal returns of it after one bounce.
float kept_energy(vec3 N, vec3 V, Material m) {
    float kept = highlight_albedo(false, reflectance_table(false, N, V, m), white_metal()).g;
#ifdef RENDERER_SECOND_LOBE
    kept += highlight_albedo(true, reflectance_table(true, N, V, m), white_metal()).g;
#endif
    return kept;
}

// What the file's specular term is multiplied by.
vec3 energy_gain(vec3 N, vec3 V, Material m) {
#ifdef KEEPS_ENERGY
    return gain_of_more_bounces(kept_energy(N, V, m), head_on(m).specular / head_on(white_metal()).specular);
#else
    return vec3(1.0);
#endif
}
