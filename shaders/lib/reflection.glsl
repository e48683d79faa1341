// What a lighting file works with. It defines one function:
//
//     Reflection reflection(vec3 N, vec3 L, vec3 V, Material m)
//
// N is the normal, L points to the light and V to the eye: unit vectors in world space. The result is
// what a white light of strength 1 sends to the eye. It counts only where N.L > 0, unless the file says
// `#define WRAP_AROUND`.

#ifndef PI
#define PI 3.14159265358979
#endif

struct Material {  // colours are linear
    vec3 diffuse;
    vec3 specular;
    vec3 ambient;
    vec3 emissive;
    float shininess;
    float roughness;
    float metallic;
    float opacity;
};

struct Reflection {
    vec3 diffuse;
    vec3 specular;
};

// max(0, cosine)^n. GLSL leaves pow(0, 0) undefined, so the base stays just above 0.
float lobe(float cosine, float n) {
    return pow(max(cosine, 1e-30), n);
}

// The unit vector of L + V, or zero when they are opposite.
vec3 halfway(vec3 L, vec3 V) {
    vec3 sum = L + V;
    return sum * inversesqrt(max(dot(sum, sum), 1e-20));
}
