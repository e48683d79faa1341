#version 330 core
// Path tracing: one path through each pixel. The blend mode sums the outputs over the samples.
#include "path.glsl"
#include "ground.glsl"

uniform mat4 renderer_WorldFromView, renderer_ViewFromScreen;
uniform vec3 renderer_DepthRange;  // near, far, and 1 under perspective
uniform vec2 u_Resolution, u_Corner;  // of the picture, and of this framebuffer in it
uniform vec2 u_Lens;  // its radius, and the distance that is in focus
uniform float u_Spread;  // 0 for a single sample, which goes through the middle of the lens and of the pixel
uniform float u_GroundHeight;
uniform sampler2D u_Skybox;
uniform vec2 u_HalfView;  // the tangents of half the field of view
uniform bool u_ShowsSky, u_BouncedAlone;

layout(location = 0) out vec4 noisy;  // light, and the ground's shadow
layout(location = 1) out vec4 clean;  // light that needs no denoising, and coverage
layout(location = 2) out vec4 albedo;  // and the square of the noisy light's brightness
layout(location = 3) out vec4 shape;  // the normal's x and y in view space, the depth, and 1 for a surface
layout(location = 4) out float unfinished;  // 1 if the driver cut the path short

// From a point of the lens through a point of the pixel, in view space. A step of 1 is a depth of 1.
void eye_ray(vec2 pixel, out vec3 origin, out vec3 step) {
    vec2 within = mix(vec2(0.5), random_pair(), u_Spread);
    vec2 ndc = (pixel + within) / u_Resolution * 2.0 - 1.0;
    vec2 across = (renderer_ViewFromScreen * vec4(ndc, 0.0, 1.0)).xy;
    vec2 lens = u_Spread * u_Lens.x * in_disc(random_pair());
    bool perspective = renderer_DepthRange.z > 0.0;
    origin = vec3(lens + (perspective ? vec2(0.0) : across), 0.0);
    step = vec3((perspective ? across : vec2(0.0)) - lens / u_Lens.y, -1.0);
}

// Parallel rays would all see one point of the sky, so an orthographic camera gets the sky of its field of view.
vec3 skybox(vec2 pixel, vec3 direction) {
    vec2 ndc = (pixel + 0.5) / u_Resolution * 2.0 - 1.0;
    if (renderer_DepthRange.z == 0.0) direction = mat3(renderer_WorldFromView) * vec3(ndc * u_HalfView, -1.0);
    return renderer_EnvironmentIntensity * textureLod(u_Skybox, panorama_uv(direction), 0.0).rgb;
}

void main() {
    vec2 pixel = floor(gl_FragCoord.xy) + u_Corner;
    start_random(place_on_curve(uvec2(pixel)));
    vec3 origin, step;
    eye_ray(pixel, origin, step);
    vec3 eye = (renderer_WorldFromView * vec4(origin, 1.0)).xyz;
    vec3 V = -normalize(mat3(renderer_WorldFromView) * step);
    vec2 clipped = renderer_DepthRange.xy * length(step);

    noisy = clean = albedo = shape = vec4(0.0);
    Surface s;
    if (find_surface(eye - V * clipped.x, -V, clipped.y - clipped.x, true, s)) {
        Gathered light = follow_path(s, V);
        noisy.rgb = finite(u_BouncedAlone ? light.bounced : light.direct + light.bounced);
        clean = vec4(u_BouncedAlone ? vec3(0.0) : finite(emitted(s, V) + light.from_lights), 1.0);
        albedo.rgb = finite(light.albedo) + 0.04;  // even black has a sheen
        shape = vec4((s.N * mat3(renderer_WorldFromView)).xy, dot(eye - s.P, V) / length(step), 1.0);
    } else {
        if (RENDERER_SKY > 0 && u_ShowsSky && !u_BouncedAlone) clean = vec4(skybox(pixel, -V), 1.0);
        float far = (eye.y - u_GroundHeight) / V.y;
        if (RENDERER_GROUND > 0 && V.y > 0.0 && (far > 0.0 || renderer_DepthRange.z == 0.0)) {
            vec3 P = eye - V * far;
            float shadow = ground_shadow(vec3(P.x, u_GroundHeight, P.z));
            noisy = shadow * vec4(-clean.rgb, 1.0 - clean.a);  // it darkens the skybox, or else covers the background
            albedo.rgb = clean.rgb;
            shape = vec4((UP * mat3(renderer_WorldFromView)).xy, far / length(step), 1.0);
        }
    }
    albedo.a = pow(abs(brightness(noisy.rgb)) + noisy.a, 2.0);
    unfinished = float(was_cut_short());
}
