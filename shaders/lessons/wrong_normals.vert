#version 330 core
// A common mistake: the normal is transformed as if it were a direction along the surface.
#include "lib/vertex.glsl"

void main() {
    transform_vertex();
    v_Normal = normalize(mat3(u_ModelMatrix) * a_Normal);  // it should be u_NormalMatrix
}
