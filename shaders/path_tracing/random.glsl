// Low-discrepancy points. The samples of a pixel cover each pair of choices evenly. Neighbouring pixels take the next
// points of the same sequence, so together they cover it more finely, and their errors cancel (Ahmed and Wonka 2020).

uniform uint u_Sample;  // its number, with the bits reversed
uniform uint u_SampleBits;  // how many bits the last sample's number has

uint random_seed;
uint random_index;  // in the sequence, with the bits reversed

uint hash(uint x) {
    x = (x ^ x >> 16) * 0x7feb352du;
    x = (x ^ x >> 15) * 0x846ca68bu;
    return x ^ x >> 16;
}

// Takes a pixel's or a vertex's place along a Z-shaped curve. Each run of 256 shares out one sequence.
void start_random(uint place) {
    uint reversed = 0u;
    for (int bit = 0; bit < 8; bit++) reversed |= (place >> bit & 1u) << 31 - bit;
    random_index = u_Sample | reversed >> u_SampleBits;
    random_seed = hash(place / 256u + 1u);
}

// Interleaves the bits of x and y.
uint place_on_curve(uvec2 pixel) {
    pixel = (pixel | pixel << 8) & 0x00ff00ffu;
    pixel = (pixel | pixel << 4) & 0x0f0f0f0fu;
    pixel = (pixel | pixel << 2) & 0x33333333u;
    pixel = (pixel | pixel << 1) & 0x55555555u;
    return pixel.x | pixel.y << 1;
}

// Each bit is flipped according to those below it, which shuffles the samples and keeps every run of 2^n of them
// together (Laine and Karras 2011; Burley 2020).
uint shuffled(uint x, uint seed) {
    x += seed;
    x ^= x * 0x6c50b47cu;
    x ^= x * 0xb82f1e52u;
    x ^= x * 0xc7afe638u;
    return x ^ x * 0x8d22f6e6u;
}

// The next point in the unit square: the first two dimensions of Sobol's sequence, scrambled.
vec2 random_pair() {
    random_seed = hash(random_seed + 0x9e3779b9u);
    uint x = shuffled(random_index, random_seed), y = x;
    y ^= y << 1 & 0xaaaaaaaau;  // these five lines multiply the bits by Pascal's triangle, modulo 2
    y ^= y << 2 & 0xccccccccu;
    y ^= y << 4 & 0xf0f0f0f0u;
    y ^= y << 8 & 0xff00ff00u;
    y ^= y << 16;
    return (vec2(ivec2(uvec2(x, y ^ hash(random_seed)) >> 9)) + 0.5) * exp2(-23.0);
}

// A number for a choice that not every sample makes. It leaves the pairs in step from one sample to the next.
float random_aside(int salt) {
    return float(int(hash(hash(random_seed + uint(salt)) ^ random_index) >> 8)) * exp2(-24.0);
}

vec2 in_disc(vec2 u) {
    return sqrt(u.x) * vec2(cos(2.0 * PI * u.y), sin(2.0 * PI * u.y));
}
