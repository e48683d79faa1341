#version 330 core
#include "lib/vertex.glsl"

uniform mat4 u_ViewMatrix;

out vec3 v_Look;  // what would make two neighbouring triangles look different

void main() {
    transform_vertex();
    vec2 lean = (mat3(u_ViewMatrix) * v_Normal).xy;
    float paint = dot(v_TexCoord, vec2(0.83, 1.37)) + dot(v_Color.rgb, vec3(1.13, 2.29, 0.71));  // any odd weights
    v_Look = vec3(0.4 * lean, paint);
}
