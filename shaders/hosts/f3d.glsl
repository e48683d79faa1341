// What F3D declares for a final shader. These are added only to a file whose entry is `vec4 pixel(vec2 uv)`.
uniform sampler2D source;
uniform ivec2 resolution;
uniform float time;
