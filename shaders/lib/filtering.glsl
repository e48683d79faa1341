// Anisotropic texture filtering. Drivers differ widely in theirs, and Mesa's software ones blur, so it is
// done here and pictures agree everywhere.

// A point of a map, and how it moves in a step of one pixel along x and along y.
struct MapPoint {
    vec2 uv;
    mat2 steps;
};

#ifdef RENDERER_FRAGMENT
uniform vec2 renderer_Jitter;  // pixels from the pixel's centre to this sample

const float MAX_TAPS = 8.0;

#ifdef RENDERER_SHADES_HIDDEN
#extension GL_ARB_ES3_1_compatibility : enable
// With multisampling, llvmpipe shades a whole block of 4 x 4 pixels even where it is hidden or off the triangle.
// A pixel matters only if one of its 2 x 2 is drawn, since that may take a derivative.
bool matters() {
    float drawn = float(!gl_HelperInvocation);
    drawn += abs(dFdx(drawn));
    return drawn + abs(dFdy(drawn)) > 0.0;
}
#else
bool matters() { return true; }
#endif

// A read between two mipmaps costs twice as much in software, so the visibility buffer blends them only over
// the middle half of the way. The level still changes smoothly, and nothing pops.
float mipmap_for(float texels_across) {
    float level = log2(texels_across);
#ifdef RENDERER_VISIBILITY
    level = floor(level) + clamp(2.0 * (fract(level) - 0.5) + 0.5, 0.0, 1.0);
#endif
    return level;
}

// A pixel covers a long thin patch of a surface seen edge on. Take the mipmap that suits the patch's
// width, and average several trilinear reads along its length.
vec4 filtered(sampler2D map, MapPoint point) {
    vec2 texels = vec2(textureSize(map, 0));
    vec2 dx = point.steps[0], dy = point.steps[1];
    vec2 uv = point.uv - point.steps * renderer_Jitter;  // the filter already spans the pixel, and twice would blur
    if (!matters()) uv = dx = dy = vec2(0.0);  // the cheapest read
    float x = length(dx * texels), y = length(dy * texels);
    float long_side = max(max(x, y), 1.0);
    float short_side = max(max(min(x, y), long_side / MAX_TAPS), 1.0);
    float taps = ceil(long_side / short_side - 0.05);
    vec2 major_axis = x > y ? dx : dy;
    vec2 stride = major_axis * (1.0 - short_side / long_side) / max(taps - 1.0, 1.0);
    float level = mipmap_for(short_side);
    vec4 sum = vec4(0.0);
    for (float k = 1.0;; k++) {
        sum += textureLod(map, uv + stride * (k - 0.5 * (taps + 1.0)), level);
        if (!(k < taps)) break;  // tested last, or llvmpipe would pay for one more read
    }
    return sum / taps;
}
#else
// A vertex has no size to filter over.
vec4 filtered(sampler2D map, MapPoint point) {
    return textureLod(map, point.uv, 0.0);
}
#endif
