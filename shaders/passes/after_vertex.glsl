// Follows the vertex shader when either stage is the user's. It runs that shader, then works out each varying
// that a fragment shader may read though the vertex shader did not write it.
//
// RENDERER_X_FROM names the shader's own output, if it writes one.

#include "lib/extra_attributes.glsl"
#include "unproject.glsl"
#include "widen.glsl"

in vec3 renderer_a_Normal;
in vec2 renderer_a_TexCoord;
in vec4 renderer_a_Color;
uniform mat3 renderer_NormalMatrix;
uniform float renderer_PointSize;

out vec3 renderer_v_Normal;
out vec2 renderer_v_TexCoord;

// In world space, and filled out to four numbers as OpenGL fills out an attribute.
vec4 renderer_positions, renderer_normals, renderer_uvs, renderer_colors;

void renderer_pass_on();  // gives those to the fragment shader's own names; see renderer/glsl/varyings.py

void main() {
#ifdef RENDERER_POINT_SIZE
    gl_PointSize = renderer_PointSize;  // in case the shader sets its own only sometimes
#endif
    renderer_main();

#ifdef RENDERER_POSITIONS_FROM
    renderer_positions = vec4(renderer_vec4(RENDERER_POSITIONS_FROM).xyz, 1.0);
#else
    renderer_positions = vec4(renderer_unproject(gl_Position), 1.0);
#endif
#ifdef RENDERER_NORMALS_FROM
    renderer_v_Normal = normalize(renderer_vec4(RENDERER_NORMALS_FROM).xyz);
#else
    renderer_v_Normal = normalize(renderer_NormalMatrix * renderer_a_Normal);
#endif
#ifdef RENDERER_UVS_FROM
    renderer_v_TexCoord = renderer_vec4(RENDERER_UVS_FROM).xy;
#else
    renderer_v_TexCoord = renderer_a_TexCoord;
#endif
#ifdef RENDERER_COLORS_FROM
    renderer_colors = renderer_vec4(RENDERER_COLORS_FROM);
#else
    renderer_colors = renderer_a_Color;
#endif
    renderer_normals = vec4(renderer_v_Normal, 0.0);
    renderer_uvs = vec4(renderer_v_TexCoord, 0.0, 1.0);
    renderer_pass_on_extras(renderer_positions.xyz, renderer_v_Normal, renderer_NormalMatrix);
    renderer_pass_on();
}
