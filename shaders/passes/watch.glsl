// Comes before a stage that is being watched. renderer/glsl/instrument.py adds the calls, each with its own number.

uniform ivec2 renderer_Wanted;  // the call whose value is kept, and on which of its turns; -1 is the last

// Each is kept twice, since a vertex shader that lights both faces cannot tell which will be seen.
vec4 renderer_values[2] = vec4[](vec4(0.0), vec4(0.0));
// How often that call ran, how many numbers it has, which type (see below), and the first call to see a NaN.
vec4 renderer_runs[2] = vec4[](vec4(0.0, 0.0, 0.0, -1.0), vec4(0.0, 0.0, 0.0, -1.0));

void renderer_keep(inout vec4 kept, inout vec4 runs, int call, vec4 value, vec2 kind) {
    // By its bits, since compilers may assume that isnan() is never true.
    bool is_nan = any(greaterThan(floatBitsToUint(value) & 0x7fffffffu, uvec4(0x7f800000u)));
    runs.w = is_nan && runs.w < 0.0 ? float(call) : runs.w;
    bool is_wanted = call == renderer_Wanted.x;
    kept = is_wanted && (renderer_Wanted.y < 0 || runs.x == float(renderer_Wanted.y)) ? value : kept;
    runs.xyz = is_wanted ? vec3(runs.x + 1.0, kind) : runs.xyz;
}

void renderer_keep(int call, vec4 value, vec2 kind) {
    if (renderer_is_a_glance) return;
#ifndef RENDERER_FRAGMENT
    renderer_keep(renderer_values[1], renderer_runs[1], call, value, kind);
    if (renderer_is_for_back) return;
#endif
    renderer_keep(renderer_values[0], renderer_runs[0], call, value, kind);
}

// The types are numbered: 0 for floats, 1 for whole numbers and 2 for booleans.
void renderer_note(int call, float v) { renderer_keep(call, vec4(v, 0, 0, 0), vec2(1, 0)); }
void renderer_note(int call, vec2 v) { renderer_keep(call, vec4(v, 0, 0), vec2(2, 0)); }
void renderer_note(int call, vec3 v) { renderer_keep(call, vec4(v, 0), vec2(3, 0)); }
void renderer_note(int call, vec4 v) { renderer_keep(call, vec4(v), vec2(4, 0)); }
void renderer_note(int call, int v) { renderer_keep(call, vec4(v, 0, 0, 0), vec2(1, 1)); }
void renderer_note(int call, ivec2 v) { renderer_keep(call, vec4(v, 0, 0), vec2(2, 1)); }
void renderer_note(int call, ivec3 v) { renderer_keep(call, vec4(v, 0), vec2(3, 1)); }
void renderer_note(int call, ivec4 v) { renderer_keep(call, vec4(v), vec2(4, 1)); }
void renderer_note(int call, uint v) { renderer_keep(call, vec4(v, 0, 0, 0), vec2(1, 1)); }
void renderer_note(int call, uvec2 v) { renderer_keep(call, vec4(v, 0, 0), vec2(2, 1)); }
void renderer_note(int call, uvec3 v) { renderer_keep(call, vec4(v, 0), vec2(3, 1)); }
void renderer_note(int call, uvec4 v) { renderer_keep(call, vec4(v), vec2(4, 1)); }
void renderer_note(int call, bool v) { renderer_keep(call, vec4(v, 0, 0, 0), vec2(1, 2)); }
void renderer_note(int call, bvec2 v) { renderer_keep(call, vec4(v, 0, 0), vec2(2, 2)); }
void renderer_note(int call, bvec3 v) { renderer_keep(call, vec4(v, 0), vec2(3, 2)); }
void renderer_note(int call, bvec4 v) { renderer_keep(call, vec4(v), vec2(4, 2)); }
