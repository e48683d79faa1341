#version 330 core
// The greatest depth in each block of pixels. Whatever lies behind that is hidden in the whole block.

#if RENDERER_SAMPLES > 1
uniform sampler2DMS u_Depth;
#else
uniform sampler2D u_Depth;
#endif

out float farthest;

void main() {
    ivec2 corner = ivec2(gl_FragCoord.xy) * RENDERER_BLOCK;
    farthest = 0.0;
    // One sample of background settles it.
    for (int k = 0; k < RENDERER_BLOCK * RENDERER_BLOCK && farthest < 1.0; k++) {
        ivec2 pixel = corner + ivec2(k % RENDERER_BLOCK, k / RENDERER_BLOCK);
        for (int s = 0; s < RENDERER_SAMPLES; s++) farthest = max(farthest, texelFetch(u_Depth, pixel, s).r);
    }
}
