/* host
name = "Unity"
signs = ["SubShader {", "CGPROGRAM", "HLSLPROGRAM"]
refusal = "this is a Unity shader, in ShaderLab and HLSL, and only GLSL runs here"
*/
