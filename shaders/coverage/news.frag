// Writes the news that a point carries from an earlier stage.

precision highp int;

flat in uvec4 renderer_news;
out uvec4 renderer_pixel;

void main() { renderer_pixel = renderer_news; }
