// A material with its maps. The rasteriser and the tracer each have a `read_maps`, and both come here.
#include "features.glsl"
#include "reflection.glsl"

// What the maps hold at one point. Slot 0 is white, and stands for each map that is missing.
struct Texels {
    vec4 slots[MAP_SLOTS + 1];
};

// `at` is one of the _MAP_AT numbers of features.glsl: four times a slot, plus a channel.
vec4 map_texel(Texels texels, int at) {
    return texels.slots[at / 4];
}

float map_value(Texels texels, int at) {
    return texels.slots[at / 4][at % 4];
}

vec4 diffuse_texel(Texels texels) {
    vec4 texel = map_texel(texels, DIFFUSE_MAP_AT);
    if (!HAS_DIFFUSE_ALPHA) return vec4(texel.rgb, 1.0);
    // It is stored premultiplied, so that filtering never mixes in the colour of invisible texels.
    return vec4(texel.rgb / max(texel.a, 1e-6), texel.a);
}

// With a vertex colour, and the maps that shape the highlight. These sit inside the lighting equation,
// so they are read wherever that is evaluated.
Material material_at(Material m, Texels texels, vec4 vertex_color) {
    if (!HAS_SPECULAR_COLOR) m.specular = vec3(0.0);
    if (!HAS_EMISSIVE_COLOR) m.emissive = vec3(0.0);
    if (HAS_VERTEX_COLORS) m.diffuse *= vertex_color.rgb;
    m.shininess *= map_value(texels, SHININESS_MAP_AT);
    m.roughness *= map_value(texels, ROUGHNESS_MAP_AT);
    m.metallic *= map_value(texels, METALLIC_MAP_AT);
    m.transmission *= map_value(texels, TRANSMISSION_MAP_AT);
    return m;
}

// With all its maps.
Material textured_material_at(Material m, Texels texels, vec4 vertex_color) {
    m = material_at(m, texels, vertex_color);
    vec4 texel = diffuse_texel(texels);
    m.diffuse *= texel.rgb;
    m.specular *= map_texel(texels, SPECULAR_MAP_AT).rgb;
    m.emissive *= map_texel(texels, EMISSIVE_MAP_AT).rgb;
    m.occlusion = OCCLUSION_MAP_AT > 0 ? mix(m.occlusion, 1.0, map_value(texels, OCCLUSION_MAP_AT)) : 1.0;
    m.ambient = m.occlusion * (HAS_AMBIENT_COLOR ? m.ambient : m.diffuse);

    float alpha = texel.a * map_value(texels, OPACITY_MAP_AT);
    if (HAS_VERTEX_COLORS) alpha *= vertex_color.a;
    m.opacity *= m.alpha_cutoff < 0.0 ? alpha : step(m.alpha_cutoff, alpha);
    return m;
}
