// A shortcut for write_layer.glsl, on drivers that can: every translucent fragment goes on one list, to be sorted later.
#extension GL_ARB_shader_image_load_store : require
#extension GL_ARB_shader_storage_buffer_object : require
#include "half_float.glsl"
#include "term_views.glsl"

layout(early_fragment_tests) in;  // so that those behind an opaque surface are not listed

struct renderer_Fragment {
    vec4 color;  // premultiplied
    vec2 depths;
    ivec2 pixel;
};

layout(std430) buffer renderer_List {
    int renderer_count;
    renderer_Fragment renderer_fragments[];
};

void main() {
    float slack = renderer_back_slack();
    vec4 color = renderer_shade();
    if (color.a < RENDERER_SOLID && color.a > 0.0) {
        int place = min(atomicAdd(renderer_count, 1), renderer_fragments.length() - 1);
        color = color.a * vec4(renderer_fit_half(renderer_term(color.rgb)), 1.0);
        renderer_fragments[place] = renderer_Fragment(color, renderer_z - vec2(0.0, slack), ivec2(gl_FragCoord.xy));
    }
    discard;
}
