/* host
name = "Unity"
signs = ["SubShader {", "CGPROGRAM", "HLSLPROGRAM"]
suffixes = [".shader"]
refusal = "this is a Unity shader, in ShaderLab and HLSL, and only GLSL runs here"
*/
