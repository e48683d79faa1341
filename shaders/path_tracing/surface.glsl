// What a ray finds where it hits.
#include "lib/dielectric.glsl"
#include "lib/layers.glsl"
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
    float alpha;  // about how wide its highlight is, as a microfacet slope
    float transmission;  // the share of it that is glass
    bool is_culled, is_unlit, has_tangents;
    vec3 gain;  // what its specular term is multiplied by, for light that the path finds
    float emitter_pdf;  // per unit area, with which sources.glsl chooses this point
};

// Sets what depends on the material alone. renderer/render/path_tracing/materials.py writes it.
void read_members(int material, inout Surface s);

mat3x4 corner_values(ivec3 vertices, int k) {
    ivec3 at = 5 * vertices + k;
    return mat3x4(texelFetch(u_Vertices, at.x), texelFetch(u_Vertices, at.y), texelFetch(u_Vertices, at.z));
}

// With its members read, apply its maps.
void read_material(Texels texels, vec4 vertex_color, inout Surface s) {
    s.m = textured_material_at(s.m, texels, vertex_color);
    bool goes_by_roughness = (RENDERER_BY_ROUGHNESS >> s.model & 1) == 1;
    float roughness = goes_by_roughness ? s.m.roughness : roughness_like(s.m.shininess);
    s.alpha = max(roughness * roughness, 0.0025);  // as narrow as ggx.glsl goes
    s.is_unlit = IS_UNLIT && s.is_unlit;
    s.gain = vec3(1.0);
    s.transmission = RENDERER_GLASS > 0 ? s.m.transmission * (1.0 - s.m.metallic) : 0.0;
    if (s.is_unlit) s.m.emissive += s.m.diffuse;
}

// The light that it gives off towards V.
vec3 emitted(Surface s, vec3 V) {
    return s.m.emissive * (s.is_unlit ? 1.0 : under_clearcoat(s.N, V, s.m));
}

// The microfacet slope of glass.
float glass_alpha(Surface s) {
    return s.m.roughness * s.m.roughness * blurring(s.m);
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
    Texels texels = read_maps(material, uvs * weights);
    read_members(material, s);
    read_material(texels, HAS_VERTEX_COLORS ? corner_values(vertices, 3) * weights : vec4(1.0), s);
    mat3 normals = mat3(corner_values(vertices, 1));
    s.to_smooth = way_to_smooth(s.P, corners, side * normals, weights);
    s.N = normalize(normals * weights);
    Tangents tangents;
    tangents.edges = edges;
    tangents.uv_edges = mat2x4(uvs[1] - uvs[0], uvs[2] - uvs[0]);
    tangents.given = s.has_tangents ? corner_values(vertices, 4) * weights : vec4(0.0);
    s.m.tangent = tangents.given;
    s.m.smooth_normal = s.N;
    s.N = bump(material, texels, s.N, uvs * weights, tangents);
    s.N *= side;
    s.Ng *= side;
    return s;
}

// Where a ray starts that leaves a surface, so that it does not hit it again.
vec3 leaving(Surface s, vec3 direction) {
    return s.P + s.Ng * (dot(s.Ng, direction) > 0.0 ? s.margin : -s.margin);
}

const int MAX_LAYERS = 1024;  // of holes and translucent surfaces, along one ray

// The first surface that stops a ray. A translucent one stops the share of rays that its opacity says.
bool find_surface(vec3 origin, vec3 direction, float limit, bool from_eye, out Surface s) {
    bool found;
    for (int layer = 0; layer < (RENDERER_HOLES > 0 ? MAX_LAYERS : 1); layer++) {
        Hit hit = cast_ray(origin, direction, limit, false);
        s = surface_at(hit, direction);
        found = hit.triangle != NOTHING;
        if (RENDERER_HOLES == 0 || !found) break;
        float stratified = float(shuffled(random_index, hash(~random_seed)) >> 8) * exp2(-24.0);
        float u = layer == 0 ? stratified : random_aside(layer);
        if (u < s.m.opacity && !(from_eye && s.is_culled && !s.is_front)) break;
        origin = leaving(s, direction);
        limit -= hit.t;
    }
    return found;
}

// The colour that glass gives to light as it goes in or out, so that a whole pane or solid gives it Kd.
vec3 tint(Surface s) {
    return s.m.thin ? s.m.diffuse : sqrt(s.m.diffuse);
}

// The share of light that comes along a straight line. No refracted path can find a light that has no size, so the
// light of those goes straight `through_glass`.
vec3 visibility(vec3 origin, vec3 direction, float limit, bool through_glass) {
    if (RENDERER_HOLES + RENDERER_GLASS == 0) {
        return vec3(cast_ray(origin, direction, limit, true).triangle == NOTHING);
    }
    vec3 share = vec3(1.0);
    for (int layer = 0; layer < MAX_LAYERS; layer++) {
        Hit hit = cast_ray(origin, direction, limit, false);
        if (hit.triangle == NOTHING) break;
        Surface s = surface_at(hit, direction);
        // The default lights shine in through the walls that the camera looks in through, as in shadows.py.
        if (RENDERER_RIG > 0 && through_glass && s.is_culled && s.is_front) s.m.opacity = 0.0;
        share *= 1.0 - s.m.opacity + s.m.opacity * (through_glass ? s.transmission * tint(s) : vec3(0.0));
        if (!s.is_front) share *= volume_transmittance(volume_absorption(s.m), hit.t);
        if (share == vec3(0.0)) break;
        origin = leaving(s, direction);
        limit -= hit.t;
    }
    return share;
}
