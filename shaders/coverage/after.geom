// Each run of the shader draws one point, which carries its news.
#undef main
#undef EmitVertex

flat out uvec4 renderer_news;

void main() {
    renderer_covered_main();
    renderer_news = renderer_find_news();
    gl_Position = renderer_place_of(renderer_news);
    EmitVertex();
}
