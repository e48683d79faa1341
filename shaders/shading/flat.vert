#version 330 core
// Flat shading: the lighting equation runs once for each face, at its centre and with its own normal.
// A `flat` output is not interpolated. The whole triangle takes the value of its last corner, and that
// corner carries the centre and the normal of the face.
#include "lib/vertex.glsl"
#include "lib/material.glsl"
#include "lib/lighting.glsl"

in vec3 a_FaceCenter;

flat out vec3 v_FaceCenter;
flat out vec3 v_FaceNormal;
flat out Lit v_Front;
flat out Lit v_Back;

void main() {
    transform_vertex();
    v_FaceCenter = (u_ModelMatrix * vec4(a_FaceCenter, 1.0)).xyz;
    v_FaceNormal = v_Normal;
    Material m = material_at(v_TexCoord, vec4(1.0));
    v_Front = light_surface(v_FaceCenter, v_FaceNormal, m);
    v_Back = light_back(v_FaceCenter, v_FaceNormal, m);
}
