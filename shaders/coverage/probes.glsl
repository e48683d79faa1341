// The probes that glsl/coverage/probes.py puts in a shader, each of which sets one bit. This goes before
// the shader's text, and after.* after it. The shader's main() becomes a function that they call.

precision highp int;

uniform uvec3 renderer_Known[RENDERER_GROUPS];  // the bits that earlier draws have found

uvec3 renderer_reached[RENDERER_GROUPS] = RENDERER_NONE_REACHED;
bool renderer_is_alive = true;  // false once the shader has discarded
bool renderer_is_jumping = false;  // from a switch, and not falling through from the case above

void renderer_reach(int probe, bool condition) {
    uint bit = uint(condition && renderer_is_alive) << uint(probe % 32);
    renderer_reached[probe / 96][probe / 32 % 3] |= bit;
}

// A loop that only a discard would have ended must still end.
bool renderer_goes_on(bool condition) { return condition && renderer_is_alive; }

bool renderer_branch(int probe, bool condition) {
    renderer_reach(probe, condition);
    renderer_reach(probe + 1, !condition);
    return renderer_goes_on(condition);
}

int renderer_jump(int selector) { renderer_is_jumping = true; return selector; }
uint renderer_jump(uint selector) { renderer_is_jumping = true; return selector; }

void renderer_land(int probe) {
    renderer_reach(probe, renderer_is_jumping);
    renderer_is_jumping = false;
}

// Returns one group that has new bits: those bits, and its number from 1. It is all 0 if none has.
uvec4 renderer_find_news() {
    uvec4 news = uvec4(0u);
    for (int group = 0; group < RENDERER_GROUPS; group++) {
        uvec3 bits = renderer_reached[group] & ~renderer_Known[group];
        if (bits != uvec3(0u)) news = uvec4(bits, group + 1);
    }
    return news;
}

#define discard renderer_is_alive = false
#define main renderer_covered_main
