#version 330 core
// Calls one function of a file, for unit tests. Each fragment makes one call, with arguments that it reads
// from a texture, and writes one number of the result. Numbers travel as their bits, so nothing is rounded.
// It follows the text of that file.

uniform usampler2D renderer_Arguments;  // every number of the first call, then of the second, and so on
uniform ivec2 renderer_Counts;  // numbers that one call reads, and that it gives
uniform int renderer_Calls;
uniform int renderer_Block;  // the side of the square of pixels that all write one number

out uint renderer_out;

int renderer_next, renderer_wanted;

uint renderer_read() {
    int width = textureSize(renderer_Arguments, 0).x, at = renderer_next++;
    return texelFetch(renderer_Arguments, ivec2(at % width, at / width), 0).r;
}

void renderer_load(out float x) { x = uintBitsToFloat(renderer_read()); }
void renderer_load(out int x) { x = int(renderer_read()); }
void renderer_load(out uint x) { x = renderer_read(); }
void renderer_load(out bool x) { x = renderer_read() != 0u; }

void renderer_store(uint x) { if (renderer_wanted-- == 0) renderer_out = x; }
void renderer_store(float x) { renderer_store(floatBitsToUint(x)); }
void renderer_store(int x) { renderer_store(uint(x)); }
void renderer_store(bool x) { renderer_store(uint(x)); }

void main() {
    ivec2 place = ivec2(gl_FragCoord.xy) / renderer_Block;
    int index = place.y * textureSize(renderer_Arguments, 0).x + place.x;
    // The last row's spare pixels repeat the last call, so the function meets no argument that it was not given.
    renderer_next = min(index / renderer_Counts.y, renderer_Calls - 1) * renderer_Counts.x;
    renderer_wanted = index % renderer_Counts.y;
#ifdef RENDERER_CALL
    RENDERER_CALL  // declares the arguments, loads each number, calls the function, and stores each number
#endif
}
