// The last step: run the fragment shader for each surface that one draw call has in this pixel.
#include "../half_float.glsl"
#include "ids.glsl"
#include "interpolate.glsl"

uniform usampler2D renderer_Surfaces;
uniform uint renderer_Call;
uniform int renderer_FirstTriangle;  // of the call, in its mesh
uniform bool renderer_ToBytes;  // a sample would then hold no more than 1

layout(location = 0) out vec4 renderer_out;

// Which corner of its 2 x 2 pixels this one is.
ivec2 renderer_corner() {
    return ivec2(gl_FragCoord.xy) & 1;
}

// The largest that any of the 2 x 2 pixels has, of whole numbers below 2^24.
int renderer_quad_max(int own) {
    vec2 to_neighbour = 1.0 - 2.0 * vec2(renderer_corner());
    float value = float(own);
    value += max(dFdxFine(value) * to_neighbour.x, 0.0);
    value += max(dFdyFine(value) * to_neighbour.y, 0.0);
    return int(value);
}

// Take the next of some surfaces. Return what there is to shade: its face, this pixel's corner and its sample.
int renderer_next_job(inout uvec4 surfaces, out uint samples) {
    int k = surfaces[0] != 0u ? 0 : (surfaces[1] != 0u ? 1 : (surfaces[2] != 0u ? 2 : 3));
    uint id = k == 0 ? surfaces[0] : (k == 1 ? surfaces[1] : (k == 2 ? surfaces[2] : surfaces[3]));
    surfaces *= uvec4(greaterThan(ivec4(0, 1, 2, 3), ivec4(k)));
    samples = renderer_samples_of(id);
    ivec2 corner = renderer_corner();
    return samples == 0u ? 0 : int(renderer_face_of(id)) << 4 | corner.y << 3 | corner.x << 2 | k;
}

// A surface that fills its pixel is shaded at the centre. Any other may not reach so far.
vec3 renderer_shade(int job, bool fills_pixel) {
    ivec2 corner = ivec2(job >> 2, job >> 3) & 1;
    vec2 place = gl_FragCoord.xy + vec2(corner - renderer_corner());
    if (!fills_pixel) place += renderer_sample_offset(job & 3);
    renderer_interpolate(renderer_FirstTriangle + (job >> 5), place);
    renderer_is_front = (job & 16) != 0;
    renderer_main();
    return renderer_ToBytes ? clamp(fragColor.rgb, 0.0, 1.0) : renderer_fit_target(fragColor.rgb);
}

void main() {
    uvec4 surfaces = texelFetch(renderer_Surfaces, ivec2(gl_FragCoord.xy), 0);
    uint covered = 0u;
    bool is_first_call = true;
    for (int k = 0; k < 4; k++) {
        uint call = renderer_call_of(surfaces[k]);
        covered += renderer_samples_of(surfaces[k]);
        if (call != 0u && call < renderer_Call) is_first_call = false;
        if (call != renderer_Call) surfaces[k] = 0u;
    }
    // The first call to reach a pixel hides as much of the background as all of them do. The others only add.
    float alpha = is_first_call && surfaces != uvec4(0u) ? float(covered) / 4.0 : 0.0;

    vec3 sum = vec3(0.0);
    for (;;) {
        // llvmpipe chooses one mipmap for 2 x 2 pixels, so a pixel with nothing to do copies a neighbour.
        uint samples;
        int own = renderer_next_job(surfaces, samples);
        int neighbours = renderer_quad_max(own);
        vec3 color = renderer_shade(samples > 0u ? own : neighbours, samples == 4u);
        if (samples > 0u) sum += color * float(samples) / 4.0;
        if (renderer_quad_max(int(surfaces != uvec4(0u))) == 0) break;  // tested last, or llvmpipe would run it once more
    }
    renderer_out = vec4(sum, alpha);
}
