// The ground shows nothing but the shadows on it, as in passes/ground.frag. Here the sky casts them too.
#include "scatter.glsl"
#include "sources.glsl"

uniform float u_SkyOnGround;  // the environment's irradiance there, over pi

const vec3 UP = vec3(0.0, 1.0, 0.0);

// The share of the light on a point of the ground that the scene takes away.
float ground_shadow(vec3 P) {
    float open = brightness(ambient_light(UP)) + u_SkyOnGround, lost = 0.0;
    for (int i = 0; i <= LIGHT_COUNT + RENDERER_SKY; i++) {
        vec2 u = random_pair();
        Source source = scene_light(min(i, LIGHT_COUNT), P);
        vec3 light = source.radiance * max(source.L.y, 0.0);
        if (i < LIGHT_COUNT) {
            open += brightness(light);
        } else {  // one direction by its cosine, and one by its brightness; each is weighed against both densities
            source = Source(cosine_direction(UP, u), FAR, vec3(0.0), 0.0);
            if (RENDERER_SKY > 0 && i > LIGHT_COUNT) source = sky(u);
            float pdf = max(source.L.y, 0.0) / PI;
            light = beyond(source.L) * pdf / max(pdf + sky_pdf(source.L), 1e-20);
        }
        lost += brightness(light * (1.0 - visibility(P, source.L, source.distance, true)));
    }
    return lost / max(open, 1e-9);
}
