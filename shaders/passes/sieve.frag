#version 330 core
// One fragment for each triangle of a mesh: might the rasteriser give it a sample? Any doubt counts as yes.

uniform usampler2D u_Triangles;
uniform sampler2D u_Positions;
uniform vec2 u_Viewport;  // its size, in pixels
uniform vec4 u_Drawable;  // the lower left and upper right of the part that the framebuffer holds
uniform vec2 u_Samples[RENDERER_SAMPLES];  // within a pixel
uniform float u_Front;  // the sign of a front face's area, or 0 if both sides are drawn

flat in mat4 v_MvpMatrix;
out float passed;

const float SLACK = RENDERER_SLACK;  // pixels; more than the rasteriser moves a corner by rounding
const int REACH = 3;  // a triangle that spans more pixels than this is taken to cover one

// A corner in pixels, and its clip w.
vec3 corner(uint vertex) {
    uint row = uint(RENDERER_ROW);
    vec4 clip = v_MvpMatrix * vec4(texelFetch(u_Positions, ivec2(vertex % row, vertex / row), 0).xyz, 1.0);
    return vec3((clip.xy / clip.w * 0.5 + 0.5) * u_Viewport, clip.w);
}

float least(vec3 v) {
    return min(v.x, min(v.y, v.z));
}

void main() {
    uvec3 vertices = texelFetch(u_Triangles, ivec2(gl_FragCoord.xy), 0).xyz;
    vec3 a = corner(vertices.x), b = corner(vertices.y), c = corner(vertices.z);
    vec2 low = min(a, min(b, c)).xy - SLACK, high = max(a, max(b, c)).xy + SLACK;
    bool outside = any(lessThan(high, u_Drawable.xy)) || any(greaterThan(low, u_Drawable.zw));

    // Each edge's function (Pineda 1988) is 0 along it, and has the sign of the area on its inner side.
    vec3 x = vec3(a.x, b.x, c.x), y = vec3(a.y, b.y, c.y);
    vec3 per_x = y - y.yzx, per_y = x.yzx - x;
    float area = per_x.x * per_y.y - per_x.y * per_y.x;
    vec3 margin = SLACK * (abs(per_x) + abs(per_y));
    bool culled = area * u_Front < -dot(margin, vec3(1.0));
    if (area < 0.0) per_x = -per_x, per_y = -per_y;

    bool covers = false;
    for (int s = 0; s < RENDERER_SAMPLES; s++) {
        vec2 first = ceil(low - u_Samples[s]) + u_Samples[s];
        vec3 edges = per_x * (first.x - x) + per_y * (first.y - y) + margin;
        float best = -1.0;
        for (int k = 0; k < REACH * REACH; k++) {
            best = max(best, least(edges + per_x * float(k % REACH) + per_y * float(k / REACH)));
        }
        bool far_reaching = any(greaterThan(high - first, vec2(REACH)));
        covers = covers || (all(lessThanEqual(first, high)) && (best >= 0.0 || far_reaching));
    }
    bool crosses_eye = least(vec3(a.z, b.z, c.z)) <= 0.0;  // then the corners' pixels mean nothing
    passed = float(crosses_eye || (covers && !culled && !outside));
}
