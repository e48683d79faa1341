#version 330 core
// Starts a layer of depth peeling as if nothing more will be found. The depth that it writes stops the
// search at the opaque surface, and shuts it out of the pixels that are finished.

uniform sampler2D u_Peeled, u_PeeledDepth, u_OpaqueDepth;

layout(location = 0) out vec4 peeled;
layout(location = 1) out vec2 z;

const float NOTHING_FOUND = 2.0;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    peeled = texelFetch(u_Peeled, pixel, 0);
    z = vec2(NOTHING_FOUND);
    bool finished = peeled.a > 0.999 || texelFetch(u_PeeledDepth, pixel, 0).r == NOTHING_FOUND;
    // Three steps of a 24-bit depth buffer, so that a decal lying on an opaque surface shows.
    gl_FragDepth = finished ? 0.0 : min(texelFetch(u_OpaqueDepth, pixel, 0).r + 1.8e-7, 1.0);
}
