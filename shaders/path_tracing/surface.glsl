// What a ray finds where it hits.
#include "lib/reflection.glsl"
#include "cast.glsl"
#include "maps.glsl"
#include "random.glsl"

uniform samplerBuffer u_Vertices;  // five texels each: position, normal, both sets of uvs, colour, tangent

struct Surface {
    vec3 P;
    vec3 N, Ng;  // the shading normal and the triangle's own, both on the side that the ray came from
    vec3 to_smooth;  // from P to the curved surface that the triangle stands for
    float margin;  // rounding may have put P this far from the triangle
    bool is_front;
    Material m;
    int model;  // which lighting file
    float lobe;  // about how wide its highlight is, as a microfacet slope
    float transmission, ior, glass_alpha;
    bool is_thin, is_culled, is_unlit, has_tangents;
    float pdf;  // per unit area, with which sources.glsl chooses this point
};

mat3x4 corner_values(ivec3 vertices, int k) {
    ivec3 at = 5 * vertices + k;
    return mat3x4(texelFetch(u_Vertices, at.x), texelFetch(u_Vertices, at.y), texelFetch(u_Vertices, at.z));
}

// As textured_material_at in lib/material.glsl.
void read_material(int material, vec4 uvs, vec4 color, inout Surface s) {
    vec4 a = material_texel(material, 0), b = material_texel(material, 1), c = material_texel(material, 2);
    vec4 d = material_texel(material, 3), e = material_texel(material, 4), f = material_texel(material, 5);
    Material m = Material(a.rgb, b.rgb, a.rgb, c.rgb, b.w, c.w, d.x, a.w);
    if (HAS_DIFFUSE_MAP) {
        vec4 texel = map_texel(material, DIFFUSE, uvs);
        color *= vec4(texel.rgb / max(texel.a, 1e-6), texel.a);
    }
    m.ambient = m.diffuse *= color.rgb;
    if (HAS_SPECULAR_MAP) m.specular *= map_texel(material, SPECULAR, uvs).rgb;
    if (HAS_EMISSIVE_MAP) m.emissive *= map_texel(material, EMISSIVE, uvs).rgb;
    if (HAS_SHININESS_MAP) m.shininess *= map_texel(material, SHININESS, uvs).r;
    if (HAS_ROUGHNESS_MAP) m.roughness *= map_texel(material, ROUGHNESS, uvs).r;
    if (HAS_METALLIC_MAP) m.metallic *= map_texel(material, METALLIC, uvs).r;
    if (HAS_OPACITY_MAP) color.a *= map_texel(material, OPACITY, uvs).r;
    if (HAS_TRANSMISSION_MAP) d.y *= map_texel(material, TRANSMISSION, uvs).r;
    m.opacity *= e.x < 0.0 ? color.a : step(e.x, color.a);

    s.model = int(d.w);
    s.lobe = max((RENDERER_BY_ROUGHNESS >> s.model & 1) == 1 ? m.roughness * m.roughness : sqrt(2.0 / (m.shininess + 2.0)), 0.0025);
    s.transmission = RENDERER_GLASS > 0 ? d.y * (1.0 - m.metallic) : 0.0;
    s.ior = d.z;
    s.glass_alpha = m.roughness * m.roughness * clamp(2.0 * s.ior - 2.0, 0.0, 1.0);  // what bends nothing blurs nothing
    s.is_thin = f.z > 0.0;
    s.is_culled = e.y > 0.0;
    s.is_unlit = IS_UNLIT && e.z > 0.0;
    s.has_tangents = f.y > 0.0;
    s.pdf = e.w;
    if (s.is_unlit) m.emissive += m.diffuse;
    s.m = m;
}

// A smooth-shaded triangle lies under the curved surface that it stands for, so its neighbours would cast a jagged
// shadow on it. This leads up to the planes that touch that surface at the corners (Hanika 2021).
vec3 way_to_smooth(vec3 P, mat3 corners, mat3 normals, vec3 weights) {
    vec3 way = vec3(0.0);
    for (int k = 0; k < 3; k++) way += weights[k] * max(dot(corners[k] - P, normals[k]), 0.0) * normals[k];
    return way;
}

Surface surface_at(Hit hit, vec3 direction) {
    int first = 4 * max(hit.triangle, 0);
    ivec4 a = texelFetch(u_Tree, first), b = texelFetch(u_Tree, first + 1), c = texelFetch(u_Tree, first + 2);
    int material = texelFetch(u_Tree, first + 3).x;
    ivec3 vertices = ivec3(a.w, b.w, c.w);
    mat3 corners = mat3(point_in(a), point_in(b), point_in(c));
    mat2x3 edges = mat2x3(corners[1] - corners[0], corners[2] - corners[0]);
    vec3 weights = vec3(1.0 - hit.weights.x - hit.weights.y, hit.weights);

    Surface s;
    s.P = corners[0] + edges * weights.yz;
    vec3 size = max(max(abs(corners[0]), abs(corners[1])), abs(corners[2]));
    float largest = max(max(size.x, size.y), size.z);
    s.Ng = normalize(cross(edges[0] / largest, edges[1] / largest));
    s.margin = 4e-6 * dot(size, abs(s.Ng)) + 5e-7 * largest;
    // Back a little towards where the ray came from, or in a corner it could be just behind the next wall.
    s.P -= (direction - s.Ng * dot(s.Ng, direction)) * 4e-6 * (min(hit.t, 16.0 * largest) + largest);
    s.is_front = dot(s.Ng, direction) < 0.0;
    float side = s.is_front ? 1.0 : -1.0;

    mat3x4 uvs = corner_values(vertices, 2);
    read_material(material, uvs * weights, HAS_VERTEX_COLORS ? corner_values(vertices, 3) * weights : vec4(1.0), s);
    mat3 normals = mat3(corner_values(vertices, 1));
    s.to_smooth = way_to_smooth(s.P, corners, side * normals, weights);
    s.N = normalize(normals * weights);
    if (HAS_NORMAL_MAP || HAS_HEIGHT_MAP) {
        mat2x4 uv_edges = mat2x4(uvs[1] - uvs[0], uvs[2] - uvs[0]);
        vec4 tangent = s.has_tangents ? corner_values(vertices, 4) * weights : vec4(0.0);
        s.N = bent(material, s.N, tangent, uvs * weights, edges, uv_edges);
    }
    s.N *= side;
    s.Ng *= side;
    return s;
}

// Where a ray starts that leaves a surface, so that it does not hit it again.
vec3 leaving(Surface s, vec3 direction) {
    return s.P + s.Ng * (dot(s.Ng, direction) > 0.0 ? s.margin : -s.margin);
}

const int MAX_LAYERS = 64;  // of holes and translucent surfaces, along one ray

// The first surface that stops a ray. A translucent one stops the share of rays that its opacity says.
bool find_surface(vec3 origin, vec3 direction, float limit, bool from_eye, out Surface s) {
    bool found;
    for (int layer = 0; layer < (RENDERER_HOLES > 0 ? MAX_LAYERS : 1); layer++) {
        Hit hit = cast_ray(origin, direction, limit, false);
        s = surface_at(hit, direction);
        found = hit.triangle != NOTHING;
        if (RENDERER_HOLES == 0 || !found) break;
        float u = layer == 0 ? float(shuffled(random_index, hash(~random_seed)) >> 8) * exp2(-24.0) : random_aside(layer);
        if (u < s.m.opacity && !(from_eye && s.is_culled && !s.is_front)) break;
        origin = leaving(s, direction);
        limit -= hit.t;
    }
    return found;
}

// The colour that glass gives to light as it goes in or out, so that a whole pane or solid gives it Kd.
vec3 tint(Surface s) {
    return s.is_thin ? s.m.diffuse : sqrt(s.m.diffuse);
}

// The share of light that comes along a straight line. No refracted path can find a light that has no size, so the
// light of those goes straight `through_glass`.
vec3 visibility(vec3 origin, vec3 direction, float limit, bool through_glass) {
    if (RENDERER_HOLES + RENDERER_GLASS == 0) return vec3(cast_ray(origin, direction, limit, true).triangle == NOTHING);
    vec3 share = vec3(1.0);
    for (int layer = 0; layer < MAX_LAYERS; layer++) {
        Hit hit = cast_ray(origin, direction, limit, false);
        if (hit.triangle == NOTHING) break;
        Surface s = surface_at(hit, direction);
        share *= 1.0 - s.m.opacity + s.m.opacity * (through_glass ? s.transmission * tint(s) : vec3(0.0));
        if (share == vec3(0.0)) break;
        origin = leaving(s, direction);
        limit -= hit.t;
    }
    return share;
}
