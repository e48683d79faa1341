// Depth peeling (Everitt 2001): the nearest translucent surface behind the layers so far, laid under them.
#include "half_float.glsl"
#include "term_views.glsl"

uniform sampler2D renderer_Peeled;  // premultiplied
uniform sampler2D renderer_PeeledDepth;

layout(location = 0) out vec4 renderer_out;
// Its depth as a float, which compares exactly; the depth buffer rounds. Then the depth that the last layer must
// be short of, or else the two coincide.
layout(location = 1) out vec2 renderer_depths;

void main() {
    float slack = renderer_back_slack();
    vec4 color = renderer_shade();
    renderer_depths = renderer_z - vec2(0.0, slack);
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    bool is_behind = renderer_depths.y > texelFetch(renderer_PeeledDepth, pixel, 0).r;
    if (!is_behind || color.a >= RENDERER_SOLID || color.a <= 0.0) discard;
    vec4 front = texelFetch(renderer_Peeled, pixel, 0);
    renderer_out = front + (1.0 - front.a) * color.a * vec4(renderer_fit_half(renderer_term(color.rgb)), 1.0);
}
