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

// With the maps of glTF's extensions.
Material extensions_at(Material m, Texels texels) {
    m.transmission *= map_value(texels, TRANSMISSION_MAP_AT);
    m.thickness *= map_value(texels, THICKNESS_MAP_AT);
    m.clearcoat *= map_value(texels, CLEARCOAT_MAP_AT);
    m.clearcoat_roughness *= map_value(texels, CLEARCOAT_ROUGHNESS_MAP_AT);
    m.clearcoat_bump = map_texel(texels, CLEARCOAT_NORMAL_MAP_AT).xyz;
    m.sheen *= map_texel(texels, SHEEN_MAP_AT).rgb;
    m.sheen_roughness *= map_value(texels, SHEEN_ROUGHNESS_MAP_AT);
    m.specular_strength *= map_value(texels, SPECULAR_STRENGTH_MAP_AT);
    m.specular_tint *= map_texel(texels, SPECULAR_TINT_MAP_AT).rgb;
    m.iridescence *= map_value(texels, IRIDESCENCE_MAP_AT);
    vec2 film = m.iridescence_thickness;
    m.iridescence_thickness = vec2(mix(film.x, film.y, map_value(texels, IRIDESCENCE_THICKNESS_MAP_AT)));
    if (ANISOTROPY_MAP_AT > 0 && m.has_anisotropy_map) {
        vec3 brush = map_texel(texels, ANISOTROPY_MAP_AT).rgb;
        m.anisotropy_rotate += degrees(atan(brush.g - 0.5, brush.r - 0.5 + 1e-7));  // atan(0, 0) is undefined
        m.anisotropy *= brush.b;
    }
    return m;
}

// With a vertex colour, and the maps that shape the highlight. These sit inside the lighting equation,
// so they are read wherever that is evaluated.
Material material_at(Material m, Texels texels, vec4 vertex_color) {
    if (!HAS_SPECULAR_COLOR) m.specular = vec3(0.0);
    if (HAS_VERTEX_COLORS) m.diffuse *= vertex_color.rgb;
    m.shininess *= map_value(texels, SHININESS_MAP_AT);
    m.roughness *= map_value(texels, ROUGHNESS_MAP_AT);
    m.metallic *= map_value(texels, METALLIC_MAP_AT);
    return extensions_at(m, texels);
}

float alpha_at(Texels texels, vec4 vertex_color) {
    float alpha = diffuse_texel(texels).a * map_value(texels, OPACITY_MAP_AT);
    return HAS_VERTEX_COLORS ? alpha * vertex_color.a : alpha;
}

// With all its maps.
Material textured_material_at(Material m, Texels texels, vec4 vertex_color) {
    m = material_at(m, texels, vertex_color);
    m.diffuse *= diffuse_texel(texels).rgb;
    m.specular *= map_texel(texels, SPECULAR_MAP_AT).rgb;
    m.emissive *= map_texel(texels, EMISSIVE_MAP_AT).rgb;
    m.occlusion = OCCLUSION_MAP_AT > 0 ? mix(m.occlusion, 1.0, map_value(texels, OCCLUSION_MAP_AT)) : 1.0;
    m.ambient = m.occlusion * (HAS_AMBIENT_COLOR ? m.ambient : m.diffuse);

    float alpha = alpha_at(texels, vertex_color);
    m.opacity *= m.alpha_cutoff < 0.0 ? alpha : step(m.alpha_cutoff, alpha);
    return m;
}
