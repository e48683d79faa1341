// The varyings of glslViewer's own vertex shader, which libraries such as lygia read wherever it defines
// MODEL_VERTEX_NORMAL and its like. Each line is added only to a shader that uses its name undeclared.
out vec4 v_position;
out vec3 v_normal;
out vec2 v_texcoord;
out vec4 v_color;
out vec4 v_tangent;
out mat3 v_tangentToWorld;
// SCENE_CUBEMAP and SCENE_SH_ARRAY name these.
uniform samplerCube u_cubeMap;
uniform vec3 u_SH[9];
