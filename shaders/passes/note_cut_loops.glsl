// Follows a fragment shader with long loops on llvmpipe. Mesa 22 allows all the loops of a pixel 65,535 turns
// together. After that, each loop ends at its first turn, so one more loop can tell that it has happened.
#extension GL_ARB_shader_image_load_store : enable

uniform int renderer_Two = 2;  // which the compiler must not know, or it would unroll the loop
layout(r32f) writeonly uniform image2D renderer_WasCut;

void main() {
    renderer_looping_main();
    int turns = 0;
    while (turns < renderer_Two) turns++;
    if (turns < renderer_Two) imageStore(renderer_WasCut, ivec2(0), vec4(1.0));
}
