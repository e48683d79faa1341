#version 330 core
// Lets `renderer check` compile a file that has no main() of its own.
#include FILE

out vec4 renderer_out;

void main() {
    renderer_out = vec4(0.0);
}
