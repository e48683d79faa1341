#version 330 core
// The `normals` guide for a mesh with a vertex shader of its own: a stroke along each normal as that shader wrote it.
layout(triangles) in;
layout(line_strip, max_vertices = 6) out;

uniform mat4 u_ViewMatrix;
uniform mat4 u_ProjectionMatrix;
uniform float guide_Length;
uniform int guide_Stride;  // one triangle in so many gets strokes

in vec3 v_Normal[];
out vec3 guide_Color;

void main() {
    if (gl_PrimitiveIDIn % guide_Stride != 0) return;
    for (int corner = 0; corner < 3; corner++) {
        vec3 N = normalize(v_Normal[corner]);
        vec4 stroke = u_ProjectionMatrix * u_ViewMatrix * vec4(guide_Length * N, 0.0);
        for (int end = 0; end < 2; end++) {
            guide_Color = 0.55 + 0.45 * N;
            gl_Position = gl_in[corner].gl_Position + float(end) * stroke;
            EmitVertex();
        }
        EndPrimitive();
    }
}
