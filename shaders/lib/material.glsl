// The material being drawn. Each map multiplies the constant of the same name.
#include "features.glsl"
#include "maps.glsl"
#include "reflection.glsl"

uniform Material u_Material;
uniform float renderer_AlphaCutoff, renderer_OcclusionStrength, renderer_Transmission, renderer_Ior;

uniform sampler2D u_DiffuseMap, u_SpecularMap, u_EmissiveMap, u_OpacityMap;
uniform sampler2D u_ShininessMap, u_RoughnessMap, u_MetallicMap;
uniform sampler2D renderer_OcclusionMap, renderer_TransmissionMap;
uniform sampler2D renderer_PackedMap;  // roughness, metal and perhaps occlusion, where they lie alike: one read gets all

uniform MapPlace u_DiffusePlace, u_SpecularPlace, u_EmissivePlace, u_OpacityPlace;
uniform MapPlace u_ShininessPlace, u_RoughnessPlace, u_MetallicPlace;
uniform MapPlace renderer_OcclusionPlace, renderer_TransmissionPlace;

vec3 renderer_packed;  // as material_at last read it
float renderer_occlusion = 1.0;  // as textured_material_at last read it, since it dims the environment too

// The material with a vertex colour and the maps that shape the highlight. These sit inside the lighting
// equation, so they are read wherever that is evaluated.
Material material_at(vec2 uv, vec4 vertex_color) {
    Material m = u_Material;
    if (!HAS_SPECULAR_COLOR) m.specular = vec3(0.0);
    if (!HAS_EMISSIVE_COLOR) m.emissive = vec3(0.0);
    if (HAS_VERTEX_COLORS) m.diffuse *= vertex_color.rgb;
    if (HAS_SHININESS_MAP) m.shininess *= read_map(u_ShininessMap, u_ShininessPlace, uv).r;
    if (PACKED_MAPS > 0) {
        renderer_packed = read_map(renderer_PackedMap, u_RoughnessPlace, uv).rgb;
        m.roughness *= renderer_packed.r;
        m.metallic *= renderer_packed.g;
    } else {
        if (HAS_ROUGHNESS_MAP) m.roughness *= read_map(u_RoughnessMap, u_RoughnessPlace, uv).r;
        if (HAS_METALLIC_MAP) m.metallic *= read_map(u_MetallicMap, u_MetallicPlace, uv).r;
    }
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

// The share of the ambient light that reaches into a crease, as the material's map has it. Call material_at first.
float occlusion_at(vec2 uv) {
    if (!HAS_OCCLUSION_MAP) return 1.0;
    float open = PACKED_MAPS > 2 ? renderer_packed.b : read_map(renderer_OcclusionMap, renderer_OcclusionPlace, uv).r;
    return mix(1.0, open, renderer_OcclusionStrength);
}

// Of the light that enters the surface, the share that passes through it.
float transmission_at(vec2 uv) {
    if (!HAS_TRANSMISSION_MAP) return renderer_Transmission;
    return renderer_Transmission * read_map(renderer_TransmissionMap, renderer_TransmissionPlace, uv).r;
}

// The share of the surface that is there, given the alpha of its maps and vertex colours.
float alpha_coverage(float alpha) {
    return IGNORES_ALPHA ? 1.0 : HAS_ALPHA_CUTOFF ? step(renderer_AlphaCutoff, alpha) : alpha;
}

// The material with all its maps.
Material textured_material_at(vec2 uv, vec4 vertex_color) {
    Material m = material_at(uv, vertex_color);
    vec4 texel = diffuse_texel(uv);
    m.diffuse *= texel.rgb;
    m.specular *= specular_texel(uv);
    if (HAS_EMISSIVE_MAP) m.emissive *= read_map(u_EmissiveMap, u_EmissivePlace, uv).rgb;
    if (!HAS_AMBIENT_COLOR) m.ambient = m.diffuse;
    renderer_occlusion = occlusion_at(uv);
    m.ambient *= renderer_occlusion;

    float alpha = HAS_VERTEX_COLORS ? texel.a * vertex_color.a : texel.a;
    if (HAS_OPACITY_MAP) alpha *= read_map(u_OpacityMap, u_OpacityPlace, uv).r;
    m.opacity *= alpha_coverage(alpha);
    return m;
}
