// Attributes that few meshes have: a second set of texture coordinates, tangents from the file, and radiosity.
// A vertex shader passes them on only in the draws that use them.
#include "extra_varyings.glsl"

#ifdef RENDERER_SECOND_UVS
in vec2 renderer_a_TexCoord1;
#endif
#ifdef RENDERER_GIVEN_TANGENTS
in vec4 renderer_a_GivenTangent;
#endif
#ifdef RENDERER_RADIOSITY
uniform sampler2D renderer_Gathered;  // two texels for each vertex, in rows of 4096
#endif

void renderer_pass_on_extras(vec3 position, vec3 N, mat3 normal_matrix) {
#ifdef RENDERER_CENTROID
    renderer_v_Centroid = vec4(position, step(-1e38, position.x));  // a 1 that the linker does not take out
#endif
#ifdef RENDERER_SMOOTH_NORMAL
    renderer_v_SmoothNormal = N;
#endif
#ifdef RENDERER_RADIOSITY
    ivec2 front = ivec2(2 * gl_VertexID & 4095, gl_VertexID >> 11);
    renderer_v_GatheredFront = texelFetch(renderer_Gathered, front, 0).rgb;
    renderer_v_GatheredBack = texelFetch(renderer_Gathered, front + ivec2(1, 0), 0).rgb;
#endif
#ifdef RENDERER_GATHERED_SLOPES
    front.y += textureSize(renderer_Gathered, 0).y / 2;
    renderer_v_SlopeFront = texelFetch(renderer_Gathered, front, 0).xyz;
    renderer_v_SlopeBack = texelFetch(renderer_Gathered, front + ivec2(1, 0), 0).xyz;
#endif
#ifdef RENDERER_SECOND_UVS
    renderer_v_TexCoord1 = renderer_a_TexCoord1;
#endif
#ifdef RENDERER_GIVEN_TANGENTS
    mat3 world_from_object = transpose(inverse(normal_matrix));  // up to a scale
    vec3 T = normalize(world_from_object * renderer_a_GivenTangent.xyz);
    renderer_v_GivenTangent = vec4(T, renderer_a_GivenTangent.w * sign(determinant(normal_matrix)));
#endif
}
