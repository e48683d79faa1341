// Depth peeling (Everitt 2001): the nearest translucent surface behind the layers so far, laid under them.
#include "term_views.glsl"

uniform sampler2D renderer_Peeled;  // premultiplied
uniform sampler2D renderer_PeeledDepth;

layout(location = 0) out vec4 renderer_out;
layout(location = 1) out float renderer_z;  // as a float, which compares exactly; the depth buffer rounds

void main() {
    vec4 color = renderer_shade();
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    bool peeled = gl_FragCoord.z <= texelFetch(renderer_PeeledDepth, pixel, 0).r;
    if (peeled || color.a >= RENDERER_SOLID || color.a <= 1.0 - RENDERER_SOLID) discard;
    vec4 front = texelFetch(renderer_Peeled, pixel, 0);
    renderer_out = front + (1.0 - front.a) * color.a * vec4(renderer_term(color.rgb), 1.0);
    renderer_z = gl_FragCoord.z;
}
