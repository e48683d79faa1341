// A cut-out gets as many of a pixel's samples as its alpha says, on the side where that grows.

#ifdef RENDERER_TRANSLUCENT
#extension GL_ARB_sample_shading : enable
#include "lib/material.glsl"
#include "lib/varyings.glsl"

void cut_out() {
    float alpha = alpha_at(read_maps(v_TexCoord), v_Color);
    vec2 slope = vec2(dFdx(alpha), dFdy(alpha));
    float cutoff = u_Material.alpha_cutoff;
    float share = cutoff < 0.0 ? alpha : 0.5 + (alpha - cutoff + 1e-6) / max(length(slope), 1e-6);

    vec4 heights;
    for (int k = 0; k < 4; k++) heights[k] = dot(slope, renderer_sample_offset(k)) + 1e-7 * float(k);  // no ties
    int mask = 0;
    for (int k = 0; k < 4; k++) {
        float higher = dot(vec4(greaterThan(heights, vec4(heights[k]))), vec4(1.0));
        mask |= int(higher + 0.5 < 4.0 * share) << k;
    }
    gl_SampleMask[0] = mask;
}
#else
void cut_out() {}
#endif
