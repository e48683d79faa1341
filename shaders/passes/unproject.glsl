// The point of the world that some clip coordinates stand for.

uniform mat4 renderer_WorldFromScreen;
uniform vec3 renderer_DepthRange;  // near, far, and 1 under perspective

vec3 renderer_unproject(vec4 clip) {
    if (renderer_DepthRange.z > 0.0) clip.z = 1.0;  // w is the depth, and has far more digits of it
    vec4 world = renderer_WorldFromScreen * clip;
    return world.xyz / world.w;
}
