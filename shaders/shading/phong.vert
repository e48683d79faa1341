#version 330 core
// Phong shading does no lighting here. It passes the normal on to phong.frag.
#include "lib/vertex.glsl"

void main() {
    transform_vertex();
}
