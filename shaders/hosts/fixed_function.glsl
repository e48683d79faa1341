/* host
# The state that core GLSL lacks.
name = "OpenGL 2"
for_any_shader = true

[names]
gl_BackMaterial = "gl_FrontMaterial"
gl_BackLightProduct = "gl_FrontLightProduct"
gl_BackLightModelProduct = "gl_FrontLightModelProduct"

[fragment_names]
gl_Color = "gl_FrontColor"
*/
in vec4 gl_Vertex;
in vec3 gl_Normal;
in vec4 gl_Color;
in vec4 gl_MultiTexCoord0;
in vec4 gl_MultiTexCoord1;
const vec4 gl_SecondaryColor = vec4(0.0, 0.0, 0.0, 1.0);
uniform mat4 gl_ModelViewMatrix;
uniform mat4 gl_ModelViewMatrixInverse;
uniform mat4 gl_ModelViewMatrixInverseTranspose;
uniform mat4 gl_ProjectionMatrix;
uniform mat4 gl_ProjectionMatrixInverse;
uniform mat4 gl_ModelViewProjectionMatrix;
uniform mat4 gl_ModelViewProjectionMatrixInverse;
uniform mat3 gl_NormalMatrix;
uniform mat4 gl_TextureMatrix[8];
const int gl_MaxLights = 8;
struct gl_LightSourceParameters { vec4 ambient, diffuse, specular, position, halfVector; vec3 spotDirection; float spotExponent, spotCutoff, spotCosCutoff, constantAttenuation, linearAttenuation, quadraticAttenuation; };
struct gl_MaterialParameters { vec4 emission, ambient, diffuse, specular; float shininess; };
struct gl_LightProducts { vec4 ambient, diffuse, specular; };
struct gl_LightModelParameters { vec4 ambient; };
struct gl_LightModelProducts { vec4 sceneColor; };
struct gl_FogParameters { vec4 color; float density, start, end, scale; };
uniform gl_LightSourceParameters gl_LightSource[8];
uniform gl_MaterialParameters gl_FrontMaterial;
uniform gl_LightProducts gl_FrontLightProduct[8];
uniform gl_LightModelParameters gl_LightModel;
uniform gl_LightModelProducts gl_FrontLightModelProduct;
const gl_FogParameters gl_Fog = gl_FogParameters(vec4(0.0), 0.0, 0.0, 1e30, 1e-30);  // none
out vec4 gl_FrontColor;
out vec4 gl_TexCoord[4];
out float gl_FogFragCoord;
vec4 gl_BackColor;
vec4 gl_FrontSecondaryColor;
vec4 gl_ClipVertex;
vec4 gl_FragData[8];
vec4 ftransform() { return gl_ModelViewProjectionMatrix * gl_Vertex; }
vec4 shadow2D(sampler2DShadow map, vec3 at) { return vec4(texture(map, at)); }
vec4 shadow2DProj(sampler2DShadow map, vec4 at) { return vec4(textureProj(map, at)); }
