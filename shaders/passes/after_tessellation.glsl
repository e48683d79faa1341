// Follows a tessellation evaluation shader that is paired with the stock fragment shader, and writes whichever
// of that one's inputs it has not. Only the shader itself can know the normal.
#include "unproject.glsl"

#ifdef RENDERER_LACKS_v_Position
out vec3 v_Position;
#endif
#ifdef RENDERER_LACKS_v_TexCoord
out vec2 v_TexCoord;
#endif
#ifdef RENDERER_LACKS_v_Color
out vec4 v_Color;
#endif

void main() {
    renderer_main();
#ifdef RENDERER_LACKS_v_Position
    v_Position = renderer_unproject(gl_Position);
#endif
#ifdef RENDERER_LACKS_v_TexCoord
    v_TexCoord = vec2(0.0);
#endif
#ifdef RENDERER_LACKS_v_Color
    v_Color = vec4(1.0);
#endif
}
