// What every stock vertex shader does: place the vertex, and pass its attributes on in world space.
#include "extra_attributes.glsl"

layout(location = 0) in vec3 a_Position;
layout(location = 1) in vec3 a_Normal;
layout(location = 2) in vec2 a_TexCoord;
layout(location = 3) in vec4 a_Color;

uniform mat4 u_MvpMatrix;
uniform mat4 u_ModelMatrix;
uniform mat3 u_NormalMatrix;  // the inverse transpose, which keeps normals upright under an uneven scale

out vec3 v_Position;
out vec3 v_Normal;
out vec2 v_TexCoord;
out vec4 v_Color;

void transform_vertex() {
    gl_Position = u_MvpMatrix * vec4(a_Position, 1.0);
    v_Position = (u_ModelMatrix * vec4(a_Position, 1.0)).xyz;
    v_Normal = normalize(u_NormalMatrix * a_Normal);
    v_TexCoord = a_TexCoord;
    v_Color = a_Color;
    renderer_pass_on_extras(v_Position, v_Normal, u_NormalMatrix);
}
