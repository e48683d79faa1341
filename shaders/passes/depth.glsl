// A fragment's depth: as a distance, and as the depth buffer holds it.

uniform vec3 renderer_DepthRange;  // near, far, and 1 under perspective
uniform vec4 renderer_DepthOffsets;  // glPolygonOffset's two numbers for front faces, then for back faces

// What glPolygonOffset adds to a depth z. A step is the least that a 24-bit buffer can tell.
float renderer_offset(float z, vec2 slopes_and_steps) {
    return dot(slopes_and_steps, vec2(max(abs(dFdx(z)), abs(dFdy(z))), exp2(-24.0)));
}

float renderer_own_offset(float z) {
    return renderer_offset(z, gl_FrontFacing ? renderer_DepthOffsets.xy : renderer_DepthOffsets.zw);
}

// Distance along the view axis. Under perspective that is clip w, which is far more exact than z.
float renderer_distance() {
    float z = gl_FragCoord.z - renderer_own_offset(gl_FragCoord.z);
    return renderer_DepthRange.z > 0.0 ? 1.0 / gl_FragCoord.w : mix(renderer_DepthRange.x, renderer_DepthRange.y, z);
}

#ifdef RENDERER_LOG_DEPTH
// Perspective spends most of a depth buffer close to the near plane. Where that plane has to be very near,
// the buffer gets the logarithm of distance, which is equally fine everywhere.
float renderer_logarithm(float distance) {
    return log2(distance / renderer_DepthRange.x) / log2(renderer_DepthRange.y / renderer_DepthRange.x);
}
#endif

// The value for the depth buffer, unless the shader writes one.
float renderer_window_depth() {
#ifdef RENDERER_LOG_DEPTH
    float z = renderer_logarithm(1.0 / gl_FragCoord.w);
    return z + renderer_own_offset(z);
#else
    return gl_FragCoord.z;
#endif
}

// A back face that lay on a front face has been pushed behind it by less than this, and is no layer of its own.
float renderer_back_slack() {
    float pushed = renderer_offset(renderer_window_depth(), renderer_DepthOffsets.zw - renderer_DepthOffsets.xy);
    return gl_FrontFacing ? 0.0 : 2.0 * pushed;
}

// The value for the depth buffer, given a shader's own gl_FragDepth.
float renderer_window_depth(float written) {
#ifdef RENDERER_LOG_DEPTH
    float near = renderer_DepthRange.x, far = renderer_DepthRange.y;
    return renderer_logarithm(near * far / (far * (1.0 - written) + near * written));
#else
    return written;
#endif
}
