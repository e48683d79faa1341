// The ray caster: the nearest triangle along a ray, through a bounding volume hierarchy.

// Four texels for each triangle: its corners, each with its vertex number, and then its material's number.
// After those, four for each node: the low and high corners of two boxes, with the numbers of what they hold.
uniform isamplerBuffer u_Tree;
uniform int u_Triangles, u_Root;
uniform vec4 u_Section;  // a plane; what is in front of it is not there

const int NOTHING = -1;
const float FAR = 1e30;

struct Hit {
    int triangle;
    float t;  // how far along the ray
    vec2 weights;  // of the second and third corners
};

vec3 point_in(ivec4 texel) {
    return intBitsToFloat(texel.xyz);
}

bool is_cut_away(vec3 P) {
    return RENDERER_CUT > 0 && dot(u_Section, vec4(P, 1.0)) > 0.0;
}

// How far along the ray it enters a box, or FAR if it does not before `limit` (Kay and Kajiya 1986).
float enter_box(vec3 low, vec3 high, vec3 origin, vec3 slowness, float limit) {
    vec3 a = (low - origin) * slowness, b = (high - origin) * slowness;
    vec3 near = min(a, b), far = max(a, b);
    float enters = max(max(near.x, near.y), max(near.z, 0.0));
    float leaves = min(min(far.x, far.y), min(far.z, limit));
    return enters <= leaves * 1.000001 ? enters : FAR;  // rounding must not lose a flat box
}

// Keeps the nearer of `hit` and a triangle (Moller and Trumbore 1997).
void meet_triangle(int triangle, vec3 corner, vec3 edge1, vec3 edge2, vec3 origin, vec3 direction, inout Hit hit) {
    const float OVERLAP = 2e-6;  // so that no ray slips between two triangles
    vec3 normal = cross(edge1, edge2), to_corner = corner - origin, across = cross(to_corner, direction);
    float scale = 1.0 / dot(normal, direction);
    vec2 weights = vec2(dot(across, edge2), -dot(across, edge1)) * scale;
    float t = dot(normal, to_corner) * scale;
    if (scale > 0.0) t *= 1.000002;  // of two faces that coincide, the one that is turned to the ray wins
    bool inside = weights.x >= -OVERLAP && weights.y >= -OVERLAP && weights.x + weights.y <= 1.0 + OVERLAP;
    if (inside && t > 0.0 && t < hit.t && !is_cut_away(origin + t * direction)) hit = Hit(triangle, t, weights);
}

// The nearest hit before `limit`. A shadow ray asks only whether there is any.
Hit cast_ray(vec3 origin, vec3 direction, float limit, bool any_will_do) {
    Hit hit = Hit(NOTHING, limit, vec2(0.0));
    vec3 slowness = 1.0 / mix(direction, vec3(1e-20), equal(direction, vec3(0.0)));
    int put_off[RENDERER_TREE_DEPTH], count = 0, at = u_Root;
    while (true) {
        ivec4 a = texelFetch(u_Tree, 4 * at), b = texelFetch(u_Tree, 4 * at + 1);
        ivec4 c = texelFetch(u_Tree, 4 * at + 2), d = texelFetch(u_Tree, 4 * at + 3);
        float first = FAR, second = FAR;
        if (at < u_Triangles) {
            meet_triangle(at, point_in(a), point_in(b) - point_in(a), point_in(c) - point_in(a), origin, direction, hit);
        } else {
            first = enter_box(point_in(a), point_in(b), origin, slowness, hit.t);
            second = enter_box(point_in(c), point_in(d), origin, slowness, hit.t);
        }
        // Go into the nearer box, and put off the other. With neither, take up the last that was put off.
        if (max(first, second) < FAR) put_off[count++] = first < second ? c.w : a.w;
        at = first < second ? a.w : c.w;
        if (min(first, second) == FAR) {
            if (count == 0 || (any_will_do && hit.triangle != NOTHING)) break;
            at = put_off[--count];
        }
    }
    return hit;
}
