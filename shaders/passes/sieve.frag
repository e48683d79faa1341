#version 330 core
// One fragment for each triangle of a mesh: might the rasteriser give it a sample? Any doubt counts as yes.

uniform usampler2D u_Triangles;
uniform sampler2D u_Positions;
uniform vec4 u_Drawable;  // the lower left and upper right of the pixels that can be written
uniform vec2 u_Samples[RENDERER_SAMPLES];  // within a pixel
uniform float u_Front;  // the sign of a front face's area
uniform bool u_BothSides;

flat in mat4 v_ClipFromMesh;
flat in vec4 v_Viewport;

out float sides;  // in 255ths: 1 if its front may show, plus 2 if its back may

const float SLACK = RENDERER_SLACK;  // pixels; more than the rasteriser moves a corner by rounding
const float REACH = 8.0;  // pixels; a triangle that spans more is taken to cover one

// A corner as gl_FragCoord would give it, but with clip w.
vec4 corner(uint vertex) {
    uint row = uint(RENDERER_ROW);
    vec4 clip = v_ClipFromMesh * vec4(texelFetch(u_Positions, ivec2(vertex % row, vertex / row), 0).xyz, 1.0);
    vec3 at = clip.xyz / clip.w * 0.5 + 0.5;
    return vec4(at.xy * v_Viewport.zw + v_Viewport.xy, at.z, clip.w);
}

void main() {
    uvec3 vertices = texelFetch(u_Triangles, ivec2(gl_FragCoord.xy), 0).xyz;
    vec4 a = corner(vertices.x), b = corner(vertices.y), c = corner(vertices.z);
    vec4 low = min(a, min(b, c)), high = max(a, max(b, c));
    low.xy = max(low.xy - SLACK, u_Drawable.xy);
    high.xy = min(high.xy + SLACK, u_Drawable.zw);

    // Each edge's function (Pineda 1988) is 0 along it, and has the sign of the area on its inner side.
    vec3 x = vec3(a.x, b.x, c.x), y = vec3(a.y, b.y, c.y);
    vec3 per_x = y - y.yzx, per_y = x.yzx - x;
    float area = per_x.x * per_y.y - per_x.y * per_y.x;
    vec3 margin = SLACK * (abs(per_x) + abs(per_y));
    bool front = area * u_Front >= -dot(margin, vec3(1.0));
    bool back = area * u_Front <= dot(margin, vec3(1.0)) && u_BothSides;
    bool drawn = (front || back) && all(lessThanEqual(low.xy, high.xy));
    if (area < 0.0) per_x = -per_x, per_y = -per_y;

    bool covers = any(greaterThan(high.xy - low.xy, vec2(REACH)));
    for (int s = 0; s < RENDERER_SAMPLES; s++) {
        vec2 first = ceil(low.xy - u_Samples[s]) + u_Samples[s], at = first;
        while (drawn && !covers && all(lessThanEqual(at, high.xy))) {
            vec3 edges = per_x * (at.x - x) + per_y * (at.y - y) + margin;
            covers = all(greaterThanEqual(edges, vec3(0.0)));
            at = at.x + 1.0 <= high.x ? at + vec2(1.0, 0.0) : vec2(first.x, at.y + 1.0);
        }
    }
    sides = drawn && covers ? (float(front) + 2.0 * float(back)) / 255.0 : 0.0;
    if (low.w <= 0.0) sides = 3.0 / 255.0;  // a corner behind the eye has no place in the picture
}
