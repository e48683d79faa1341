// Only a fragment with news is written, so a query can tell that there is none to read back.
#undef main
#undef discard

out uvec4 renderer_pixel;

void main() {
    renderer_covered_main();
    renderer_pixel = renderer_find_news();
    if (renderer_pixel.w == 0u) discard;
}
