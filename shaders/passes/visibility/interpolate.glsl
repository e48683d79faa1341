// What the rasteriser would have done: run the vertex shader at a triangle's corners, and interpolate its outputs.
// The barycentric weights come from clip coordinates, so a corner may be behind the eye (Olano and Greer 1997).

uniform usamplerBuffer renderer_Triangles;
uniform samplerBuffer renderer_Positions, renderer_Normals, renderer_TexCoords, renderer_Colors;
uniform samplerBuffer renderer_TexCoords1, renderer_Tangents;
uniform vec2 renderer_Tile, renderer_Resolution;

// The vertex shader's outputs, with a column for each corner.
struct renderer_Corners {
    mat3 clip;  // x, y and w
    mat3 position, normal;
    mat3x2 uv, uv1;
    mat3x4 color, tangent;
};

// An attribute that the mesh lacks has one value.
vec4 renderer_attribute(samplerBuffer values, int vertex) {
    return texelFetch(values, min(vertex, textureSize(values) - 1));
}

renderer_Corners renderer_corners_of(int triangle) {
    ivec3 vertices = ivec3(texelFetch(renderer_Triangles, triangle).xyz);
    renderer_Corners corners;
    for (int k = 0; k < 3; k++) {
        a_Position = texelFetch(renderer_Positions, vertices[k]).xyz;
        a_Normal = texelFetch(renderer_Normals, vertices[k]).xyz;
        a_TexCoord = renderer_attribute(renderer_TexCoords, vertices[k]).xy;
        a_Color = renderer_attribute(renderer_Colors, vertices[k]);
#ifdef RENDERER_SECOND_UVS
        renderer_a_TexCoord1 = renderer_attribute(renderer_TexCoords1, vertices[k]).xy;
#endif
#ifdef RENDERER_GIVEN_TANGENTS
        renderer_a_GivenTangent = renderer_attribute(renderer_Tangents, vertices[k]);
#endif
        transform_vertex();
        corners.clip[k] = renderer_clip.xyw;
        corners.position[k] = v_Position;
        corners.normal[k] = v_Normal;
        corners.uv[k] = v_TexCoord;
        corners.color[k] = v_Color;
#ifdef RENDERER_SECOND_UVS
        corners.uv1[k] = renderer_v_TexCoord1;
#endif
#ifdef RENDERER_GIVEN_TANGENTS
        corners.tangent[k] = renderer_v_GivenTangent;
#endif
    }
    return corners;
}

// The corners' weights at a place in the framebuffer, and how they change in a step of one pixel along x and y.
vec3 renderer_weights(mat3 clip, vec2 place, out mat2x3 steps) {
    vec2 ndc = (place + renderer_Tile) / renderer_Resolution * 2.0 - 1.0;
    mat3 rows = transpose(clip);
    float scale = 1.0 / dot(abs(rows[2]), vec3(1.0));  // or the products would underflow on a tiny model
    vec3 w = rows[2] * scale;
    vec3 x = rows[0] * scale - ndc.x * w;
    vec3 y = rows[1] * scale - ndc.y * w;

    vec3 areas = cross(x, y);
    vec3 along_x = cross(y, w) * 2.0 / renderer_Resolution.x;
    vec3 along_y = cross(w, x) * 2.0 / renderer_Resolution.y;
    float whole = dot(areas, vec3(1.0));
    float per_area = whole == 0.0 ? 0.0 : 1.0 / whole;
    // Rounding lets a triangle that is seen edge on cover a sample that is nowhere near it.
    vec3 weights = clamp(areas * per_area, -4.0, 4.0);
    weights += (1.0 - dot(weights, vec3(1.0))) / 3.0;
    steps[0] = (along_x - weights * dot(along_x, vec3(1.0))) * per_area;
    steps[1] = (along_y - weights * dot(along_y, vec3(1.0))) * per_area;
    return weights;
}

// From the sides that leave corner 0, since the corners themselves may be far larger than their differences.
mat2x3 renderer_steps_of(mat3 at_corners, mat2 steps) {
    return mat2x3(at_corners[1] - at_corners[0], at_corners[2] - at_corners[0]) * steps;
}

mat2 renderer_steps_of(mat3x2 at_corners, mat2 steps) {
    return mat2(at_corners[1] - at_corners[0], at_corners[2] - at_corners[0]) * steps;
}

// Give the fragment shader its inputs, for a triangle at a place in the framebuffer.
void renderer_interpolate(int triangle, vec2 place) {
    renderer_Corners corners = renderer_corners_of(triangle);
    mat2x3 weight_steps;
    vec3 weights = renderer_weights(corners.clip, place, weight_steps);
    mat2 steps = mat2(weight_steps[0].yz, weight_steps[1].yz);

    v_Position = corners.position * weights;
    v_Normal = corners.normal * weights;
    v_TexCoord = corners.uv * weights;
    v_Color = corners.color * weights;
    renderer_position_steps = renderer_steps_of(corners.position, steps);
    renderer_normal_steps = renderer_steps_of(corners.normal, steps);
    renderer_uv_steps = renderer_uv1_steps = renderer_steps_of(corners.uv, steps);
#ifdef RENDERER_SECOND_UVS
    renderer_v_TexCoord1 = corners.uv1 * weights;
    renderer_uv1_steps = renderer_steps_of(corners.uv1, steps);
#endif
#ifdef RENDERER_GIVEN_TANGENTS
    renderer_v_GivenTangent = corners.tangent * weights;
#endif
#ifdef RENDERER_SMOOTH_NORMAL
    renderer_v_SmoothNormal = v_Normal;
#endif
#ifdef RENDERER_CENTROID
    renderer_v_Centroid = vec4(v_Position, 1.0);
#endif
}
