// Which calls of the lighting file count when one of its lines is watched. See passes/watch.glsl.

bool renderer_is_for_back = false;  // a vertex shader is lighting the back of its faces
bool renderer_is_a_glance = false;  // the directions are fixed ones, and not this pixel's
