// What the stock vertex shaders pass on, interpolated across the triangle. World space.

in vec3 v_Position;
in vec3 v_Normal;  // shorter than 1 between the corners
in vec2 v_TexCoord;
in vec4 v_Color;
