"""The names by which a shader asks for its inputs: ours, and those of other tools and tutorials."""

# By the name that PreparedMesh.attribute knows. The first five also feed any attribute at location 0 to 4.
ATTRIBUTES = {
    "positions": "a_Position Vertex aPos position a_position in_position",
    "normals": "a_Normal Normal aNormal normal a_normal in_normal renderer_a_Normal",
    "uvs": "a_TexCoord aTexCoords aTexCoord uv a_texcoord in_texcoord_0 renderer_a_TexCoord",
    "colors": "a_Color aColor color a_color in_color renderer_a_Color",
    "tangents": "a_Tangent aTangent tangent a_tangent in_tangent",
    "face_centers": "a_FaceCenter",
}

# quantity: names. A fragment shader gets these even if its vertex shader does not write them.
VARYINGS = {
    "position": "v_Position v_position",
    "normal": "v_Normal v_normal",
    "texcoord": "v_TexCoord v_texcoord",
    "color": "v_Color v_color",
}

# Each row has the types that a uniform can be declared as, and its names. Under another type, a name is a
# parameter. The first name is the one that render/uniforms.py gives the value by.
UNIFORMS = [
    ("mat4", "u_ModelMatrix ModelMatrix model modelMatrix u_modelMatrix m_model"),
    ("mat4", "u_ViewMatrix ViewMatrix view viewMatrix u_viewMatrix m_cam m_camera"),
    (
        "mat4",
        "u_ProjectionMatrix u_ProjMatrix ProjectionMatrix projection projectionMatrix u_projectionMatrix m_proj",
    ),
    ("mat4", "modelViewMatrix"),
    ("mat4", "u_MvpMatrix u_modelViewProjectionMatrix"),
    ("mat3 mat4", "u_NormalMatrix renderer_NormalMatrix"),
    ("mat3", "normalMatrix"),
    ("mat3", "u_normalMatrix"),
    ("vec3 vec4", "u_CameraPosition viewPos cameraPosition u_camera"),
    ("float", "u_Time u_time"),
    ("vec2", "u_Resolution u_resolution renderer_Resolution"),
    ("vec3 vec4", "u_LightPosition lightPos light.position u_light"),
    ("vec3", "u_LightDirection"),
    ("vec3 vec4", "u_LightColor lightColor u_lightColor light.diffuse light.specular"),
    ("vec3 vec4", "u_AmbientLight light.ambient"),
    ("vec3 vec4", "u_Material.diffuse objectColor material.diffuse"),
    ("vec3 vec4", "u_Material.specular material.specular"),
    ("vec3 vec4", "u_Material.ambient material.ambient"),
    ("vec3", "u_Material.emissive"),
    ("float", "u_Material.shininess material.shininess"),
    ("float", "u_Material.roughness"),
    ("float", "u_Material.metallic"),
    ("float", "u_Material.opacity renderer_Opacity"),
    ("sampler2D", "texture_diffuse1 texture0 material.diffuse"),
    ("sampler2D", "texture_specular1 material.specular"),
]

ATTRIBUTE_NAMES = {name: quantity for quantity, names in ATTRIBUTES.items() for name in names.split()}
UNIFORM_NAMES = {
    (name, type_): names.split()[0] for types, names in UNIFORMS for name in names.split() for type_ in types.split()
}
