/* host
# The Interactive Shader Format, versions 1 and 2.
name = "ISF"
signs = ["isf_vertShaderInit", "vv_vertShaderInit"]
comment_signs = ['"ISFVSN"', '"INPUTS"', '"PASSES"', '"CATEGORIES"']
comments = "isf"

[names]
isf_FragNormCoord = "v_TexCoord"
vv_FragNormCoord = "v_TexCoord"
vv_vertShaderInit = "isf_vertShaderInit"
IMG_THIS_NORM_PIXEL = "IMG_THIS_PIXEL"

[inputs]
RENDERSIZE = "resolution"
TIME = "time"
TIMEDELTA = "time_step"
FRAMEINDEX = "frame"
DATE = "date"
isf_position = "positions"
*/
uniform vec2 RENDERSIZE;
uniform float TIME;
uniform float TIMEDELTA;
uniform int FRAMEINDEX;
uniform vec4 DATE;
in vec2 isf_position;
out vec2 v_TexCoord;

vec2 IMG_SIZE(sampler2D image) { return vec2(textureSize(image, 0)); }
vec4 IMG_NORM_PIXEL(sampler2D image, vec2 uv) { return texture(image, uv); }
vec4 IMG_PIXEL(sampler2D image, vec2 pixel) { return texture(image, pixel / IMG_SIZE(image)); }
vec4 IMG_THIS_PIXEL(sampler2D image) { return texture(image, v_TexCoord); }

void isf_vertShaderInit() {
    gl_Position = vec4(isf_position, 0.0, 1.0);
    v_TexCoord = isf_position * 0.5 + 0.5;
}
