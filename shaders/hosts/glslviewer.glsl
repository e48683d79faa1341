/* host
# Libraries such as lygia read its varyings wherever MODEL_VERTEX_NORMAL and its like are defined.
name = "glslViewer"
for_any_shader = true
macros = ["GLSLVIEWER", "MODEL_VERTEX_TEXCOORD"]
mesh_macros = ["MODEL_VERTEX_NORMAL", "MODEL_VERTEX_COLOR", "MODEL_VERTEX_TANGENT"]
*/
out vec4 v_position;
out vec3 v_normal;
out vec2 v_texcoord;
out vec4 v_color;
out vec4 v_tangent;
out mat3 v_tangentToWorld;
// SCENE_CUBEMAP and SCENE_SH_ARRAY name these.
uniform samplerCube u_cubeMap;
uniform vec3 u_SH[9];
