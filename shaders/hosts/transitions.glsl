/* host
name = "gl-transitions"
entry = "transition"
comments = "defaults"

[inputs]
progress = "progress"
ratio = "aspect"
from = "picture"
to = "noise"
*/
uniform float progress;
uniform float ratio;
uniform sampler2D from;
uniform sampler2D to;
in vec2 v_TexCoord;

vec4 getFromColor(vec2 uv) { return texture(from, uv); }
vec4 getToColor(vec2 uv) { return texture(to, uv); }

void main() { gl_FragColor = transition(v_TexCoord); }
