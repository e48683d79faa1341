#version 330 core
// Turns one tile of the data pass into a texture for post-processing to read.

uniform sampler2D u_NormalDepth;
uniform ivec2 u_Tile;
uniform vec2 u_Resolution;
uniform mat3 u_ViewFromWorld;
uniform mat4 u_ClipFromView;

out vec4 fragColor;

void main() {
    vec4 data = texelFetch(u_NormalDepth, ivec2(gl_FragCoord.xy) - u_Tile, 0);
    float depth = data.w, covered = float(depth != 0.0);
    vec2 clip_zw = (u_ClipFromView * vec4(0.0, 0.0, -depth, 1.0)).zw;
#if defined(RENDERER_DEPTH)
    fragColor = vec4(depth);
#elif defined(RENDERER_NORMALS)
    fragColor = vec4(data.xyz, covered);
#elif defined(RENDERER_SCENEDEPTH)
    fragColor = vec4(covered > 0.0 ? clip_zw.x / clip_zw.y * 0.5 + 0.5 : 1.0);
#elif defined(RENDERER_SCENENORMAL)
    fragColor = vec4(u_ViewFromWorld * data.xyz, covered);
#else  // positions
    vec2 ndc = gl_FragCoord.xy / u_Resolution * 2.0 - 1.0;
    fragColor = covered * vec4((inverse(u_ClipFromView) * vec4(ndc * clip_zw.y, clip_zw)).xyz, 1.0);
#endif
}
