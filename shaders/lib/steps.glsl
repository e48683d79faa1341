// How a surface changes in a step of one pixel along x, and along y: a column for each.

#if defined(RENDERER_DEFERRED)
// There the next pixel may show another surface, so passes/visibility/ works these out from the triangle.
mat2x3 renderer_position_steps, renderer_normal_steps;
mat2 renderer_uv_steps, renderer_uv1_steps;

mat2x3 position_steps(vec3 P) { return renderer_position_steps; }
mat2x3 normal_steps(vec3 n) { return renderer_normal_steps; }
mat2 uv_steps(vec2 uv, bool is_second_set) { return is_second_set ? renderer_uv1_steps : renderer_uv_steps; }
#elif defined(RENDERER_FRAGMENT)
mat2x3 position_steps(vec3 P) { return mat2x3(dFdx(P), dFdy(P)); }
mat2x3 normal_steps(vec3 n) { return mat2x3(dFdx(n), dFdy(n)); }
mat2 uv_steps(vec2 uv, bool is_second_set) { return mat2(dFdx(uv), dFdy(uv)); }
#else
mat2 uv_steps(vec2 uv, bool is_second_set) { return mat2(0.0); }  // a vertex has no size
#endif
