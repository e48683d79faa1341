/* host
# The Cube A tab. Its buffer is a column of the six faces, in OpenGL's order from the bottom.
name = "Shadertoy's Cube A"
entry = "mainCubemap"
*/
const vec3 iResolution = vec3(1024.0, 1024.0, 1.0);

// OpenGL's table of cube map faces, solved for the direction. s and t go from -1 to 1.
vec3 renderer_cube_direction(int face, float s, float t) {
    vec3 directions[6] = vec3[6](
        vec3(1.0, -t, -s), vec3(-1.0, -t, s),
        vec3(s, 1.0, t), vec3(s, -1.0, -t),
        vec3(s, -t, 1.0), vec3(-s, -t, -1.0)
    );
    return normalize(directions[face]);
}

void main() {
    int face = int(gl_FragCoord.y / iResolution.y);
    vec2 pixel = mod(gl_FragCoord.xy, iResolution.xy);
    vec2 st = 2.0 * pixel / iResolution.xy - 1.0;
    mainCubemap(gl_FragColor, pixel, vec3(0.0), renderer_cube_direction(face, st.x, st.y));
}
