// The ray caster: the nearest triangle along a ray, through a bounding volume hierarchy.
// renderer/geometry/wide_bvh.py builds the tree, in which a node has up to four children that are neighbours.

// Each entry has four texels, and the walk reads three.
//     a triangle: its corners, each with its vertex number; then its material's number
//     a node: the corner of a grid, with ~(its first child), which is negative;
//             its children's low sides, a byte each, with the size of a cell;
//             their high sides, with the number of children
uniform isamplerBuffer u_Tree;
uniform int u_Root;
uniform vec4 u_Section;  // a plane; what is in front of it is not there

const int NOTHING = -1;
const float FAR = 1e30;

struct Hit {
    int triangle;  // its entry in the tree
    float t;  // how far along the ray
    vec2 weights;  // barycentric, of the second and third corners
};

vec3 point_in(ivec4 texel) {
    return intBitsToFloat(texel.xyz);
}

bool is_cut_away(vec3 P) {
    return RENDERER_CUT > 0 && dot(u_Section, vec4(P, 1.0)) > 0.0;
}

// Keeps the nearer of `hit` and a triangle (Moller and Trumbore 1997).
void intersect_triangle(int triangle, mat3 corners, vec3 origin, vec3 direction, inout Hit hit) {
    const float OVERLAP = 2e-6;  // so that no ray slips between two triangles
    vec3 edge1 = corners[1] - corners[0];
    vec3 edge2 = corners[2] - corners[0];
    vec3 normal = cross(edge1, edge2);
    vec3 to_corner = corners[0] - origin;
    vec3 across = cross(to_corner, direction);
    float scale = 1.0 / dot(normal, direction);
    vec2 weights = vec2(dot(across, edge2), -dot(across, edge1)) * scale;
    float t = dot(normal, to_corner) * scale;
    if (scale > 0.0) t *= 1.000002;  // of two faces that coincide, the one that is turned to the ray wins
    bool inside = weights.x >= -OVERLAP && weights.y >= -OVERLAP && weights.x + weights.y <= 1.0 + OVERLAP;
    bool is_nearest = inside && t > 0.0 && t < hit.t;
    if (is_nearest && !is_cut_away(origin + t * direction)) hit = Hit(triangle, t, weights);
}

const int MISSED = 0x7fffffff;

vec4 unpack_bytes(int word) {
    return vec4(ivec4(word, word >> 8, word >> 16, word >> 24) & 255);
}

// Tests a node's four boxes at once (Kay and Kajiya 1986). Each gives MISSED, or else the bits of the distance at
// which the ray enters it, with the child's number as the lowest two. Those sort as the distances do.
ivec4 intersect_boxes(ivec4 grid, ivec4 lows, ivec4 highs, vec3 origin, vec3 inverse_direction, float limit) {
    vec3 t_corner = (point_in(grid) - origin) * inverse_direction;
    vec3 t_per_cell = intBitsToFloat(lows.w) * inverse_direction;
    vec4 enters = vec4(0.0);
    vec4 leaves = vec4(limit);
    for (int axis = 0; axis < 3; axis++) {
        bool backwards = inverse_direction[axis] < 0.0;
        vec4 near_sides = unpack_bytes(backwards ? highs[axis] : lows[axis]);
        vec4 far_sides = unpack_bytes(backwards ? lows[axis] : highs[axis]);
        enters = max(enters, t_corner[axis] + near_sides * t_per_cell[axis]);
        leaves = min(leaves, t_corner[axis] + far_sides * t_per_cell[axis]);
    }
    leaves *= 1.000001;  // rounding must not lose a flat box
    ivec4 keys;
    for (int child = 0; child < 4; child++) {
        bool is_hit = child < highs.w && enters[child] <= leaves[child];
        keys[child] = is_hit ? (floatBitsToInt(enters[child]) & 0x7ffffffc) | child : MISSED;
    }
    return keys;
}

ivec2 in_order(ivec2 pair) {
    return ivec2(min(pair.x, pair.y), max(pair.x, pair.y));
}

ivec4 sorted(ivec4 keys) {
    keys.xy = in_order(keys.xy);
    keys.zw = in_order(keys.zw);
    keys.xz = in_order(keys.xz);
    keys.yw = in_order(keys.yw);
    keys.yz = in_order(keys.yz);
    return keys;
}

// The children of one node that are still to be visited. They are one word, so that a node costs one push at most.
// The top 25 bits are the node's first child. The low 7 are a 1, and under it two bits for each, the nearest lowest.
const uint QUEUE_BITS = 127u, EMPTY_QUEUE = 1u;

uint queue_of(int first_child, ivec3 keys) {
    uint queue = EMPTY_QUEUE;
    for (int k = 2; k >= 0; k--) {
        if (keys[k] != MISSED) queue = queue << 2 | uint(keys[k] & 3);
    }
    return uint(first_child) << 7 | queue;
}

bool is_empty(uint queue) {
    return (queue & QUEUE_BITS) == EMPTY_QUEUE;
}

int take_nearest(inout uint queue) {
    uint entry = (queue >> 7) + (queue & 3u);
    queue = (queue & ~QUEUE_BITS) | (queue & QUEUE_BITS) >> 2;
    return int(entry);
}

// The nearest hit before `limit`. A shadow ray asks only whether there is any.
Hit cast_ray(vec3 origin, vec3 direction, float limit, bool any_will_do) {
    Hit hit = Hit(NOTHING, limit, vec2(0.0));
    vec3 inverse_direction = 1.0 / mix(direction, vec3(1e-20), equal(direction, vec3(0.0)));
    uint queue = EMPTY_QUEUE;
    uint stack[RENDERER_TREE_DEPTH];  // the queues of the nodes above
    int height = 0;
    int entry = u_Root;
    while (true) {
        ivec4 a = texelFetch(u_Tree, 4 * entry);
        ivec4 b = texelFetch(u_Tree, 4 * entry + 1);
        ivec4 c = texelFetch(u_Tree, 4 * entry + 2);
        ivec4 keys = ivec4(MISSED);
        if (a.w >= 0) {
            mat3 corners = mat3(point_in(a), point_in(b), point_in(c));
            intersect_triangle(entry, corners, origin, direction, hit);
        } else {
            keys = sorted(intersect_boxes(a, b, c, origin, inverse_direction, hit.t));
        }

        // Go into the nearest box, and queue the others. With none, take the next from the latest queue.
        int first_child = ~a.w;
        entry = first_child + (keys.x & 3);
        if (keys.y != MISSED) {
            if (!is_empty(queue)) stack[height++] = queue;
            queue = queue_of(first_child, keys.yzw);
        }
        if (keys.x == MISSED) {
            if ((is_empty(queue) && height == 0) || (any_will_do && hit.triangle != NOTHING)) break;
            if (is_empty(queue)) queue = stack[--height];
            entry = take_nearest(queue);
        }
    }
    return hit;
}
