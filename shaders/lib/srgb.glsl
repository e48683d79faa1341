// The sRGB transfer function (IEC 61966-2-1).

vec3 renderer_linear_from_srgb(vec3 c) {
    return mix(pow((max(c, 0.0) + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThanEqual(c, vec3(0.04045)));
}

vec3 renderer_srgb_from_linear(vec3 c) {
    return mix(1.055 * pow(max(c, 1e-6), vec3(1.0 / 2.4)) - 0.055, c * 12.92, lessThanEqual(c, vec3(0.0031308)));
}
