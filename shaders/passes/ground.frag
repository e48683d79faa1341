#version 330 core
// An endless floor under the scene that shows nothing but the shadows on it.
#include "lib/shadows.glsl"

#ifdef RENDERER_ENVIRONMENT
#include "lib/environment_map.glsl"
uniform sampler2D u_ContactShadow;  // the share of the sky that is hidden
uniform vec3 u_ContactSquare;  // its centre's x and z, and its side
#endif

uniform mat3 u_Starts, u_Rays;  // each takes (x, y, 1) on the screen into the world
uniform float u_Height;

in vec2 v_Ndc;
out vec4 fragColor;

vec3 direct(int i, vec3 P) {
    return arriving(u_Lights[i], P) * max(to_light(u_Lights[i], P).y, 0.0);
}

void main() {
    const vec3 UP = vec3(0.0, 1.0, 0.0);
    vec3 start = u_Starts * vec3(v_Ndc, 1.0);
    vec3 ray = u_Rays * vec3(v_Ndc, 1.0);
    if (ray.y >= 0.0 || (renderer_Eye.w > 0.0 && renderer_Eye.y < u_Height)) discard;
    vec3 P = start + ray * (u_Height - start.y) / ray.y;

    vec3 unshadowed = ambient_light(UP);
    vec3 lost = vec3(0.0);
#ifdef RENDERER_ENVIRONMENT
    unshadowed += environment_irradiance(UP);
    vec2 in_square = (P.xz - u_ContactSquare.xy) / u_ContactSquare.z + 0.5;
    lost = unshadowed * textureLod(u_ContactShadow, in_square, 0.0).r;
#endif
    for (int i = 0; i < LIGHT_COUNT; i++) unshadowed += direct(i, P);
    for (int k = 1; k <= SHADOW_COUNT; k++) {
        int i = light_casting(k);
        lost += direct(i, P) * (1.0 - light_on_ground(i, P, UP));
    }
    // Black, with the opacity that takes the same share of light from the background.
    fragColor = vec4(0.0, 0.0, 0.0, dot(lost, vec3(1.0)) / max(dot(unshadowed, vec3(1.0)), 1e-9));
}
