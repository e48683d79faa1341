// Half floats end at 65504, and a highlight on polished metal goes further. Drivers differ in what they then store:
// the largest number, infinity, or NaN, which shows as a spot of the wrong colour.
const float RENDERER_BRIGHTEST = 60000.0;  // leaves room for rounding when layers are blended

uniform bool renderer_ToFloat;  // the framebuffer has 32 bits a channel

// Unlike clamp(), this leaves a NaN as it is on every driver.
vec3 renderer_fit_half(vec3 color) {
    return mix(color, sign(color) * RENDERER_BRIGHTEST, greaterThan(abs(color), vec3(RENDERER_BRIGHTEST)));
}

vec3 renderer_fit_target(vec3 color) {
    return renderer_ToFloat ? color : renderer_fit_half(color);
}
