// Follows the vertex shader when either stage is the user's. It runs that shader, then supplies each
// varying that the fragment shader reads and the vertex shader did not write.
//
// RENDERER_X_FROM names the shader's own output, if it writes one. RENDERER_X_TO and RENDERER_X_TYPE give
// the name and type that the fragment shader wants, if it needs one.

#include "widen.glsl"
#ifdef RENDERER_GOURAUD
#include "lib/material.glsl"
#include "lib/lighting.glsl"
#endif

in vec3 renderer_a_Normal;
in vec2 renderer_a_TexCoord;
in vec4 renderer_a_Color;
uniform mat4 renderer_WorldFromClip;
uniform mat3 renderer_NormalMatrix;
uniform float renderer_PointSize;

out vec3 renderer_v_Normal;
out vec2 renderer_v_TexCoord;

#ifdef RENDERER_POSITION_TO
RENDERER_POSITION_QUALIFIER out RENDERER_POSITION_TYPE RENDERER_POSITION_TO;
#endif
#ifdef RENDERER_NORMAL_TO
RENDERER_NORMAL_QUALIFIER out RENDERER_NORMAL_TYPE RENDERER_NORMAL_TO;
#endif
#ifdef RENDERER_TEXCOORD_TO
RENDERER_TEXCOORD_QUALIFIER out RENDERER_TEXCOORD_TYPE RENDERER_TEXCOORD_TO;
#endif
#ifdef RENDERER_COLOR_TO
RENDERER_COLOR_QUALIFIER out RENDERER_COLOR_TYPE RENDERER_COLOR_TO;
#endif

#ifdef RENDERER_GOURAUD
out Lit v_Front;
out Lit v_Back;
#endif

void main() {
#ifdef RENDERER_POINT_SIZE
    gl_PointSize = renderer_PointSize;  // in case the shader sets its own only sometimes
#endif
    renderer_main();

#ifdef RENDERER_POSITION_FROM
    vec4 position = vec4(renderer_vec4(RENDERER_POSITION_FROM).xyz, 1.0);
#else
    vec4 position = renderer_WorldFromClip * gl_Position;
    position /= position.w;
#endif
#ifdef RENDERER_NORMAL_FROM
    renderer_v_Normal = normalize(renderer_vec4(RENDERER_NORMAL_FROM).xyz);
#else
    renderer_v_Normal = normalize(renderer_NormalMatrix * renderer_a_Normal);
#endif
#ifdef RENDERER_TEXCOORD_FROM
    renderer_v_TexCoord = renderer_vec4(RENDERER_TEXCOORD_FROM).xy;
#else
    renderer_v_TexCoord = renderer_a_TexCoord;
#endif
#ifdef RENDERER_COLOR_FROM
    vec4 color = renderer_vec4(RENDERER_COLOR_FROM);
#else
    vec4 color = renderer_a_Color;
#endif

#ifdef RENDERER_POSITION_TO
    RENDERER_POSITION_TO = RENDERER_POSITION_TYPE(position);
#endif
#ifdef RENDERER_NORMAL_TO
    RENDERER_NORMAL_TO = RENDERER_NORMAL_TYPE(vec4(renderer_v_Normal, 0.0));
#endif
#ifdef RENDERER_TEXCOORD_TO
    RENDERER_TEXCOORD_TO = RENDERER_TEXCOORD_TYPE(vec4(renderer_v_TexCoord, 0.0, 1.0));
#endif
#ifdef RENDERER_COLOR_TO
    RENDERER_COLOR_TO = RENDERER_COLOR_TYPE(color);
#endif

#ifdef RENDERER_GOURAUD
    Material m = material_at(renderer_v_TexCoord, color);
    v_Front = light_surface(position.xyz, renderer_v_Normal, m);
    v_Back = light_back(position.xyz, renderer_v_Normal, m);
#endif
}
