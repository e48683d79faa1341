// Depth peeling (Everitt 2001): the nearest translucent surface behind the layer before.
#include "term_views.glsl"

uniform sampler2D renderer_OpaqueDepth;
uniform sampler2D renderer_PeeledDepth;
uniform sampler2D renderer_Peeled;  // the layers so far, blended

layout(location = 0) out vec4 renderer_out;  // premultiplied
layout(location = 1) out float renderer_z;  // as a float, which compares exactly; the depth buffer rounds

void main() {
    vec4 color = renderer_shade();
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float before = texelFetch(renderer_PeeledDepth, pixel, 0).r;  // 0 where the layers have run out
    bool peeled = before == 0.0 || gl_FragCoord.z <= before;
    // Two steps of a 24-bit depth buffer, so that a decal lying on an opaque surface shows.
    bool behind = gl_FragCoord.z > texelFetch(renderer_OpaqueDepth, pixel, 0).r + 1.2e-7;
    bool covered = texelFetch(renderer_Peeled, pixel, 0).a > RENDERER_SOLID;
    if (peeled || behind || covered || color.a >= RENDERER_SOLID || color.a <= 1.0 - RENDERER_SOLID) discard;
    renderer_out = vec4(renderer_term(color.rgb) * color.a, color.a);
    renderer_z = gl_FragCoord.z;
}
