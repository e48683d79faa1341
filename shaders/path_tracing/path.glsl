// One path of light, followed backwards from a surface (Kajiya 1986). pixels.frag starts one for each pixel, and
// vertices.frag for each vertex: that is the whole difference between `path` and `radiosity`.
#include "scatter.glsl"
#include "sources.glsl"

uniform int u_Bounces;

const int SURE_BOUNCES = 1;  // after these, a dim path may be ended

// Once the loops of a shader have made 65,535 turns between them, older llvmpipe ends each after its first.
// The compiler does not know that, so it must not know how far this loop counts either.
bool was_cut_short() {
    int turns = 0;
    while (turns < min(u_Bounces, 0) + 2) turns++;
    return turns < 2;
}

// The light that leaves a surface, by how it came there.
struct Gathered {
    vec3 from_lights;  // straight from the scene's lights; it has no noise
    vec3 direct;  // straight from glowing surfaces and from beyond the scene
    vec3 bounced;
    vec3 albedo;  // for the denoiser: of the surface, or of what is seen in it if it is glass or a mirror
    vec3 slope;  // for radiosity: how the brightness of `direct` and `bounced` would grow as a bump leant the normal
};

// Some of the scene's lights, each times `weight`.
vec3 from_lights(Surface s, vec3 V, int first, int count, float weight) {
    vec3 sum = vec3(0.0);
    for (int i = first; i < first + count; i++) {
        Source light = scene_light(i, s.P);
        Reflection r = term(s, light.L, V);
        r.diffuse *= 1.0 - s.transmission;
        if (i == SUN_LIGHT) r.specular *= s.gain;
        vec3 lit = light.radiance * layered_term(s, r, light.L, V);
        if (lit == vec3(0.0)) continue;
        vec3 origin = leaving(s, s.Ng) + s.to_smooth;
        sum += lit * visibility(origin, light.L, light.distance, true);
    }
    return sum * weight;
}

vec3 from_source(Surface s, float glossy, vec3 V, Source source) {
    vec3 lit = source.radiance * reflected(s, source.L, V);
    if (lit == vec3(0.0) || !(source.pdf > 0.0)) return vec3(0.0);
    float share = power_heuristic(source.pdf, scatter_pdf(s, glossy, source.L, V));
    return lit * share / source.pdf * visibility(leaving(s, source.L), source.L, source.distance, false);
}

// The share by which N.L grows as N leans along each axis. A limit keeps grazing light from making noise.
vec3 slope_towards(vec3 N, vec3 L) {
    return (L - N * dot(N, L)) / max(dot(N, L), 0.25);
}

void add_source(Surface s, float glossy, vec3 V, Source source, inout vec3 found, inout vec3 slope) {
    vec3 light = from_source(s, glossy, V, source);
    found += light;
    slope += brightness(light) * slope_towards(s.N, source.L);
}

// Whether a bounce is through clear glass or off a mirror. Only glass gives no pdf.
bool is_specular(Surface s, Bounce next) {
    if (next.pdf == 0.0) return glass_alpha(s) < 0.03;
    return RENDERER_GLOSS > 0 && s.m.metallic > 0.9 && s.alpha < 0.03;
}

// For Russian roulette: the paths that go on count for those that are ended.
float chance_to_go_on(int bounce, vec3 throughput) {
    float brightest = max(throughput.r, max(throughput.g, throughput.b));
    return bounce < SURE_BOUNCES ? 1.0 : min(2.5 * brightest, 1.0);
}

Gathered follow_path(Surface s, vec3 V) {
    Gathered sum = Gathered(vec3(0.0), vec3(0.0), vec3(0.0), s.m.diffuse, vec3(0.0));
    vec3 first_slope = vec3(0.0);  // towards where the path goes from its start
    bool is_sharp = true;  // so far, the path has met only clear glass and mirrors
    vec3 throughput = vec3(1.0);  // the share of the light leaving s that reaches the start of the path
    vec3 absorption = vec3(0.0);  // of the glass that the path is in
    for (int bounce = 0; bounce <= u_Bounces; bounce++) {
        vec2 choices = random_pair();
        float glossy = glossy_share(s, V);
        s.gain = energy_gain(s, V);

        // Look towards the light. The first surface asks all the scene's lights, and later ones ask one.
        vec3 lights = vec3(0.0), found = vec3(0.0), slope = vec3(0.0);
        int asked = bounce > 0 ? 1 : s.model == WHITE ? 0 : LIGHT_COUNT;
        int first = bounce > 0 ? int(choices.y * float(LIGHT_COUNT)) : 0;
        if (LIGHT_COUNT > 0) lights = from_lights(s, V, first, asked, bounce > 0 ? float(LIGHT_COUNT) : 1.0);
        if (RENDERER_EMITTERS > 0) add_source(s, glossy, V, emitter(s.P, random_pair()), found, slope);
        if (RENDERER_SKY > 0) add_source(s, glossy, V, sky(random_pair()), found, slope);

        // Look the way that the surface prefers, and take any light that happens to be there.
        Bounce next = scatter(s, glossy, V, random_pair(), choices.x);
        if (bounce == 0) first_slope = slope_towards(s.N, next.L);
        is_sharp = is_sharp && is_specular(s, next);
        bool crosses = dot(next.L, s.Ng) < 0.0;
        if (HAS_VOLUME && crosses && !s.m.thin) absorption = s.is_front ? volume_absorption(s.m) : vec3(0.0);
        float thickness = s.m.thickness;
        vec3 P = s.P, seen = beyond(next.L);
        float other_pdf = sky_pdf(next.L);
        bool goes_on = next.weight != vec3(0.0) && find_surface(leaving(s, next.L), next.L, FAR, false, s);
        if (goes_on) {
            seen = emitted(s, -next.L);
            other_pdf = emitter_pdf(s, P);
        }
        next.weight *= volume_transmittance(absorption, goes_on ? distance(P, s.P) : thickness);
        vec3 met = next.weight * seen * (next.pdf > 0.0 ? power_heuristic(next.pdf, other_pdf) : 1.0);
        found += met;

        if (was_cut_short()) break;  // those rays missed what they should have hit
        if (bounce == 0) {
            sum.from_lights = lights;
            sum.direct = found;
            sum.slope = slope + brightness(met) * first_slope;
        } else {
            sum.bounced += throughput * (lights + found);
        }

        throughput *= next.weight;
        if (is_sharp) sum.albedo = throughput * min(goes_on ? s.m.diffuse + seen : seen, 4.0);

        float chance = chance_to_go_on(bounce, throughput);
        if (!goes_on || random_aside(-1) >= chance) break;
        throughput /= chance;
        V = -next.L;
    }
    sum.slope += brightness(sum.bounced) * first_slope;
    return sum;
}

// One sample that is not a number would spoil the whole sum. By its bits, since isnan() may be compiled away.
vec3 finite(vec3 light) {
    const uvec3 INFINITY = uvec3(0x7f800000u);  // and every NaN has greater bits
    uvec3 magnitude = floatBitsToUint(light) & 0x7fffffffu;
    return any(greaterThanEqual(magnitude, INFINITY)) ? vec3(0.0) : light;
}
