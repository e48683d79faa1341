// Where a stage before the fragment shader draws its news, as a point.

// Different news goes to different pixels, as far as a hash can make it, and no news is out of sight.
vec4 renderer_place_of(uvec4 news) {
    uint hash = (((news.x * 0x9E3779B1u + news.y) * 0x85EBCA77u + news.z) * 0xC2B2AE3Du + news.w) * 0x27D4EB2Fu;
    vec2 pixel = vec2(hash >> 26u, (hash >> 20u) & 63u) + 0.5;  // of 64 x 64
    return news.w == 0u ? vec4(1e6, 0.0, 0.0, 1.0) : vec4(pixel / 32.0 - 1.0, 0.0, 1.0);
}
