// The scene's lights and the eye, in world space.
#include "features.glsl"

struct Light {
    vec4 position;  // w = 0 for a directional light, and then xyz is the unit vector towards it
    vec3 color;  // times its intensity
    float spread;  // the radius of a sun's disc, in radians
    vec3 attenuation;  // constant, linear, quadratic
    float cos_inner;
    vec3 axis;  // the way that a spot light shines
    float cos_outer;
    float inverse_range;  // 0 if it has no end
};

layout(std140) uniform LightBlock {
    vec4 renderer_Eye;  // w = 0 for an orthographic camera, as for a light
    vec4 renderer_Ambient, renderer_Sky, renderer_Ground;
    Light u_Lights[LIGHT_COUNT + 1];  // one spare, since an array cannot be empty
};

// How many of the lights before light i have their bit set. The compiler works these out, and a driver
// reads a uniform far faster at an index that it knows.
int count_before(int i, int bits) {
    int count = 0;
    for (int j = 0; j < LIGHT_COUNT; j++) count += j < i ? bits >> j & 1 : 0;
    return count;
}

// A light's number among those that cast shadows, from 1; 0 if it casts none.
int shadow_number(int i) {
    return SHADOW_COUNT == 0 ? 0 : (SHADOW_LIGHTS >> i & 1) * (count_before(i, SHADOW_LIGHTS) + 1);
}

vec3 to_eye(vec3 P) {
    return normalize(renderer_Eye.xyz - (MAY_BE_ORTHOGRAPHIC ? P * renderer_Eye.w : P));
}

vec3 to_light(Light light, vec3 P) {
    return HAS_POINT_LIGHTS ? normalize(light.position.xyz - P * light.position.w) : light.position.xyz;
}

// E: how much of a light reaches P.
vec3 arriving(Light light, vec3 P) {
    vec3 E = light.color;
    if (HAS_POINT_LIGHTS) {
        float d = distance(light.position.xyz, P);
        E /= dot(light.attenuation, vec3(1.0, d, d * d));
        if (HAS_RANGES) E *= max(1.0 - pow(d * light.inverse_range, 4.0), 0.0);  // as glTF suggests
    }
    if (HAS_SPOT_LIGHTS) E *= smoothstep(light.cos_outer, light.cos_inner, dot(light.axis, -to_light(light, P)));
    return E;
}

// A: the ambient light on a surface. Its share of sky is exactly (1 + N.y) / 2.
vec3 ambient_light(vec3 N) {
    if (!HAS_SKY_LIGHT) return renderer_Ambient.rgb;
    return renderer_Ambient.rgb + mix(renderer_Ground.rgb, renderer_Sky.rgb, 0.5 + 0.5 * N.y);
}
