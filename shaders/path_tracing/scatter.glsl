// Where a path goes next. A lighting file can only be evaluated, so directions are drawn from a guess at its shape:
// a cosine lobe and a microfacet lobe. A poor guess adds noise, and never changes the answer.
#include "surface.glsl"

const int WHITE = -1;  // in place of a lighting file: a matte surface that reflects everything

// Calls the scene's lighting files. renderer/render/path_tracing/programs.py adds them, and this, after the rest.
Reflection reflection_of(int model, vec3 N, vec3 L, vec3 V, Material m);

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

// f (N.L), for all but the share of the surface that is glass.
vec3 reflected(Surface s, vec3 L, vec3 V) {
    Reflection r = term(s, L, V);
    return dot(s.Ng, L) > 0.0 ? (1.0 - s.transmission) * (r.diffuse + r.specular) / PI : vec3(0.0);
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

// One of the GGX microfacets that V sees (Dupuy and Benyoub 2023).
vec3 visible_facet(vec3 N, vec3 V, float slope, vec2 u) {
    mat3 frame = frame_about(N);
    vec3 v = V * frame;
    v = normalize(vec3(v.xy * slope, max(v.z, 1e-4)));
    float z = (1.0 - u.x) * (1.0 + v.z) - v.z;
    vec3 h = v + vec3(in_disc(vec2(max(1.0 - z * z, 0.0), u.y)), z);
    return frame * normalize(vec3(h.xy * slope, max(h.z, 1e-9)));
}

// Smith's share of facets that a direction sees, over twice its cosine.
float unmasked(float cosine, float slope) {
    return 1.0 / (cosine + sqrt(mix(cosine * cosine, 1.0, slope * slope)));
}

// The density of V mirrored in a visible facet.
float glossy_pdf(Surface s, vec3 L, vec3 V) {
    float a2 = s.alpha * s.alpha, NoH = min(dot(s.N, halfway(L, V)), 1.0), d = NoH * NoH * (a2 - 1.0) + 1.0;
    return a2 / (PI * d * d) * unmasked(max(dot(s.N, V), 1e-4), s.alpha) / 2.0;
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
    return (1.0 - s.transmission) * pdf;
}

struct Bounce {
    vec3 L;
    vec3 weight;  // f (N.L) over the density
    float pdf;  // 0 if only this way could have found L
};

// Glass mirrors a ray or refracts it (Walter et al. 2007). Thin glass has no inside, so it bends none.
Bounce scatter_in_glass(Surface s, vec3 V, vec2 u, float choice) {
    vec3 N = dot(s.N, V) > 0.0 ? s.N : s.Ng, H = glass_alpha(s) > 0.0 ? visible_facet(N, V, glass_alpha(s), u) : N;
    float eta = s.is_front || s.m.thin ? 1.0 / s.m.ior : s.m.ior;
    Bounce bounce = Bounce(reflect(-V, H), vec3(1.0), 0.0);
    bool mirrored = choice < dielectric_fresnel(max(dot(H, V), 1e-6), eta);
    if (!mirrored) {
        bounce.L = s.m.thin ? reflect(bounce.L, N) : refract(-V, H, eta);
        bounce.weight = tint(s) * (s.m.thin ? 1.0 : eta * eta);  // radiance is denser inside
    }
    float NoL = max(mirrored ? dot(N, bounce.L) : -dot(N, bounce.L), 1e-9);
    bounce.weight *= 2.0 * NoL * unmasked(NoL, glass_alpha(s));
    return bounce;
}

Bounce scatter(Surface s, float glossy, vec3 V, vec2 u, float choice) {
    if (RENDERER_GLASS > 0 && choice < s.transmission) return scatter_in_glass(s, V, u, choice / s.transmission);
    vec3 L = cosine_direction(s.N, u);
    if (RENDERER_GLOSS > 0 && 1.0 - choice < glossy * (1.0 - s.transmission)) L = reflect(-V, visible_facet(s.N, V, s.alpha, u));
    float pdf = max(scatter_pdf(s, glossy, L, V), 1e-20);
    return Bounce(L, reflected(s, L, V) / pdf, pdf);
}
