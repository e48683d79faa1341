// What stands in for OpenGL's own variables when a stock shader's two stages run in one.
#extension GL_ARB_derivative_control : require

bool renderer_is_front;  // gl_FrontFacing
vec4 renderer_clip;  // gl_Position
