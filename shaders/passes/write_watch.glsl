// What watch.glsl kept: in the fragment shader if the call ran there, and else in the vertex shader.
#include "nearest_surface.glsl"

#if defined(RENDERER_WATCHES_VERTICES) && defined(RENDERER_FLAT_WATCH)
flat in vec4 renderer_v_Values[2];
#elif defined(RENDERER_WATCHES_VERTICES)
in vec4 renderer_v_Values[2];
#endif
#ifdef RENDERER_WATCHES_VERTICES
flat in vec4 renderer_v_Runs[2];
#endif

layout(location = 0) out vec4 renderer_out_value;
layout(location = 1) out vec4 renderer_out_runs;

void main() {
#ifdef RENDERER_WATCHES_FRAGMENTS
    // This adds zero, and ties the notes to the pixel. Or else Mesa 26 tries to move them into the vertex
    // shader, in a time that doubles with each note.
    renderer_runs[0] += min(gl_FragCoord.x, 0.0);
#endif
    renderer_shade_surface();
    renderer_out_value = vec4(0.0);
    renderer_out_runs = vec4(0.0, 0.0, 0.0, -1.0);
#ifdef RENDERER_WATCHES_FRAGMENTS
    renderer_out_value = renderer_values[0];
    renderer_out_runs = renderer_runs[0];
#endif
#ifdef RENDERER_WATCHES_VERTICES
    vec4 runs = gl_FrontFacing ? renderer_v_Runs[0] : renderer_v_Runs[1];
    if (renderer_out_runs.x == 0.0) {
        renderer_out_value = gl_FrontFacing ? renderer_v_Values[0] : renderer_v_Values[1];
        renderer_out_runs.xyz = runs.xyz;
    }
    if (runs.w >= 0.0) renderer_out_runs.w = runs.w;  // it ran first
#endif
}
