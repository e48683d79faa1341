// GGX with a different roughness along and across the brushing (Burley 2012; its masking is Heitz's, 2014).
#include "lib/bending.glsl"
#include "lib/features.glsl"
#include "lib/reflection.glsl"

bool is_anisotropic(Material m) {
    return HAS_ANISOTROPY && m.anisotropy > 0.0 && m.tangent.w != 0.0;
}

// The tangent along which highlights are stretched, the bitangent, and N.
mat3 anisotropy_frame(vec3 N, Material m) {
    mat3 frame = frame_from_tangent(N, m.tangent.xyz, m.tangent.w);
    float turn = radians(m.anisotropy_rotate);
    vec3 T = frame * vec3(cos(turn), sin(turn), 0.0);
    return mat3(T, cross(N, T), N);
}

// The microfacets' slopes along that tangent and bitangent.
vec2 anisotropic_alphas(Material m) {
    float alpha = pow(max(m.roughness, 0.05), 2.0);  // as ggx.glsl has it
    return vec2(mix(alpha, 1.0, m.anisotropy * m.anisotropy), alpha);
}

// The even roughness that loses about as much light between its microfacets.
float even_roughness(Material m) {
    return is_anisotropic(m) ? sqrt(dot(anisotropic_alphas(m), vec2(0.55, 0.45))) : m.roughness;
}

// h is in that frame.
float anisotropic_distribution(vec3 h, vec2 alphas) {
    vec3 stretched = vec3(h.xy / alphas, h.z);
    float d = dot(stretched, stretched);
    return 1.0 / (PI * alphas.x * alphas.y * d * d);
}

// The distribution times the visibility.
float anisotropic_facets(vec3 N, vec3 L, vec3 V, Material m) {
    mat3 frame = anisotropy_frame(N, m);
    vec2 alphas = anisotropic_alphas(m);
    vec3 l = L * frame, v = V * frame;
    v.z = max(v.z, 1e-4);
    float masking = l.z * length(vec3(alphas * v.xy, v.z)) + v.z * length(vec3(alphas * l.xy, l.z));
    return anisotropic_distribution(halfway(l, v), alphas) * 0.5 / masking;
}
