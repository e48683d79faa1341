/* host
# The differences that GL_KHR_vulkan_glsl lists. A specialisation constant keeps its default.
name = "Vulkan"
signs = ["(set =", ", set =", "push_constant", "constant_id", "subpassInput", "gl_VertexIndex", "gl_InstanceIndex"]
ignored_layouts = ["set", "binding", "push_constant", "constant_id", "input_attachment_index", "std430"]

[names]
gl_VertexIndex = "gl_VertexID"
gl_InstanceIndex = "gl_InstanceID"
subpassInput = "sampler2D"
*/
vec4 subpassLoad(sampler2D attachment) {
    return texture(attachment, gl_FragCoord.xy / vec2(textureSize(attachment, 0)));
}
