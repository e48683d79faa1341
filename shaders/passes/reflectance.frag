#version 330 core
// Sums a lighting file over the hemisphere, for lib/reflectance.glsl. Each texel is one eye angle and one roughness.
// Above the table of the whole, there may be one of its second highlight alone.
#include "lib/reflectance.glsl"

out vec4 fragColor;

const vec3 N = vec3(0.0, 0.0, 1.0);
const int RINGS = 64, SPOKES = 8;  // over half the hemisphere; the other half is its mirror image

float grey(vec3 color) {
    return (color.r + color.g + color.b) / 3.0;
}

vec3 direction(float from_normal, int spoke) {
    float around = PI * (float(spoke) + 0.5) / float(SPOKES);
    return vec3(sin(from_normal) * vec2(cos(around), sin(around)), cos(from_normal));
}

// The sum of the specular term, and of that times its distance from the mirror direction. Rings of halfway vectors crowd
// around the normal, so that the narrowest highlight is not missed.
vec2 specular_sum(bool is_second, vec3 V, Material m) {
    vec2 sum = vec2(0.0);
    for (int k = 0; k < RINGS * SPOKES; k++) {
        float t = (float(k / SPOKES) + 0.5) / float(RINGS);
        float angle = 0.5 * PI * t * t * t;
        vec3 H = direction(angle, k % SPOKES);
        vec3 L = reflect(-V, H);
        float ring_width = 1.5 * PI * t * t / float(RINGS);
        float spoke_width = sin(angle) * 2.0 * PI / float(SPOKES);
        float solid_angle = 4.0 * dot(V, H) * ring_width * spoke_width;  // of L, from that of H
        float share = grey(part_of_reflection(is_second, N, L, V, m).specular) * solid_angle / PI;
        if (L.z > 0.0) sum += share * vec2(1.0, distance(L, reflect(-V, N)));
    }
    return sum;
}

float diffuse_sum(vec3 V, Material m) {
    float sum = 0.0;
    for (int k = 0; k < 16 * SPOKES; k++) {
        float NoL = (float(k / SPOKES) + 0.5) / 16.0;
        sum += grey(reflection(N, direction(acos(NoL), k % SPOKES), V, m).diffuse) * 2.0 / float(16 * SPOKES);
    }
    return sum;
}

vec2 glances(bool is_second, Material m) {
    return vec2(grey(glance(is_second, m, HEAD_ON).specular), grey(glance(is_second, m, GRAZING).specular));
}

void main() {
    vec2 texel = floor(gl_FragCoord.xy);
    float rows = REFLECTANCE_SIZE.y + 1.0;  // one more holds the glances
#ifdef RENDERER_SECOND_LOBE
    bool is_second = texel.y >= rows;
#else
    const bool is_second = false;
#endif
    texel.y -= is_second ? rows : 0.0;
    vec2 place = texel / (REFLECTANCE_SIZE - 1.0);
    float NoV = max(place.x * place.x, 0.002);
    float roughness = mix(LEAST_ROUGHNESS, 1.0, min(place.y, 1.0));
    vec3 V = vec3(sqrt(1.0 - NoV * NoV), 0.0, NoV);
    vec2 metal = specular_sum(is_second, V, with_roughness(white_metal(), roughness));
    Material plastic = with_roughness(grey_plastic(), roughness);
    fragColor = vec4(metal.x, specular_sum(is_second, V, plastic).x, diffuse_sum(V, plastic), metal.y);
    if (texel.y == REFLECTANCE_SIZE.y) {
        fragColor = vec4(glances(is_second, white_metal()), glances(is_second, grey_plastic()));
        if (texel.x > 0.0) fragColor.x = grey(head_on(grey_plastic()).diffuse);
    }
}
