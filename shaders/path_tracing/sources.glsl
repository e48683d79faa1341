// Light sampling: choosing a direction towards something bright. renderer/render/path_tracing/sources.py makes the tables.
#include "lib/lights.glsl"
#include "lib/panorama.glsl"
#include "surface.glsl"

// For each choice: the sum of the chances before it, its own chance, and for an emitter the number of its triangle.
// The sky's has its rows, and then for each row its cells, each with its chance over the whole sky as well.
uniform samplerBuffer u_Emitters, u_SkyCells;
uniform sampler2D u_Panorama;  // top row first
uniform ivec2 u_SkyGrid;

struct Source {
    vec3 L;
    float distance;
    vec3 radiance;  // for one of the scene's lights, its E
    float pdf;  // per solid angle
};

// Of the choices from `low` up to `high`, the one that u falls in. Then u is where in that choice it fell.
int choose(samplerBuffer table, int low, int high, inout float u) {
    while (high - low > 1) {
        int middle = (low + high) / 2;
        if (texelFetch(table, middle).x <= u) low = middle;
        else high = middle;
    }
    vec2 choice = texelFetch(table, low).xy;
    u = clamp((u - choice.x) / choice.y, 1e-4, 0.9999);
    return low;
}

Source scene_light(int i, vec3 P) {
    Light light = u_Lights[i];
    float far = light.position.w > 0.0 ? distance(light.position.xyz, P) : FAR;
    bool casts_shadows = (RENDERER_CASTERS >> i & 1) == 1;
    return Source(to_light(light, P), casts_shadows ? far : 0.0, arriving(light, P), 1.0);
}

// The density with which emitter() chooses the point `s`, as seen from P.
float emitter_pdf(Surface s, vec3 P) {
    vec3 way = s.P - P;
    return s.emitter_pdf * dot(way, way) / max(abs(dot(s.Ng, normalize(way))), 1e-9);
}

// A point on a glowing triangle, chosen by power.
Source emitter(vec3 P, vec2 u) {
    vec4 chosen = texelFetch(u_Emitters, choose(u_Emitters, 0, textureSize(u_Emitters), u.x));
    Hit hit = Hit(int(chosen.z) * 4096 + int(chosen.w), 0.0, sqrt(u.x) * vec2(u.y, 1.0 - u.y));
    Surface s = surface_at(hit, vec3(0.0));
    vec3 L = normalize(s.P - P);
    float short_of_it = distance(s.P, P) * 0.9999 - s.margin / max(abs(dot(s.Ng, L)), 1e-3);
    vec3 radiance = is_cut_away(s.P) ? vec3(0.0) : emitted(s, -L) * s.m.opacity;
    return Source(L, short_of_it, radiance, emitter_pdf(s, P));
}

vec3 environment(vec3 direction) {
    if (RENDERER_SKY == 0) return vec3(0.0);
    return renderer_EnvironmentIntensity * textureLod(u_Panorama, panorama_uv(direction), 0.0).rgb;
}

// What a ray sees when it leaves the scene. Over a hemisphere, the ambient part averages to ambient_light().
vec3 beyond(vec3 direction) {
    return renderer_Ambient.rgb + (direction.y > 0.0 ? renderer_Sky.rgb : renderer_Ground.rgb) + environment(direction);
}

// The density with which sky() chooses a direction.
float sky_pdf(vec3 direction) {
    if (RENDERER_SKY == 0) return 0.0;
    ivec2 cell = clamp(ivec2(panorama_uv(direction) * vec2(u_SkyGrid)), ivec2(0), u_SkyGrid - 1);
    float chance = texelFetch(u_SkyCells, u_SkyGrid.y + cell.y * u_SkyGrid.x + cell.x).z;
    return chance * float(u_SkyGrid.x * u_SkyGrid.y) / (2.0 * PI * PI * max(length(direction.xz), 1e-6));
}

// A direction in the environment, chosen by brightness.
Source sky(vec2 u) {
    int row = choose(u_SkyCells, 0, u_SkyGrid.y, u.y), first = u_SkyGrid.y + row * u_SkyGrid.x;
    int column = choose(u_SkyCells, first, first + u_SkyGrid.x, u.x) - first;
    vec3 L = panorama_direction((vec2(column, row) + u) / vec2(u_SkyGrid));
    return Source(L, FAR, beyond(L), sky_pdf(L));
}

// Multiple importance sampling (Veach and Guibas 1995). Two ways may find the same light, and each gets the more of
// it, the likelier it was to find it.
float power_heuristic(float pdf, float other) {
    float ratio = min(other / max(pdf, 1e-30), 1e15);
    return 1.0 / (1.0 + ratio * ratio);
}
