// What this draw uses. The renderer puts in the real values, and the compiler removes whatever they
// turn off, so a feature costs nothing until a scene asks for it.

#define LIGHT_COUNT 0
#define SUN_LIGHT -1  // the one that is an environment's sun
#define SHADOW_COUNT 0  // lights that cast shadows
#define SHADOW_LIGHTS 0  // a bit for each of them
#define SHADOW_CUBES 0  // a bit for each that has six maps
#define SHADOW_DETAILS 0  // finer maps for each of them, of what is seen close
#define SHADOW_TILES 1  // shadow maps in the atlas
#define SHADOW_COLUMNS 1  // along each side of it
#define SHADOW_SIDE 1  // texels along each side of a map
#define HAS_POINT_LIGHTS false  // spot lights count too
#define HAS_SPOT_LIGHTS false
#define HAS_RANGES false
#define HAS_SKY_LIGHT false
#define HAS_OCCLUSION false
#define MAY_BE_ORTHOGRAPHIC true

#define HAS_BACK_FACES true  // false where they are culled
#define HAS_VERTEX_COLORS false
#define HAS_AMBIENT_COLOR false
#define HAS_SPECULAR_COLOR true
#define HAS_DIFFUSE_ALPHA false
#define HAS_NORMAL_MAP false
#define HAS_HEIGHT_MAP false
#define HAS_OWN_SPECULAR false
#define HAS_ANISOTROPY false
#define HAS_IRIDESCENCE false
#define HAS_VOLUME false
#define IS_UNLIT false

// Where textured.glsl finds each map; 0 if there is none.
#define MAP_SLOTS 0
#define OWN_SLOTS 0
#define DIFFUSE_MAP_AT 0
#define SPECULAR_MAP_AT 0
#define SHININESS_MAP_AT 0
#define EMISSIVE_MAP_AT 0
#define OCCLUSION_MAP_AT 0
#define OPACITY_MAP_AT 0
#define ROUGHNESS_MAP_AT 0
#define METALLIC_MAP_AT 0
#define NORMAL_MAP_AT 0
#define HEIGHT_MAP_AT 0
#define TRANSMISSION_MAP_AT 0
#define THICKNESS_MAP_AT 0
#define CLEARCOAT_MAP_AT 0
#define CLEARCOAT_ROUGHNESS_MAP_AT 0
#define CLEARCOAT_NORMAL_MAP_AT 0
#define SHEEN_MAP_AT 0
#define SHEEN_ROUGHNESS_MAP_AT 0
#define SPECULAR_STRENGTH_MAP_AT 0
#define SPECULAR_TINT_MAP_AT 0
#define ANISOTROPY_MAP_AT 0
#define IRIDESCENCE_MAP_AT 0
#define IRIDESCENCE_THICKNESS_MAP_AT 0
