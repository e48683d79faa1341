/* host
name = "Shadertoy"
entry = "mainImage"
for_any_shader = true
macros = ["HW_PERFORMANCE"]
ignores_alpha = true

[defines]
GL_ES = "1"
__VERSION__ = "300"
HW_PERFORMANCE = "1"
*/
uniform vec3 iResolution;
uniform float iTime;
uniform float iGlobalTime;
uniform float iTimeDelta;
uniform float iFrameRate;
uniform int iFrame;
uniform vec4 iMouse;
uniform vec4 iDate;
uniform float iSampleRate = 44100.0;
uniform float iChannelTime[4];
uniform vec3 iChannelResolution[4];
uniform sampler2D iChannel0;
uniform sampler2D iChannel1;
uniform sampler2D iChannel2;
uniform sampler2D iChannel3;
// VS Code's Shader Toy extension has ten.
uniform sampler2D iChannel4;
uniform sampler2D iChannel5;
uniform sampler2D iChannel6;
uniform sampler2D iChannel7;
uniform sampler2D iChannel8;
uniform sampler2D iChannel9;

// A failed assertion paints its pixel red, green, blue or yellow.
vec4 renderer_failure = vec4(0.0);
void st_assert(bool holds, int kind) {
    if (!holds) renderer_failure = vec4(kind != 1 && kind != 2, kind != 0 && kind != 2, kind == 2, 1.0);
}
void st_assert(bool holds) { st_assert(holds, 0); }

void main() {
    mainImage(gl_FragColor, gl_FragCoord.xy);
    if (renderer_failure.a > 0.0) gl_FragColor = renderer_failure;
}
