// What a lighting file is asked with, in order to learn its colours and its energy.
#include "reflection.glsl"

// The tables of what it reflects go by the square root of N.V, and by roughness.
const vec2 REFLECTANCE_SIZE = vec2(16.0, 32.0);
const float LEAST_ROUGHNESS = 0.04;

// Where one of several tables, which lie one above another, has its value.
vec4 read_reflectance(sampler2D tables, int table, float NoV, float roughness) {
    vec2 place = vec2(sqrt(max(NoV, 0.0)), (roughness - LEAST_ROUGHNESS) / (1.0 - LEAST_ROUGHNESS));
    vec2 texel = clamp(place, 0.0, 1.0) * (REFLECTANCE_SIZE - 1.0) + 0.5;
    texel.y += float(table) * REFLECTANCE_SIZE.y;
    return textureLod(tables, texel / vec2(textureSize(tables, 0)), 0.0);
}

// A material with an even roughness, the shininess that gives about as wide a highlight, and no film.
Material with_roughness(Material m, float roughness) {
    m.roughness = roughness;
    m.shininess = shininess_like(roughness);
    m.anisotropy = m.iridescence = 0.0;
    return m;
}

// The two materials that the tables are measured with.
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

// Light that hits a second microfacet is not lost, but tinted once more (Turquin 2019).
// `kept` is what white metal returns after one bounce, and f0 the share that this material reflects head on.
vec3 gain_of_more_bounces(float kept, vec3 f0) {
    return 1.0 + f0 * (1.0 / max(kept, 1e-3) - 1.0);
}
