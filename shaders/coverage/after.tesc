// Each corner's news goes to news.tese, by way of a patch that is never culled.
#undef main

out uvec4 renderer_corner_news[];

void main() {
    renderer_covered_main();
    renderer_corner_news[gl_InvocationID] = renderer_find_news();
    barrier();  // so that these levels come after any of the shader's own
    gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = 1.0;
}
