/* host
name = "Godot"
signs = ["shader_type spatial", "shader_type canvas_item", "shader_type particles", "shader_type sky", "shader_type fog"]
suffixes = [".gdshader"]
refusal = "this is in Godot's shading language, which only Godot runs"
*/
