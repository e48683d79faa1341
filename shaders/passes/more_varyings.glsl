// Follows after_vertex.glsl when a fragment shader asks for tangents, for texture coordinates under
// another program's name, or for a space other than the world's.

in vec3 renderer_a_Position;
in vec4 renderer_a_Tangent;
in vec2 renderer_a_PlacedTexCoord;  // with the material's scale and offset
uniform mat4 renderer_ModelMatrix, renderer_ViewMatrix, renderer_ProjectionMatrix;

vec4 renderer_placed_uvs() { return vec4(renderer_a_PlacedTexCoord, 0.0, 1.0); }

vec4 renderer_tangents() {
    return vec4(normalize(mat3(renderer_ModelMatrix) * renderer_a_Tangent.xyz), 0.0);
}

vec4 renderer_bitangents() {
    float mirrored = sign(determinant(mat3(renderer_ModelMatrix)));
    return vec4(cross(renderer_normals.xyz, renderer_tangents().xyz) * renderer_a_Tangent.w * mirrored, 0.0);
}

mat3 renderer_tangent_frame() {
    return mat3(renderer_tangents().xyz, renderer_bitangents().xyz, renderer_normals.xyz);
}

// Each takes a point or a direction in the world.
vec4 renderer_in_view(vec4 v) { return renderer_ViewMatrix * v; }
vec4 renderer_in_clip(vec4 v) { return renderer_ProjectionMatrix * renderer_ViewMatrix * v; }
vec4 renderer_in_object(vec4 v) { return inverse(renderer_ModelMatrix) * v; }
