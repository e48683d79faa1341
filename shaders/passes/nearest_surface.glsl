// Data passes see translucent surfaces, and see through the holes of a cut-out.
#include "after_fragment.glsl"

uniform float renderer_Opacity;  // the material's, before its maps
uniform float renderer_Id;

vec4 renderer_shade_surface() {
    vec4 color = renderer_shade();
#ifdef RENDERER_TRANSLUCENT
    if (color.a <= 0.5 * renderer_Opacity) discard;
#endif
    return color;
}
