// Fibres that stand on the surface, and glow at its outline (Conty Estevez and Kulla 2017).
#include "lib/reflection.glsl"

// Any smoother, and the paper's fit returns far more light at the outline than arrives.
float fibre_roughness(Material m) {
    return max(m.sheen_roughness, 0.15);
}

// The paper's fit of the logarithm of Smith's lambda, for a cosine up to a half.
float sheen_log_lambda(float cosine, float alpha) {
    float smoothness = (1.0 - alpha) * (1.0 - alpha);
    vec3 abc = mix(vec3(21.5473, 3.82987, 0.19823), vec3(25.3245, 3.32435, 0.16801), smoothness);
    vec2 de = mix(vec2(-1.97760, -4.32054), vec2(-1.27393, -4.85967), smoothness);
    return abc.x / (1.0 + abc.y * lobe(cosine, abc.z)) + de.x * cosine + de.y;
}

float sheen_lambda(float cosine, float alpha) {
    float near_horizon = sheen_log_lambda(min(cosine, 1.0 - cosine), alpha);
    return exp(cosine < 0.5 ? near_horizon : 2.0 * sheen_log_lambda(0.5, alpha) - near_horizon);
}

// Its term, as a lighting file's: pi f N.L.
vec3 sheen_highlight(vec3 N, vec3 L, vec3 V, Material m) {
    float NoL = dot(N, L);
    float NoV = max(dot(N, V), 0.01);
    float NoH = dot(N, halfway(L, V));
    float alpha = pow(fibre_roughness(m), 2.0);
    float distribution = (2.0 + 1.0 / alpha) * lobe(1.0 - NoH * NoH, 0.5 / alpha) / (2.0 * PI);
    float masking = 1.0 / (1.0 + sheen_lambda(NoV, alpha) + sheen_lambda(NoL, alpha));
    return NoL > 0.0 ? m.sheen * PI * distribution * masking / (4.0 * NoV) : vec3(0.0);
}

// What white fibres return of an even light. Its logarithm is fitted, in the root of N.V and in the roughness.
float sheen_albedo(vec3 N, vec3 V, Material m) {
    const mat4 FIT = mat4(
        -0.009, 0.012, -0.101, 0.223,
        0.239, 0.135, -1.089, -1.675,
        -0.747, -3.416, 7.263, -1.630,
        0.660, 2.150, -6.584, 2.787);
    float x = sqrt(clamp(dot(N, V), 0.01, 1.0)), r = fibre_roughness(m);
    return min(exp(dot(vec4(1.0, x, x * x, x * x * x), FIT * vec4(1.0 / (r * r), 1.0 / r, 1.0, r))), 1.0);
}
