// A clear varnish: a second GGX highlight, which takes its Fresnel share from all that is under it (Burley 2012).
#include "lib/bending.glsl"
#include "lib/features.glsl"
#include "lib/reflection.glsl"

// The varnish fills in the bumps under it, and may have its own.
vec3 clearcoat_normal(vec3 N, Material m) {
    if (m.smooth_normal == vec3(0.0)) return N;
    vec3 own = m.smooth_normal;
    if (CLEARCOAT_NORMAL_MAP_AT > 0) {
        mat3 frame = frame_from_tangent(own, m.tangent.xyz, m.tangent.w);
        own = bent_by_normal_map(frame, m.clearcoat_bump, m.clearcoat_normal_strength);
    }
    return dot(m.smooth_normal, N) < 0.0 ? -own : own;  // on a back face
}

float clearcoat_alpha(Material m) {
    return pow(max(m.clearcoat_roughness, 0.05), 2.0);  // a perfect mirror would hide a point light
}

// The share of the light towards V that is the varnish's. N is its own normal, here and below.
float clearcoat_share(vec3 N, vec3 V, Material m) {
    return m.clearcoat * mix(0.04, 1.0, lobe(1.0 - min(abs(dot(N, V)), 1.0), 5.0));
}

// Its term, as a lighting file's: pi f N.L.
float clearcoat_highlight(vec3 N, vec3 L, vec3 V, Material m) {
    float NoL = max(dot(N, L), 0.0);
    float NoV = max(dot(N, V), 1e-4);
    float NoH = min(dot(N, halfway(L, V)), 1.0);
    float a2 = pow(clearcoat_alpha(m), 2.0);
    float d = NoH * NoH * (a2 - 1.0) + 1.0;
    float visibility = 0.5 / (NoL * sqrt(mix(NoV * NoV, 1.0, a2)) + NoV * sqrt(mix(NoL * NoL, 1.0, a2)));
    return clearcoat_share(N, V, m) * a2 / (d * d) * visibility * NoL;
}

// What it returns of an even light. The fit is a cubic in the root of N.V and in the roughness.
float clearcoat_albedo(vec3 N, vec3 V, Material m) {
    const mat4 FIT = mat4(
        0.834, 1.263, -2.307, 1.162,
        0.325, -8.510, 19.880, -11.052,
        0.646, 10.295, -33.735, 21.104,
        -0.772, -3.985, 16.282, -11.148);
    float x = sqrt(clamp(dot(N, V), 0.01, 1.0)), r = max(m.clearcoat_roughness, 0.05);
    float kept = dot(vec4(1.0, x, x * x, x * x * x), FIT * vec4(1.0, r, r * r, r * r * r));
    return clearcoat_share(N, V, m) * min(kept, 1.0);
}
