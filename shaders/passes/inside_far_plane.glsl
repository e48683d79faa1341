// Follows a skybox's vertex shader. That puts every vertex on the far plane, where the depth test would fail.

void main() {
    renderer_skybox_main();
    gl_Position.z = 0.99999 * gl_Position.w;
}
