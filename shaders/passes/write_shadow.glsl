// A shadow map holds depth alone.
#include "after_fragment.glsl"

void main() {
    float alpha = renderer_shade().a;
#if defined(RENDERER_GLASS) && defined(RENDERER_STOCK)
    Material m = material_at(v_TexCoord, v_Color);
    alpha *= 1.0 - 0.6 * m.transmission * (1.0 - m.metallic);  // some is bent away
#endif
#if defined(RENDERER_TRANSLUCENT) || defined(RENDERER_GLASS)
    // A surface blocks as many of each 3 x 3 texels as its opacity says, and the 3 x 3 filter averages them.
    ivec2 cell = ivec2(gl_FragCoord.xy) % 3;
    int rank = cell.x * 3 + (cell.x + cell.y) % 3;  // from 0 to 8
    if (alpha * 9.0 < float(rank) + 0.5) discard;
#endif
}
