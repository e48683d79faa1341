// Follows a vertex shader that is being watched.

#ifdef RENDERER_FLAT_WATCH
flat out vec4 renderer_v_Values[2];
#else
out vec4 renderer_v_Values[2];
#endif
flat out vec4 renderer_v_Runs[2];

void main() {
    renderer_watched_main();
    for (int side = 0; side < 2; side++) {
        // A triangle at whose corner the line never ran has no value to interpolate.
        vec4 renderer_nan = vec4(uintBitsToFloat(0x7fc00000u));
        renderer_v_Values[side] = renderer_runs[side].x > 0.0 ? renderer_values[side] : renderer_nan;
        renderer_v_Runs[side] = renderer_runs[side];
    }
}
