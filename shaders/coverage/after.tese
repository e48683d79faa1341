// Each vertex of a patch is drawn as a point that carries its news.
#undef main

layout(point_mode) in;
flat out uvec4 renderer_news;

void main() {
    renderer_covered_main();
    renderer_news = renderer_find_news();
    gl_Position = renderer_place_of(renderer_news);
}
