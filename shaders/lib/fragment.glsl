// The steps that happen per fragment under every shading: textures, shadows and the final sum.
#include "lighting.glsl"
#include "material.glsl"
#include "seen.glsl"
#include "shadows.glsl"
#include "surroundings.glsl"

uniform sampler2D u_OcclusionMap;
uniform mat4 u_OcclusionMatrix;

// The normal, turned to the viewer on a back face.
vec3 facing(vec3 N) {
    return gl_FrontFacing || !HAS_BACK_FACES ? N : -N;
}

// Light that a vertex shader reflected, on the side that is seen, coloured by the textures.
Lit textured(Lit front, Lit back, vec2 uv, Material m) {
    Lit lit;
    bool is_back = HAS_BACK_FACES && !gl_FrontFacing;  // chosen entry by entry: virgl loses a whole struct
    Texels texels = read_maps(uv);
    vec3 texel = diffuse_texel(texels).rgb;
    vec3 highlight = mix(map_texel(texels, SPECULAR_MAP_AT).rgb, texel, m.metallic);  // a metal's has its base colour
    for (int k = 0; k <= SHADOW_COUNT; k++) {
        lit.diffuse[k] = (is_back ? back.diffuse[k] : front.diffuse[k]) * texel;
        lit.specular[k] = is_back ? back.specular[k] : front.specular[k];
        lit.specular[k] *= highlight;
    }
    return lit;
}

float ambient_visibility(vec3 P) {
    if (!HAS_OCCLUSION) return 1.0;
    vec4 clip = u_OcclusionMatrix * vec4(P, 1.0);
    return textureLod(u_OcclusionMap, clip.xy / clip.w * 0.5 + 0.5, 0.0).r;
}

void add_unless_hidden(int k, Lit lit, vec3 P, vec3 to_smooth, vec3 Ng, inout Reflection sum) {
    float visible = light_visibility(light_casting(k), on_the_triangle(P), to_smooth, Ng);
    sum.diffuse += visible * lit.diffuse[k];
    sum.specular += visible * lit.specular[k];
}

// The diffuse and specular sums, less what shadows hide. n is the normal as interpolated.
Reflection shadowed(Lit lit, vec3 P, vec3 n) {
    Reflection sum = Reflection(lit.diffuse[0], lit.specular[0]);
    if (SHADOW_COUNT == 0) return sum;
    vec3 Ng = triangle_normal(P);
    if (dot(Ng, facing(n) + to_eye(P)) < 0.0) Ng = -Ng;  // derivatives can turn over on a sliver seen edge on
    vec3 to_smooth = way_to_smooth_surface(P, facing(n));
    // The first is apart, since Mesa does not unroll so long a loop. That makes a frame a quarter faster.
    add_unless_hidden(1, lit, P, to_smooth, Ng, sum);
    for (int k = 2; k <= SHADOW_COUNT; k++) add_unless_hidden(k, lit, P, to_smooth, Ng, sum);
    return sum;
}

// colour = emissive + A Kd + the sum over lights. N is the shading normal, n the normal as interpolated.
vec4 combine(Lit lit, Material m, vec3 P, vec3 N, vec3 n) {
    Reflection direct = shadowed(lit, P, n);
    vec3 emissive = IS_UNLIT ? m.emissive + m.diffuse : m.emissive;
    float unoccluded = IS_UNLIT ? 0.0 : ambient_visibility(P);
    vec3 ambient = ambient_light(N) * unoccluded * m.ambient;

    // Each of these does nothing unless the scene has the feature.
    vec3 V = to_eye(P);
    Reflection around = environment_reflection(N, V, m, unoccluded * m.occlusion);
    use_radiosity(N, m, ambient, around);
    vec3 through = as_glass(P, N, m, ambient, direct, around);
    vec3 layers = layers_reflection(N, V, m, unoccluded * m.occlusion);
    float under = under_layers(N, V, m);
    emissive *= under_clearcoat(N, V, m);
    ambient *= under;
    through *= under;

    vec3 diffuse = direct.diffuse + under * around.diffuse;
    vec3 specular = direct.specular + under * around.specular;
#ifdef RENDERER_ENVIRONMENT
    specular += layers;
#else
    ambient += layers;  // which is all that they reflect
#endif
    renderer_seen = renderer_Record(P, P, N, renderer_seen.uv, emissive, ambient, diffuse, specular);
    return vec4(emissive + ambient + diffuse + specular + through, m.opacity);
}
