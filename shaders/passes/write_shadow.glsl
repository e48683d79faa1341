// A shadow map holds depth alone.
#include "after_fragment.glsl"

void main() {
    float alpha = renderer_shade().a;
#ifdef RENDERER_TRANSLUCENT
    // A surface blocks as many of each 3 x 3 texels as its opacity says, and the 3 x 3 filter averages them.
    ivec2 cell = ivec2(gl_FragCoord.xy) % 3;
    if (alpha * 9.0 < float(cell.x * 3 + (cell.x + cell.y) % 3) + 0.5) discard;
#endif
}
