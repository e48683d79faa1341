#version 330 core
// The environment, as each pixel's ray sees it.
#include "lib/environment_map.glsl"

uniform sampler2D u_Panorama;
uniform mat3 u_WorldFromNdc;
uniform float u_Level;

in vec2 v_Ndc;
out vec4 fragColor;

void main() {
    vec3 ray = u_WorldFromNdc * vec3(v_Ndc, 1.0);
#ifdef RENDERER_BLURRED
    vec3 radiance = environment_radiance(ray, u_Level);
#else
    vec3 radiance = textureLod(u_Panorama, panorama_uv(ray), u_Level).rgb * renderer_EnvironmentIntensity;
#endif
    fragColor = vec4(min(radiance, 16000.0), 1.0);  // four samples must fit a half float
}
