// What one fragment saw. The data passes, term views and probe read it after the shader has run.

struct renderer_Record {
    vec3 position;
    vec3 lit_at;  // where the lighting equation was evaluated
    vec3 normal;
    vec2 uv;
    vec3 emissive, ambient, diffuse, specular;
};

renderer_Record renderer_seen;
