// Glass: a ray is bent where it enters and where it leaves, and then sees a picture of the scene without the glass.
#include "dielectric.glsl"
#include "lights.glsl"

uniform sampler2D renderer_Behind, renderer_BehindDepth;
uniform sampler2D renderer_Exits;  // the inward normal and the depth of the glass's nearest back face
uniform mat4 renderer_BehindFromWorld;
uniform vec4 renderer_BehindPlanes;  // near, far, whether under perspective, and whether depth is logarithmic
uniform vec4 renderer_ViewAxis;  // gives a point's depth
uniform vec3 renderer_Background;

float depth_of(vec3 P) {
    return dot(renderer_ViewAxis, vec4(P, 1.0));
}

vec2 place_in_picture(vec3 P) {
    vec4 clip = renderer_BehindFromWorld * vec4(P, 1.0);
    return clip.xy / max(clip.w, 1e-30) * 0.5 + 0.5;
}

float depth_behind(vec2 place) {
    float z = textureLod(renderer_BehindDepth, clamp(place, 0.001, 0.999), 0.0).r;
    float near = renderer_BehindPlanes.x, far = renderer_BehindPlanes.y;
    if (renderer_BehindPlanes.w > 0.0) return near * pow(far / near, z);
    return renderer_BehindPlanes.z > 0.0 ? near * far / mix(far, near, z) : mix(near, far, z);
}

// Go along a ray to some depth, but not backwards.
vec3 at_depth(vec3 P, vec3 ray, float depth) {
    return P + ray * max(depth - depth_of(P), 0.0) / max(dot(renderer_ViewAxis.xyz, ray), 0.1);
}

// Bend a ray through a solid. Where it leaves is guessed from the back faces, and each guess gives a better one.
bool pass_through(inout vec3 P, inout vec3 ray, vec3 N, Material m) {
    vec4 exit = textureLod(renderer_Exits, place_in_picture(P), 0.0);
    float thickness = float(gl_FrontFacing) * (exit.w - depth_of(P));  // virgl gets `|| !gl_FrontFacing` wrong
    if (m.thin || thickness <= 0.0) return false;
    ray = refract(ray, N, 1.0 / m.ior);
    for (int guess = 0; guess < 3; guess++) {
        vec4 better = textureLod(renderer_Exits, place_in_picture(at_depth(P, ray, exit.w)), 0.0);
        if (better.w > depth_of(P)) exit = better;
    }
    P = at_depth(P, ray, exit.w);
    vec3 outwards = refract(ray, exit.xyz, m.ior);
    ray = outwards == vec3(0.0) ? reflect(ray, exit.xyz) : outwards;  // total internal reflection
    return true;
}

vec4 picture_behind(vec2 place, float blur) {
    vec2 size = vec2(textureSize(renderer_Behind, 0));
    float pixels = blur * size.y;
    float level = log2(max(pixels, 1.0));
    // Four taps on a turned square hide the mipmap's own squares.
    vec2 across = vec2(0.6, 0.3) * pixels / size;
    vec2 up = vec2(-0.3, 0.6) * pixels / size;
    vec4 sum = textureLod(renderer_Behind, place + across, level);
    sum += textureLod(renderer_Behind, place - across, level);
    sum += textureLod(renderer_Behind, place + up, level);
    sum += textureLod(renderer_Behind, place - up, level);
    return 0.25 * sum;
}

// What a ray sees once it has left the glass at `start`.
vec3 light_behind(vec3 start, vec3 ray, float roughness, bool is_bent) {
    // Rough glass would show the jump in depth at an outline as a sharp edge, so it takes everything to be midway.
    float midway = 0.5 * (depth_of(start) + renderer_BehindPlanes.y);
    float towards_midway = smoothstep(0.0, 0.2, roughness);
    vec2 place = place_in_picture(start);
    for (int guess = 0; guess < 3; guess++) {
        float depth = mix(depth_behind(place), midway, towards_midway);
        place = place_in_picture(at_depth(start, ray, depth));
    }

    vec4 behind = picture_behind(place, 0.2 * roughness * roughness);
    vec3 light = behind.rgb + (1.0 - behind.a) * renderer_Background;
#if defined(RENDERER_ENVIRONMENT) && defined(RENDERER_SKYBOX)
    if (is_bent && depth_behind(place) > 0.9999 * renderer_BehindPlanes.y) {
        light = environment_radiance(ray, environment_level(0.7 * roughness));
    }
#endif
    return light;
}

// The light that arrives through the surface, and the share that is reflected instead.
vec3 seen_through(vec3 P, vec3 N, vec3 V, Material m, out vec3 reflected) {
    float roughness = m.roughness * blurring(m);
    float NoV = max(dot(N, V), max(0.7 * roughness, 1e-3));  // a rough surface is never seen quite edge on
    reflected = glass_fresnel(NoV, 1.0 / m.ior, m);
    vec3 ray = -V;
    vec3 start = P;
    bool is_solid = pass_through(start, ray, N, m);
    // To the back face, or to whatever lies inside.
    vec3 next_surface = at_depth(P, -V, depth_behind(place_in_picture(P)));
    float inside = min(distance(P, start), distance(P, next_surface));
    vec3 passed = volume_transmittance(volume_absorption(m), is_solid ? inside : m.thickness);
    // The far face sends some light back too, to and fro.
    vec3 returned = reflected * passed * passed;
    vec3 leaving = is_solid ? (1.0 - reflected) / max(1.0 - reflected * returned, 1e-6) : vec3(1.0);
    float entering = 1.0 - brightest_channel(reflected);
    if (is_solid) reflected += entering * returned * leaving;
    return entering * passed * leaving * light_behind(start, ray, roughness, is_solid);
}

// Where light passes through, none is scattered, and Fresnel's equations say how much of the surroundings is seen.
// Returns what passes.
vec3 as_glass(vec3 P, vec3 N, Material m, inout vec3 ambient, inout Reflection direct, inout Reflection around) {
    vec3 V = to_eye(P);
    vec3 mirrored = ambient_light(reflect(-V, N));
#ifdef RENDERER_ENVIRONMENT
    mirrored += glossy_radiance(N, V, environment_level(m.roughness));
#endif
    vec3 reflected;
    vec3 seen = seen_through(P, N, V, m, reflected);
    float share = m.transmission;
    float clear = share * (1.0 - m.metallic);
    ambient *= 1.0 - clear;
    direct.diffuse *= 1.0 - share;
    around.diffuse *= 1.0 - share;
    around.specular = mix(around.specular, reflected * mirrored, clear);
    return clear * m.diffuse * seen;
}
