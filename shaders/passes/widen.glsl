// Any float type as a vec4, filled out as OpenGL fills out an attribute.

vec4 renderer_vec4(float v) { return vec4(v, 0.0, 0.0, 1.0); }
vec4 renderer_vec4(vec2 v) { return vec4(v, 0.0, 1.0); }
vec4 renderer_vec4(vec3 v) { return vec4(v, 1.0); }
vec4 renderer_vec4(vec4 v) { return v; }
