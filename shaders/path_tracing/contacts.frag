#version 330 core
// Casts one ray for each texel, and writes how far it got. Radiosity finds by this where surfaces touch.
#include "cast.glsl"

uniform samplerBuffer u_Points;  // two texels each: where the ray starts, and the way to its end
uniform int u_Width;

out vec4 share;  // of the way; 1 if nothing is in it

void main() {
    int ray = min(2 * (int(gl_FragCoord.y) * u_Width + int(gl_FragCoord.x)), textureSize(u_Points) - 2);
    vec3 way = texelFetch(u_Points, ray + 1).xyz;
    Hit hit = cast_ray(texelFetch(u_Points, ray).xyz, way, 1.0, false);
    mat3 corners;
    for (int k = 0; k < 3; k++) corners[k] = point_in(texelFetch(u_Tree, 4 * max(hit.triangle, 0) + k));
    vec3 normal = cross(normalize(corners[1] - corners[0]), normalize(corners[2] - corners[0]));
    bool runs_along = abs(dot(normalize(normal), normalize(way))) < 0.01;  // then where it hits is all rounding
    share = vec4(runs_along ? 1.0 : hit.t);
}
