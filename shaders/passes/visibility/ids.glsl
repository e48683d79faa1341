// One word says which side of which triangle a sample sees. It is 0 where there is none.
//
//     | samples, 3 bits | draw call from 1, 9 bits | triangle of that call, 19 bits | is the front, 1 bit |

uint renderer_id(uint call, uint triangle, bool is_front) {
    return call << 20 | triangle << 1 | uint(is_front);
}

uint renderer_with_samples(uint id, uint count) { return count << 29 | id; }

uint renderer_samples_of(uint id) { return id >> 29; }

uint renderer_call_of(uint id) { return id >> 20 & 511u; }

uint renderer_face_of(uint id) { return id & 0xfffffu; }  // the triangle and its side

// Where sample k lies, in pixels from the centre. It is the rotated grid of 4x multisampling.
vec2 renderer_sample_offset(int k) {
    int x = 0x5173 >> 4 * k & 15;  // 3, 7, 1 and 5 eighths
    return (vec2(x, 2 * k + 1) - 4.0) / 8.0;
}
