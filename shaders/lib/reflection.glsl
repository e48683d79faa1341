// What a lighting file works with. It defines one function:
//
//     Reflection reflection(vec3 N, vec3 L, vec3 V, Material m)
//
// N is the normal, L points to the light and V to the eye: unit vectors in world space. The result is
// what a white light of strength 1 sends to the eye. It counts only where N.L > 0, unless the file says
// `#define WRAP_AROUND`.

#ifndef PI
#define PI 3.14159265358979
#endif

// renderer/scene/material.py says what each member means. Colours are linear.
struct Material {
    vec3 diffuse;
    vec3 specular;
    vec3 ambient;
    vec3 emissive;
    float shininess;
    float roughness;
    float metallic;
    float opacity;
    float alpha_cutoff;  // negative if alpha is blended
    float occlusion;  // the share of the surroundings that reaches into a crease

    // The rest are for glass, and for the files of lib/materials.
    float transmission, ior;
    bool thin;
    float thickness, attenuation_distance;
    vec3 attenuation_color;
    float clearcoat, clearcoat_roughness, clearcoat_normal_strength;
    vec3 clearcoat_bump;  // its normal map's texel
    vec3 sheen;
    float sheen_roughness;
    float specular_strength;
    vec3 specular_tint;
    float anisotropy, anisotropy_rotate;
    bool has_anisotropy_map;
    float iridescence, iridescence_ior;
    vec2 iridescence_thickness;
    vec4 tangent;  // the way that u grows, and the sign of the bitangent; 0 if nothing needs it
    vec3 smooth_normal;  // before any map has bent it; 0 if N will do
};

// An opaque, black material with nothing special about it, whose members can then be set by name.
Material plain_material() {
    Material m;
    m.diffuse = m.specular = m.ambient = m.emissive = vec3(0.0);
    m.shininess = m.roughness = m.metallic = 0.0;
    m.opacity = m.occlusion = 1.0;
    m.alpha_cutoff = -1.0;
    m.transmission = 0.0;
    m.ior = 1.5;
    m.thin = m.has_anisotropy_map = false;
    m.thickness = 0.0;
    m.attenuation_distance = m.specular_strength = m.iridescence_ior = 1.0;
    m.attenuation_color = m.specular_tint = vec3(1.0);
    m.clearcoat = m.clearcoat_roughness = m.clearcoat_normal_strength = 0.0;
    m.sheen_roughness = m.anisotropy = m.anisotropy_rotate = m.iridescence = 0.0;
    m.sheen = m.clearcoat_bump = m.smooth_normal = vec3(0.0);
    m.iridescence_thickness = vec2(0.0);
    m.tangent = vec4(0.0);
    return m;
}

// A Blinn-Phong lobe is about as wide as a microfacet lobe of slope sqrt(2 / (n + 2)) (Walter et al. 2007),
// and that slope is the square of the roughness.
float roughness_like(float shininess) {
    return pow(2.0 / (shininess + 2.0), 0.25);
}

float shininess_like(float roughness) {
    return 2.0 / pow(roughness, 4.0) - 2.0;
}

struct Reflection {
    vec3 diffuse;
    vec3 specular;
};

float brightest_channel(vec3 color) {
    return max(color.r, max(color.g, color.b));
}

// max(0, cosine)^n. GLSL leaves pow(0, 0) undefined, so the base stays just above 0.
float lobe(float cosine, float n) {
    return pow(max(cosine, 1e-30), n);
}

// The unit vector of L + V, or zero when they are opposite.
vec3 halfway(vec3 L, vec3 V) {
    vec3 sum = L + V;
    return sum * inversesqrt(max(dot(sum, sum), 1e-20));
}
