// Draws the news of one corner of a patch as a point. Another draw finds the rest.

layout(isolines, point_mode) in;
in uvec4 renderer_corner_news[];
flat out uvec4 renderer_news;

void main() {
    renderer_news = uvec4(0u);
    for (int corner = 0; corner < gl_PatchVerticesIn; corner++) {
        if (renderer_corner_news[corner].w != 0u) renderer_news = renderer_corner_news[corner];
    }
    gl_Position = renderer_place_of(renderer_news);
}
