/* host
name = "WebGL"
versions = ["", "100", "300 es"]
*/
// GLSL ES 3.00 has these (section 8.4), and desktop GLSL only from 4.20. The first number goes in the low bits.

uint renderer_join_halves(uvec2 halves) { return (halves.x & 0xffffu) | (halves.y << 16); }
uvec2 renderer_split_halves(uint both) { return uvec2(both & 0xffffu, both >> 16); }

uint packUnorm2x16(vec2 v) { return renderer_join_halves(uvec2(round(clamp(v, 0.0, 1.0) * 65535.0))); }
vec2 unpackUnorm2x16(uint both) { return vec2(renderer_split_halves(both)) / 65535.0; }

uint packSnorm2x16(vec2 v) { return renderer_join_halves(uvec2(ivec2(round(clamp(v, -1.0, 1.0) * 32767.0)))); }
vec2 unpackSnorm2x16(uint both) {
    ivec2 with_sign = ivec2(renderer_split_halves(both) << 16) >> 16;
    return max(vec2(with_sign) / 32767.0, -1.0);
}

// A half has 5 bits of exponent, biased by 15, and 10 of fraction. A float has 8, biased by 127, and 23.
uint renderer_half_from_float(float x) {
    uint sign_bit = (floatBitsToUint(x) >> 16) & 0x8000u;
    uint bits = floatBitsToUint(x) & 0x7fffffffu;
    if (bits > 0x7f800000u) return 0x7e00u;  // NaN
    if (bits < 0x38800000u) return sign_bit | uint(roundEven(abs(x) * 16777216.0));  // under 2^-14: steps of 2^-24
    uint rebiased = bits - (112u << 23);
    uint rounded = (rebiased + 0xfffu + ((rebiased >> 13) & 1u)) >> 13;  // a tie goes to the even one
    return sign_bit | min(rounded, 0x7c00u);  // which is infinity
}

float renderer_float_from_half(uint half_bits) {
    uint bits = half_bits & 0x7fffu;
    uint rebias = bits < 0x7c00u ? 112u : 224u;  // infinity and NaN keep the highest exponent
    float size = bits < 0x400u ? float(bits) / 16777216.0 : uintBitsToFloat((bits << 13) + (rebias << 23));
    return half_bits < 0x8000u ? size : -size;
}

uint packHalf2x16(vec2 v) {
    return renderer_join_halves(uvec2(renderer_half_from_float(v.x), renderer_half_from_float(v.y)));
}

vec2 unpackHalf2x16(uint both) {
    uvec2 halves = renderer_split_halves(both);
    return vec2(renderer_float_from_half(halves.x), renderer_float_from_half(halves.y));
}
