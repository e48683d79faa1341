// Follows every fragment shader, stock or the user's. That shader's main() has been renamed and its output
// made a variable, RENDERER_COLOR, so that each pass can run it and then write what the pass needs.
#include "lib/seen.glsl"
#include "lib/srgb.glsl"
#include "depth.glsl"
#include "widen.glsl"

uniform vec2 renderer_Tile;  // where this framebuffer starts in the picture, in pixels
uniform vec2 renderer_Resolution;
uniform mat4 renderer_ViewFromScreen;  // takes clip coordinates, with a z of 1 under perspective
uniform mat4 renderer_WorldFromView;

#ifdef RENDERER_VARYINGS
in vec3 renderer_v_Normal;
in vec2 renderer_v_TexCoord;
#endif

float renderer_depth;  // the distance along the view axis
float renderer_z;  // what the depth buffer gets

// The point behind this pixel's centre at some distance along the view axis, in view space.
vec3 renderer_in_view(float depth, vec4 viewport) {
    vec2 ndc = (gl_FragCoord.xy - viewport.xy) / viewport.zw * 2.0 - 1.0;
    float near = renderer_DepthRange.x, far = renderer_DepthRange.y;
    vec4 perspective = vec4(ndc * depth, 1.0, depth);
    vec4 parallel = vec4(ndc, (2.0 * depth - near - far) / (far - near), 1.0);
    return vec3((renderer_ViewFromScreen * (renderer_DepthRange.z > 0.0 ? perspective : parallel)).xy, -depth);
}

vec3 renderer_in_view(float depth) {
    return renderer_in_view(depth, vec4(-renderer_Tile, renderer_Resolution));
}

#ifdef RENDERER_SECTION
uniform vec4 renderer_Section;  // a plane in view space
uniform vec4 renderer_Viewport;  // which for a shadow map is not the picture's

void renderer_cut() {
    vec3 in_view = renderer_in_view(renderer_distance(), renderer_Viewport);
    if (dot(renderer_Section, vec4(in_view, 1.0)) > 0.0) discard;
}
#endif

#ifdef RENDERER_BEYOND
uniform sampler2D renderer_Nearer;  // its last channel is the depth of a layer of glass, or 0 where there is none

// Leave out that layer, and all before it.
void renderer_peel() {
    float nearer = texelFetch(renderer_Nearer, ivec2(gl_FragCoord.xy), 0).w;
    if (nearer == 0.0 || renderer_depth <= nearer + 1e-5 * abs(nearer)) discard;
}
#endif

// What can be told about a fragment without knowing how its shader works.
void renderer_observe() {
    renderer_depth = renderer_distance();
    renderer_z = renderer_window_depth();
    vec3 in_view = renderer_in_view(renderer_depth);
    vec3 P = (renderer_WorldFromView * vec4(in_view, 1.0)).xyz;
    renderer_seen = renderer_Record(P, P, vec3(0.0), vec2(0.0), vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0));
#if defined(RENDERER_VARYINGS)
    renderer_seen.normal = normalize(gl_FrontFacing ? renderer_v_Normal : -renderer_v_Normal);
    renderer_seen.uv = renderer_v_TexCoord;
#elif defined(RENDERER_STOCK)
    renderer_seen.uv = v_TexCoord;
#else  // a geometry shader passes on only its own varyings
    vec3 along_x = normalize(dFdx(in_view));
    vec3 along_y = normalize(dFdy(in_view));
    renderer_seen.normal = mat3(renderer_WorldFromView) * normalize(cross(along_x, along_y));
#endif
}

// Runs the shader, and returns its colour in linear light with straight alpha.
vec4 renderer_shade() {
    renderer_observe();
#if defined(RENDERER_FRAGCOORD) && defined(RENDERER_UNSHIFTED)  // adding 0 would cost a short shader 6%
    renderer_FragCoord = gl_FragCoord;
#elif defined(RENDERER_FRAGCOORD)
    renderer_FragCoord = gl_FragCoord + vec4(renderer_Tile, 0.0, 0.0);
#endif
#ifdef RENDERER_UPPER_LEFT
    renderer_FragCoord.y = renderer_Resolution.y - renderer_FragCoord.y;
#endif
#ifdef RENDERER_INTEGER_CENTER
    renderer_FragCoord.xy -= 0.5;
#endif
#ifdef RENDERER_FRAGDEPTH
    gl_FragDepth = gl_FragCoord.z;
    renderer_main();
    if (gl_FragDepth != gl_FragCoord.z) renderer_z = renderer_window_depth(gl_FragDepth);
#else
    renderer_main();
#endif
#ifdef RENDERER_LOG_DEPTH
    gl_FragDepth = renderer_z;
#endif
    vec4 color = renderer_vec4(RENDERER_COLOR);
#ifndef RENDERER_LINEAR
    color.rgb = renderer_linear_from_srgb(color.rgb);  // undone when the picture is encoded
#endif
#ifndef RENDERER_TRANSLUCENT
    color.a = 1.0;
#endif
#ifdef RENDERER_BEYOND
    renderer_peel();
#endif
#ifdef RENDERER_SECTION
    renderer_cut();
#endif
    return color;
}
