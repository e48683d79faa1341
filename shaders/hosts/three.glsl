/* host
# What WebGLProgram.js puts before a ShaderMaterial.
name = "three.js"
for_any_shader = true

[names]
pc_fragColor = "gl_FragColor"

[inputs]
isOrthographic = "is_orthographic"

[includes]
colorspace_fragment = "gl_FragColor = linearToOutputTexel(gl_FragColor);"
encodings_fragment = "gl_FragColor = linearToOutputTexel(gl_FragColor);"
begin_vertex = "vec3 transformed = position;"
beginnormal_vertex = "vec3 objectNormal = normal;"
defaultnormal_vertex = "vec3 transformedNormal = normalMatrix * objectNormal;"
project_vertex = """
vec4 mvPosition = modelViewMatrix * vec4(transformed, 1.0);
gl_Position = projectionMatrix * mvPosition;
"""
common = """
#define PI radians(180.0)
#define PI2 radians(360.0)
#define PI_HALF radians(90.0)
#define RECIPROCAL_PI (1.0 / PI)
#define RECIPROCAL_PI2 (1.0 / PI2)
#define EPSILON 1e-6
#define saturate(x) clamp(x, 0.0, 1.0)
float pow2(float x) { return x * x; }
vec3 pow2(vec3 x) { return x * x; }
float pow3(float x) { return x * pow2(x); }
float pow4(float x) { return pow2(pow2(x)); }
float max3(vec3 v) { return max(v.x, max(v.y, v.z)); }
float average(vec3 v) { return (v.x + v.y + v.z) / 3.0; }
float rand(vec2 at) { return fract(43758.5453 * sin(mod(dot(at, vec2(12.9898, 78.233)), PI))); }
vec3 transformDirection(vec3 direction, mat4 matrix) { return normalize(mat3(matrix) * direction); }
vec3 inverseTransformDirection(vec3 direction, mat4 matrix) { return normalize(direction * mat3(matrix)); }
"""
# Each of these does nothing until a program turns its feature on.
tonemapping_fragment = ""
premultiplied_alpha_fragment = ""
dithering_pars_fragment = ""
dithering_fragment = ""
fog_pars_vertex = ""
fog_vertex = ""
fog_pars_fragment = ""
fog_fragment = ""
clipping_planes_pars_vertex = ""
clipping_planes_vertex = ""
clipping_planes_pars_fragment = ""
clipping_planes_fragment = ""
logdepthbuf_pars_vertex = ""
logdepthbuf_vertex = ""
logdepthbuf_pars_fragment = ""
logdepthbuf_fragment = ""
*/
in vec3 position;
in vec3 normal;
in vec2 uv;
in vec2 uv1;
in vec2 uv2;
in vec3 color;
in vec4 tangent;
uniform mat4 modelMatrix;
uniform mat4 viewMatrix;
uniform mat4 projectionMatrix;
uniform mat4 modelViewMatrix;
uniform mat3 normalMatrix;
uniform vec3 cameraPosition;
uniform bool isOrthographic;

vec4 sRGBTransferOETF(vec4 linear) {
    vec3 curve = 1.055 * pow(max(linear.rgb, 0.0), vec3(1.0 / 2.4)) - 0.055;
    return vec4(mix(curve, 12.92 * linear.rgb, lessThanEqual(linear.rgb, vec3(0.0031308))), linear.a);
}

vec4 sRGBTransferEOTF(vec4 encoded) {
    vec3 curve = pow((max(encoded.rgb, 0.0) + 0.055) / 1.055, vec3(2.4));
    return vec4(mix(curve, encoded.rgb / 12.92, lessThanEqual(encoded.rgb, vec3(0.04045))), encoded.a);
}

vec4 linearToOutputTexel(vec4 linear) { return sRGBTransferOETF(linear); }
