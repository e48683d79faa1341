"""What a shader's names mean: first the exact ones, then the rules by which any other is guessed.

meanings.py applies them, and render/feeds/ has the value of each input. A name is only a first
guess: in a lit shader, feeding/ and render/measuring/ have the last word.
"""

from typing import NamedTuple

# ---- Exact names ----

# By the name that PreparedMesh.attribute knows. The first five also feed a nameless attribute at
# location 0 to 4.
ATTRIBUTES = {
    "positions": "a_Position Vertex aPos position a_position in_position renderer_a_Position",
    "normals": "a_Normal Normal aNormal normal a_normal in_normal renderer_a_Normal",
    "uvs": "a_TexCoord aTexCoords aTexCoord uv a_texcoord in_texcoord_0 renderer_a_TexCoord",
    "colors": "a_Color aColor color a_color in_color renderer_a_Color",
    "tangents": (
        "a_Tangent aTangent tangent a_tangent in_tangent renderer_a_Tangent renderer_a_GivenTangent"
    ),
    "bitangents": "a_Bitangent",
    "face_centers": "a_FaceCenter",
    "uvs1": "a_TexCoord1 in_texcoord_1 renderer_a_TexCoord1",
}

# A fragment shader gets these even if its vertex shader does not write them.
VARYINGS = {
    "positions": "v_Position v_position",
    "normals": "v_Normal v_normal",
    "uvs": "v_TexCoord v_texcoord",
    "colors": "v_Color v_color",
}

# input: (the types that it can be declared as, its names). The first name is ours.
UNIFORMS = {
    "model": ("mat4", "u_ModelMatrix ModelMatrix model modelMatrix u_modelMatrix m_model"),
    "view": ("mat4", "u_ViewMatrix ViewMatrix view viewMatrix u_viewMatrix m_cam m_camera"),
    "projection": (
        "mat4",
        "u_ProjectionMatrix u_ProjMatrix ProjectionMatrix projection projectionMatrix "
        "u_projectionMatrix m_proj",
    ),
    "model_view": ("mat4", "modelViewMatrix"),
    "model_view_projection": ("mat4", "u_MvpMatrix u_modelViewProjectionMatrix"),
    "normal_matrix": ("mat3 mat4", "u_NormalMatrix"),
    "view_normal_matrix": ("mat3", "normalMatrix"),
    "view_rotation": ("mat3", "u_normalMatrix"),
    "camera_position": ("vec3 vec4", "u_CameraPosition viewPos cameraPosition u_camera"),
    "time": ("float", "u_Time u_time"),
    "time_step": ("float", "u_TimeStep u_delta"),
    "frame": ("int uint float", "u_Frame u_frame"),
    "mouse": ("vec2", "u_Mouse u_mouse"),
    "mouse_and_click": ("vec4", "u_Mouse"),
    "resolution": ("vec2", "u_Resolution u_resolution"),
    "light_position": ("vec3 vec4", "u_LightPosition lightPos light.position u_light"),
    "light_direction": ("vec3", "u_LightDirection"),
    "light_color": (
        "vec3 vec4",
        "u_LightColor lightColor u_lightColor light.diffuse light.specular",
    ),
    "ambient_light": ("vec3 vec4", "u_AmbientLight light.ambient"),
    "diffuse": ("vec3 vec4", "u_Material.diffuse objectColor material.diffuse"),
    "specular": ("vec3 vec4", "u_Material.specular material.specular"),
    "material_ambient": ("vec3 vec4", "u_Material.ambient material.ambient"),
    "emissive": ("vec3", "u_Material.emissive"),
    "shininess": ("float", "u_Material.shininess material.shininess"),
    "roughness": ("float", "u_Material.roughness"),
    "metallic": ("float", "u_Material.metallic"),
    "opacity": ("float", "u_Material.opacity"),
    "environment": ("samplerCube", "u_Environment skybox environmentMap"),
    "irradiance": ("samplerCube", "u_Irradiance irradianceMap"),
    "prefiltered": ("samplerCube", "u_Prefiltered prefilterMap u_cubeMap"),
    "brdf_table": ("sampler2D", "u_BrdfTable brdfLUT"),
    "panorama": ("sampler2D", "u_Panorama equirectangularMap"),
    "harmonics": ("vec3", "u_SH"),
    "diffuse_map": ("sampler2D", "texture0 texture_diffuse1 material.diffuse"),
    "specular_map": ("sampler2D", "texture_specular1 material.specular"),
}

# These mean what docs/shaders.md says, whatever a shader does with them.
OWN_NAMES = {names.split()[0] for _, names in UNIFORMS.values() if names.startswith("u_")}
OWN_NAMES -= {"u_normalMatrix"}  # glslViewer's

# What post-processing can read. The last three are glslViewer's.
POST_NAMES = {
    "u_Picture": "the picture so far",
    "u_Depth": "distances along the view axis",
    "u_Normals": "normals, in world space",
    "u_sceneDepth": "depths as a depth buffer has them",
    "u_sceneNormal": "normals, in view space",
    "u_scenePosition": "positions, in view space",
}

# ---- Guesses ----
# A name is cut into words: `vertexNormal_modelspace` is vertex, normal, model, space.

# Each word, and its other spellings. A final s makes no difference.
SYNONYMS = {
    "position": "pos posn location loc",
    "normal": "norm nor nrm",
    "color": "colour col clr rgb rgba tint",
    "coordinate": "coord co",
    "texture": "tex txt sampler map image img picture channel",
    "uv": "st",
    "tangent": "tan tang",
    "bitangent": "binormal bitan",
    "matrix": "mat mtx matr",
    "projection": "proj perspective persp",
    "model": "object obj local",
    "camera": "cam eye viewer",
    "clip": "ndc",
    "inverse": "inv inverted",
    "transpose": "transposed",
    "direction": "dir directional vector",
    "light": "lighting lamp",
    "diffuse": "diff dif albedo base",
    "specular": "spec",
    "ambient": "amb ambiance ambience",
    "emissive": "emission emit",
    "shininess": "shine shiny gloss glossiness",
    "exponent": "exp power",
    "roughness": "rough",
    "metallic": "metal metalness metallicness",
    "opacity": "alpha",
    "intensity": "strength brightness",
    "attenuation": "atten att falloff",
    "constant": "const",
    "quadratic": "quad",
    "cutoff": "angle",
    "count": "num number",
    "resolution": "res",
    "screen": "window viewport canvas",
    "time": "seconds elapsed passed",
    "occlusion": "ao ssao",
    "height": "bump displacement",
    "enabled": "active on",
    "environment": "env",
    "prefilter": "prefiltered",
    "vertex": "vert vertice vtx",
    "material": "mtl",
}

# Words that say nothing about what a name means.
NOISE = (
    "u a v i f g m s in out gl my the of uni uniform attr attrib attribute var varying "
    "vertex frag fragment pass "
    "vs fs interp info data value val source src current global front multi space plane"
)

# Words that name a space, beside the word "space" or as the whole abbreviation.
SPACES = {"model": "object", "world": "world", "view": "view", "camera": "view", "clip": "clip"}
SPACE_ABBREVIATIONS = {
    "mc": "object",
    "os": "object",
    "ws": "world",
    "wc": "world",
    "ec": "view",
    "es": "view",
}

# An attribute or a varying with one of these words is nothing that a mesh has, whatever its other
# words or location.
NOT_OF_A_MESH = (
    "light camera shadow instance offset previous prev bone bones joint joints "
    "weight weights velocity emissive specular ambient"
)

# Words that pick out one type of light.
LIGHT_TYPES = {"point": "point", "spot": "spot", "sun": "directional"}


class Rule(NamedTuple):
    input: str
    types: str
    # Parted by `|`. A name must have every word of one, except those with `?`, and no other.
    patterns: str
    purpose: str


_VECTOR, _NUMBER = "vec3 vec4", "float int uint"
_ROW = "sampler1D sampler2D"
_ANY_COLOR = "vec3 vec4 float"

# An attribute or a varying may have more words than these, so the order counts.
VERTEX_RULES = [
    Rule("tangent_frame", "mat3", "tbn | tangent", "the tangent, bitangent and normal, as columns"),
    Rule("bitangents", _VECTOR, "bitangent | bi tangent", "bitangents"),
    Rule("tangents", _VECTOR, "tangent", "tangents"),
    Rule("normals", _VECTOR, "normal | n", "normals"),
    Rule("uvs", "vec2 vec3 vec4", "uv | texture coordinate? | tc", "texture coordinates"),
    Rule("colors", _VECTOR, "color", "vertex colours"),
    Rule("positions", "vec2 vec3 vec4", "position | p | xyz | point | coordinate", "positions"),
]

# "light" must be among the words too, or a word for a type of light.
LIGHT_RULES = [
    Rule("light_position", _VECTOR, "position | ", "a light's position"),
    Rule("light_direction", _VECTOR, "direction", "the direction towards a light"),
    Rule("light_axis", _VECTOR, "axis", "the direction in which a light shines"),
    Rule("light_target", "vec3", "target", "a point that a light shines at"),
    Rule("light_half_vector", _VECTOR, "half direction?", "halfway between a light and the eye"),
    Rule("ambient_light", _VECTOR, "ambient model? color? intensity?", "the ambient light"),
    Rule(
        "light_color",
        _VECTOR,
        "color intensity? | diffuse color? intensity? | specular color? intensity? | "
        "intensity | radiance",
        "a light's colour times its intensity",
    ),
    Rule("light_diffuse_product", "vec4", "product diffuse", "a light's colour times Kd"),
    Rule("light_specular_product", "vec4", "product specular", "a light's colour times Ks"),
    Rule(
        "light_ambient_product", "vec4", "product ambient", "the ambient light times the material's"
    ),
    Rule("scene_color", "vec4", "model product scene color", "emissive plus ambient"),
    Rule(
        "light_intensity",
        "float",
        "intensity",
        "1, if the shader takes a light's colour; else its intensity",
    ),
    Rule("light_spot_exponent", "float", "exponent", "0"),
    Rule("light_attenuation", "vec3", "attenuation", "a light's three terms of attenuation"),
    Rule("light_constant", "float", "constant attenuation?", "a light's constant attenuation"),
    Rule("light_linear", "float", "linear attenuation?", "a light's linear attenuation"),
    Rule("light_quadratic", "float", "quadratic attenuation?", "a light's quadratic attenuation"),
    Rule("light_outer_cutoff", "float", "outer cutoff cos?", "the cosine of a cone's edge"),
    Rule(
        "light_cutoff",
        "float",
        "cutoff inner? cos?",
        "the cosine of where a cone fades",
    ),
    Rule("light_enabled", "int bool uint", "enabled", "whether a light is there"),
    Rule("light_type", "int uint", "type", "0 directional, 1 point, 2 spot"),
    Rule("light_count", _NUMBER, "count enabled?", "the number of lights"),
]

RULES = [
    Rule("camera_position", _VECTOR, "camera position? | view position", "the eye's position"),
    Rule("camera_right", "vec3", "camera right", "the camera's right"),
    Rule("camera_up", "vec3", "camera up", "the camera's up"),
    Rule(
        "camera_direction",
        "vec3",
        "camera direction | camera forward",
        "the way that the camera looks",
    ),
    Rule("camera_distance", "float", "camera distance", "from the eye to its target"),
    Rule("scene_radius", "float", "area", "the radius of the scene"),
    Rule("near", "float", "near camera? clip? z?", "the near plane's distance"),
    Rule("far", "float", "far camera? clip? z?", "the far plane's distance"),
    Rule("time", "float", "time texture? | t", "seconds"),
    Rule("time_step", "float", "time delta | dt", "seconds since the last frame"),
    Rule("progress", "float", "transition progress", "from 0 to 1 in two seconds, and back"),
    Rule("is_orthographic", "bool", "is orthographic", "whether the camera is orthographic"),
    Rule("frame_rate", "float", "frame rate | fps", "frames a second"),
    Rule("frame", _NUMBER, "frame count?", "the frame's number"),
    Rule("date", "vec4", "date", "a fixed day, with the time in w"),
    Rule(
        "resolution",
        "vec2 vec3 ivec2",
        "resolution screen? | screen size?",
        "the picture's size in pixels",
    ),
    Rule(
        "pixel_size",
        "vec2",
        "pixel size | texel size | texel step | inverse resolution",
        "one over the picture's size",
    ),
    Rule("width", _NUMBER, "screen width", "the picture's width"),
    Rule("screen_height", _NUMBER, "screen height", "the picture's height"),
    Rule("aspect", "float", "aspect ratio?", "the picture's width over its height"),
    Rule("mouse", "vec2", "mouse position?", "the mouse"),
    Rule("mouse_and_click", _VECTOR, "mouse position?", "the mouse, and where it was pressed"),
    Rule("ambient_light", _ANY_COLOR, "ambient color? intensity? scene?", "the ambient light"),
    Rule(
        "material_ambient",
        _ANY_COLOR,
        "material ambient color? | ka material?",
        "the material's ambient colour",
    ),
    Rule(
        "diffuse",
        _VECTOR,
        "diffuse material? color? | color material? model? surface? main? | kd material?",
        "the material's Kd",
    ),
    Rule("diffuse", "float", "kd material?", "the material's Kd"),
    Rule(
        "specular",
        _ANY_COLOR,
        "specular material? color? intensity? | ks material?",
        "the material's Ks",
    ),
    Rule("emissive", _VECTOR, "emissive material? color? | ke material?", "the material's Ke"),
    Rule(
        "shininess",
        "float",
        "shininess material? coefficient? factor? | specular exponent material?",
        "the specular exponent",
    ),
    Rule("roughness", "float", "roughness material? factor?", "the material's roughness"),
    Rule("metallic", "float", "metallic material? factor?", "how metallic the material is"),
    Rule("opacity", "float", "opacity material?", "the material's opacity"),
    Rule(
        "normal_matrix",
        "mat3 mat4",
        "normal model? world? | n | model inverse transpose",
        "world from object normals",
    ),
    Rule(
        "view_normal_matrix",
        "mat3 mat4",
        "normal view model? | model view inverse transpose",
        "view from object normals",
    ),
    Rule("viewport_matrix", "mat4", "screen", "pixels from normalised device coordinates"),
    Rule("identity", "mat3 mat4", "texture | uv transform?", "the identity"),
    Rule(
        "diffuse_map",
        "sampler2D",
        "diffuse color? material? | color base? material?",
        "the colour map, or Kd",
    ),
    Rule("specular_map", "sampler2D", "specular color? material?", "the specular map, or Ks"),
    Rule("emissive_map", "sampler2D", "emissive color? material?", "the emissive map, or Ke"),
    Rule("normal_map", "sampler2D", "normal material?", "the normal map, or a flat one"),
    Rule(
        "roughness_map", "sampler2D", "roughness material?", "the roughness map, or the roughness"
    ),
    Rule(
        "metallic_map", "sampler2D", "metallic material?", "the metallic map, or how metallic it is"
    ),
    Rule("height_map", "sampler2D", "height material?", "the height map, or black"),
    Rule("opacity_map", "sampler2D", "opacity material?", "the opacity map, or the opacity"),
    Rule(
        "occlusion_map", "sampler2D", "occlusion ambient? material?", "the occlusion map, or white"
    ),
    Rule(
        "environment", "samplerCube", "environment cube? | sky box cube? | cube", "the environment"
    ),
    Rule(
        "irradiance",
        "samplerCube",
        "irradiance cube? | diffuse environment",
        "the environment's irradiance over pi",
    ),
    Rule(
        "prefiltered",
        "samplerCube",
        "prefilter environment? cube? | specular environment",
        "the blurred environment",
    ),
    Rule(
        "brdf_table", "sampler2D", "brdf lut? table?", "the scale and bias of F0 under an even sky"
    ),
    Rule(
        "panorama",
        "sampler2D",
        "panorama | equirectangular | environment",
        "the environment as a panorama",
    ),
    Rule("harmonics", "vec3", "harmonics spherical?", "nine spherical harmonics of the irradiance"),
    Rule("keyboard", "sampler2D", "keyboard", "the keys that are held, just pressed and toggled"),
    Rule("key_events", "sampler2D", "key events", "the keyboard, with the keys just released"),
    Rule("sound", "sampler2D", "sound | audio", "a row of the sound's levels, and its waveform"),
    Rule("waveform", _ROW, "waveform", "the sound's waveform"),
    Rule("spectrum", _ROW, "spectrum | fft", "the sound's spectrum"),
    Rule("smoothed_spectrum", _ROW, "fft smoothed", "the sound's spectrum, smoothed"),
    Rule("integrated_spectrum", _ROW, "fft integrated", "the sum of the sound's spectra so far"),
    Rule(
        "last_frame",
        "sampler2D",
        "back buffer | bb | previous frame | prev frame | last frame",
        "what the shader drew a frame ago",
    ),
    Rule("black", "sampler2D", "black", "black"),
    Rule("ramp", "sampler2D", "ramp", "a ramp from black to white"),
    Rule("white", "sampler2D", "white", "white"),
    Rule("noise", "sampler2D", "noise", "a picture of noise"),
    Rule("picture", "sampler2D", " | main", "the mesh's colour texture, or else a test picture"),
]

# For the samplers of a post-processing shader. The words scene, screen and buffer say nothing
# there.
POST_RULES = [
    Rule(name, "sampler2D", patterns, POST_NAMES[name])
    for name, patterns in {
        "u_Picture": " | color | diffuse specular? | hdr color? | input | render | frame | main",
        "u_sceneDepth": "depth",
        "u_sceneNormal": "normal",
        "u_scenePosition": "position",
    }.items()
]

# Each matrix takes points one or more steps along these.
MATRIX_STEPS = ("model", "view", "projection")
MATRIX_SPACES = {
    "model": 0,
    "world": 1,
    "view": 2,
    "camera": 2,
    "clip": 3,
    "projection": 3,
    "screen": 3,
}

# An input that nothing feeds is still named. Until it is set, it is 0, or this if its name ends in
# such a word.
STAND_INS = {
    "scale tiling repeat frequency speed multiplier multiply factor gain exposure intensity "
    "size radius contrast "
    "saturation occlusion zoom lifetime spacing attenuation luminance": 1.0,
    "mix blend ratio": 0.5,
    "weight weights": 0.25,  # of four bones
    "gamma": 2.2,
}
