/* host
# A final shader, which runs as post-processing.
name = "F3D"
entry = "pixel"
*/
uniform sampler2D source;
uniform ivec2 resolution;
uniform float time;
in vec2 v_TexCoord;

void main() { gl_FragColor = pixel(v_TexCoord); }
