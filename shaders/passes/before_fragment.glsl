// Comes before a fragment shader from elsewhere, to stand in for what the renderer has renamed in it.

vec4 renderer_FragColor = vec4(0.0, 0.0, 0.0, 1.0);  // gl_FragColor, which core GLSL lacks
vec4 renderer_FragCoord;  // gl_FragCoord, counted across the whole picture when it is drawn in tiles
