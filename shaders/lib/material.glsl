// The material being drawn. Each map multiplies the constant of the same name.
#include "features.glsl"
#include "filtering.glsl"
#include "reflection.glsl"

uniform Material u_Material;

uniform sampler2D u_DiffuseMap, u_SpecularMap, u_EmissiveMap, u_OpacityMap;
uniform sampler2D u_ShininessMap, u_RoughnessMap, u_MetallicMap;

// Each holds a map's scale in xy and its offset in zw.
uniform vec4 u_DiffusePlace, u_SpecularPlace, u_EmissivePlace, u_OpacityPlace;
uniform vec4 u_ShininessPlace, u_RoughnessPlace, u_MetallicPlace;

vec4 read_map(sampler2D map, vec4 place, vec2 uv) {
    return filtered(map, uv * place.xy + place.zw);
}

// The material with a vertex colour and the maps that shape the highlight. These sit inside the lighting
// equation, so they are read wherever that is evaluated.
Material material_at(vec2 uv, vec4 vertex_color) {
    Material m = u_Material;
    if (!HAS_SPECULAR_COLOR) m.specular = vec3(0.0);
    if (!HAS_EMISSIVE_COLOR) m.emissive = vec3(0.0);
    if (HAS_VERTEX_COLORS) {
        m.diffuse *= vertex_color.rgb;
        m.opacity *= vertex_color.a;
    }
    if (HAS_SHININESS_MAP) m.shininess *= read_map(u_ShininessMap, u_ShininessPlace, uv).r;
    if (HAS_ROUGHNESS_MAP) m.roughness *= read_map(u_RoughnessMap, u_RoughnessPlace, uv).r;
    if (HAS_METALLIC_MAP) m.metallic *= read_map(u_MetallicMap, u_MetallicPlace, uv).r;
    return m;
}

vec4 diffuse_texel(vec2 uv) {
    if (!HAS_DIFFUSE_MAP) return vec4(1.0);
    vec4 texel = read_map(u_DiffuseMap, u_DiffusePlace, uv);
    if (!HAS_DIFFUSE_ALPHA) return vec4(texel.rgb, 1.0);
    // It is stored premultiplied, so that filtering never mixes in the colour of invisible texels.
    return vec4(texel.rgb / max(texel.a, 1e-6), texel.a);
}

vec3 specular_texel(vec2 uv) {
    return HAS_SPECULAR_MAP ? read_map(u_SpecularMap, u_SpecularPlace, uv).rgb : vec3(1.0);
}

// The material with all its maps.
Material textured_material_at(vec2 uv, vec4 vertex_color) {
    Material m = material_at(uv, vertex_color);
    vec4 texel = diffuse_texel(uv);
    m.diffuse *= texel.rgb;
    m.opacity *= texel.a;
    m.specular *= specular_texel(uv);
    if (HAS_EMISSIVE_MAP) m.emissive *= read_map(u_EmissiveMap, u_EmissivePlace, uv).rgb;
    if (HAS_OPACITY_MAP) m.opacity *= read_map(u_OpacityMap, u_OpacityPlace, uv).r;
    if (!HAS_AMBIENT_COLOR) m.ambient = m.diffuse;
    return m;
}
