// What extra_attributes.glsl passes on, declared for both stages.

#if defined(RENDERER_DEFERRED)  // which runs both in one
#define RENDERER_VARYING
#define RENDERER_CENTROID_VARYING
#elif defined(RENDERER_FRAGMENT)
#define RENDERER_VARYING in
#define RENDERER_CENTROID_VARYING centroid in
#else
#define RENDERER_VARYING out
#define RENDERER_CENTROID_VARYING centroid out
#endif

#ifdef RENDERER_SECOND_UVS
RENDERER_VARYING vec2 renderer_v_TexCoord1;
#endif
#ifdef RENDERER_RADIOSITY
RENDERER_CENTROID_VARYING vec3 renderer_v_GatheredFront, renderer_v_GatheredBack;  // the irradiance over pi
#endif
#ifdef RENDERER_GATHERED_SLOPES
RENDERER_VARYING vec3 renderer_v_SlopeFront, renderer_v_SlopeBack;  // how that grows as a bump leans the normal
#endif
#ifdef RENDERER_CENTROID
RENDERER_CENTROID_VARYING vec4 renderer_v_Centroid;  // the position, on the part of the pixel that the triangle covers
#endif
#ifdef RENDERER_SMOOTH_NORMAL
RENDERER_VARYING vec3 renderer_v_SmoothNormal;
#endif
#ifdef RENDERER_GIVEN_TANGENTS
RENDERER_VARYING vec4 renderer_v_GivenTangent;  // w is the sign of the bitangent
#endif
