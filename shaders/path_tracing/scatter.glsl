// Where a path goes next. A lighting file can only be evaluated, so directions are drawn from a guess at its shape:
// a cosine lobe and a microfacet lobe. A poor guess adds noise, and never changes the answer.
#include "lib/glances.glsl"
#include "lib/layers.glsl"
#include "surface.glsl"

const int WHITE = -1;  // in place of a lighting file: a matte surface that reflects everything

// Calls the scene's lighting files. renderer/render/path_tracing/programs.py adds them, and this, after the rest.
Reflection reflection_of(int model, vec3 N, vec3 L, vec3 V, Material m);

// A stretched highlight takes a lighting file that heeds anisotropy.
bool is_stretched(Surface s) {
    return is_anisotropic(s.m) && s.model != WHITE && (RENDERER_EXTENDED >> s.model & 1) == 1;
}

float brightness(vec3 color) {
    return (color.r + color.g + color.b) / 3.0;
}

// A lighting file's term: pi f (N.L), for a BRDF f.
Reflection term(Surface s, vec3 L, vec3 V) {
    float NoL = dot(s.N, L);
    if (NoL <= 0.0 || s.is_unlit) return Reflection(vec3(0.0), vec3(0.0));
    if (s.model == WHITE) return Reflection(vec3(NoL), vec3(0.0));
    return reflection_of(s.model, s.N, L, V, s.m);
}

// Both parts of a term, with the layers over them.
vec3 layered_term(Surface s, Reflection r, vec3 L, vec3 V) {
    if (s.model != WHITE && !s.is_unlit) r = with_layers(r, s.N, L, V, s.m);
    return r.diffuse + r.specular;
}

// f (N.L), for all but the share of the surface that is glass.
vec3 reflected(Surface s, vec3 L, vec3 V) {
    Reflection r = term(s, L, V);
    r = Reflection((1.0 - s.transmission) * r.diffuse, (1.0 - s.transmission) * s.gain * r.specular);
    return dot(s.Ng, L) > 0.0 ? layered_term(s, r, L, V) / PI : vec3(0.0);
}

// What white metal returns after one bounce, by each lighting file; 1 if the file does not keep its energy.
uniform sampler2D u_KeptEnergy;

vec3 energy_gain(Surface s, vec3 V) {
    if (RENDERER_KEEPS_ENERGY == 0 || s.model == WHITE) return vec3(1.0);
    const vec3 Z = vec3(0.0, 0.0, 1.0);
    vec3 own = reflection_of(s.model, Z, Z, Z, with_roughness(s.m, 0.5)).specular;
    vec3 white = reflection_of(s.model, Z, Z, Z, with_roughness(white_metal(), 0.5)).specular;
    float roughness = is_stretched(s) ? even_roughness(s.m) : sqrt(s.alpha);
    float kept = read_reflectance(u_KeptEnergy, s.model, dot(s.N, V), roughness).r;
    return gain_of_more_bounces(kept, own / max(white, 1e-9));
}

// Two unit vectors across N, and N (Duff et al. 2017).
mat3 frame_about(vec3 N) {
    float side = N.z < 0.0 ? -1.0 : 1.0, a = -1.0 / (side + N.z), b = N.x * N.y * a;
    return mat3(1.0 + side * N.x * N.x * a, side * b, -side * N.x, b, side + N.y * N.y * a, -N.y, N);
}

// Its density is (N.L) / pi.
vec3 cosine_direction(vec3 N, vec2 u) {
    return frame_about(N) * vec3(in_disc(u), sqrt(1.0 - u.x));
}

// One of the GGX microfacets that V sees (Dupuy and Benyoub 2023), given their slopes along a frame's first two axes.
vec3 visible_facet(mat3 frame, vec3 V, vec2 alphas, vec2 u) {
    vec3 v = V * frame;
    v = normalize(vec3(v.xy * alphas, max(v.z, 1e-4)));
    float z = (1.0 - u.x) * (1.0 + v.z) - v.z;
    vec3 h = v + vec3(in_disc(vec2(max(1.0 - z * z, 0.0), u.y)), z);
    return frame * normalize(vec3(h.xy * alphas, max(h.z, 1e-9)));
}

// Smith's share of facets that a direction sees, over twice its cosine.
float unmasked(float cosine, float alpha) {
    return 1.0 / (cosine + sqrt(mix(cosine * cosine, 1.0, alpha * alpha)));
}

// The density of V mirrored in a visible facet.
float facet_pdf(vec3 N, float alpha, vec3 L, vec3 V) {
    float a2 = alpha * alpha;
    float NoH = min(dot(N, halfway(L, V)), 1.0);
    float d = NoH * NoH * (a2 - 1.0) + 1.0;
    return a2 / (PI * d * d) * unmasked(max(dot(N, V), 1e-4), alpha) / 2.0;
}

float glossy_pdf(Surface s, vec3 L, vec3 V) {
    if (!is_stretched(s)) return facet_pdf(s.N, s.alpha, L, V);
    mat3 frame = anisotropy_frame(s.N, s.m);
    vec2 alphas = anisotropic_alphas(s.m);
    vec3 v = V * frame;
    v.z = max(v.z, 1e-4);
    float D = anisotropic_distribution(halfway(L, V) * frame, alphas);
    return D / (2.0 * (v.z + length(vec3(alphas * v.xy, v.z))));
}

vec3 glossy_direction(Surface s, vec3 V, vec2 u) {
    mat3 frame = is_stretched(s) ? anisotropy_frame(s.N, s.m) : frame_about(s.N);
    vec2 alphas = is_stretched(s) ? anisotropic_alphas(s.m) : vec2(s.alpha);
    return reflect(-V, visible_facet(frame, V, alphas, u));
}

// How often to choose a clear coat's lobe. It is narrow, so it gets more than its share of the light.
float coat_chance(Surface s, vec3 V) {
    if (s.model == WHITE || s.is_unlit) return 0.0;
    float coats_share = max(1.0 - under_clearcoat(s.N, V, s.m), 0.0);
    return min(sqrt(coats_share), 0.9);
}

// How often to choose the glossy lobe. The lighting file is asked how bright each of its terms is at its peak.
float glossy_share(Surface s, vec3 V) {
    if (RENDERER_GLOSS == 0 || dot(s.N, V) < 1e-4) return 0.0;
    vec3 R = reflect(-V, s.N);
    float glossy = brightness(term(s, R, V).specular) / (PI * glossy_pdf(s, R, V));
    float matte = brightness(term(s, s.N, V).diffuse);
    return glossy > 0.0 ? clamp(glossy / (glossy + max(matte, 0.0)), 0.1, 0.95) : 0.0;
}

// The density, per solid angle, with which scatter() chooses L.
float scatter_pdf(Surface s, float glossy, vec3 L, vec3 V) {
    float pdf = max(dot(s.N, L), 0.0) / PI;
    if (RENDERER_GLOSS > 0) pdf = mix(pdf, glossy_pdf(s, L, V), glossy);
    pdf *= 1.0 - s.transmission;
#ifdef RENDERER_CLEARCOAT
    pdf = mix(pdf, facet_pdf(clearcoat_normal(s.N, s.m), clearcoat_alpha(s.m), L, V), coat_chance(s, V));
#endif
    return pdf;
}

struct Bounce {
    vec3 L;
    vec3 weight;  // f (N.L) over the density
    float pdf;  // 0 if only this way could have found L
};

// Glass mirrors a ray or refracts it (Walter et al. 2007). Thin glass has no inside, so it bends none.
Bounce scatter_in_glass(Surface s, vec3 V, vec2 u, float choice) {
    float alpha = glass_alpha(s);
    vec3 N = dot(s.N, V) > 0.0 ? s.N : s.Ng;
    vec3 H = alpha > 0.0 ? visible_facet(frame_about(N), V, vec2(alpha), u) : N;
    float eta = s.is_front || s.m.thin ? 1.0 / s.m.ior : s.m.ior;
    vec3 fresnel = glass_fresnel(max(dot(H, V), 1e-6), eta, s.m);
    bool mirrored = choice < brightest_channel(fresnel);
    Bounce bounce = Bounce(reflect(-V, H), fresnel / max(brightest_channel(fresnel), 1e-9), 0.0);
    if (!mirrored) {
        bounce.L = s.m.thin ? reflect(bounce.L, N) : refract(-V, H, eta);
        bounce.weight = tint(s) * (s.m.thin ? 1.0 : eta * eta);  // radiance is denser inside
    }
    float NoL = max(mirrored ? dot(N, bounce.L) : -dot(N, bounce.L), 1e-9);
    bounce.weight *= 2.0 * NoL * unmasked(NoL, alpha);
    return bounce;
}

// `choice` picks the clear coat, or else glass, or else the glossy lobe, or else the cosine lobe.
Bounce scatter(Surface s, float glossy, vec3 V, vec2 u, float choice) {
    float coat = coat_chance(s, V);
    bool is_coat = choice < coat;
    choice = (choice - coat) / (1.0 - coat);
    if (RENDERER_GLASS > 0 && !is_coat && choice < s.transmission) {
        Bounce bounce = scatter_in_glass(s, V, u, choice / s.transmission);
        bounce.weight *= under_layers(s.N, V, s.m) / (1.0 - coat);
        return bounce;
    }
    vec3 L = cosine_direction(s.N, u);
    if (RENDERER_GLOSS > 0 && 1.0 - choice < glossy * (1.0 - s.transmission)) L = glossy_direction(s, V, u);
#ifdef RENDERER_CLEARCOAT
    mat3 coat_frame = frame_about(clearcoat_normal(s.N, s.m));
    if (is_coat) L = reflect(-V, visible_facet(coat_frame, V, vec2(clearcoat_alpha(s.m)), u));
#endif
    float pdf = max(scatter_pdf(s, glossy, L, V), 1e-20);
    return Bounce(L, reflected(s, L, V) / pdf, pdf);
}
