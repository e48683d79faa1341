"""The names by which a shader asks for its inputs: ours, and those of other tools and tutorials."""

# quantity: names. The first five are also fed to any attribute at an explicit location 0 to 4.
ATTRIBUTES = {
    "position": "a_Position Vertex aPos position a_position in_position",
    "normal": "a_Normal Normal aNormal normal a_normal in_normal renderer_a_Normal",
    "uv": "a_TexCoord aTexCoords aTexCoord uv a_texcoord in_texcoord_0 renderer_a_TexCoord",
    "color": "a_Color aColor color a_color in_color renderer_a_Color",
    "tangent": "a_Tangent aTangent tangent a_tangent in_tangent",
    "face_center": "a_FaceCenter",
}

# quantity: names. A fragment shader gets these even if its vertex shader does not write them.
VARYINGS = {
    "position": "v_Position v_position",
    "normal": "v_Normal v_normal",
    "texcoord": "v_TexCoord v_texcoord",
    "color": "v_Color v_color",
}

# quantity: (the types that it can be declared as, names). Under another type, a name is a parameter.
UNIFORMS = {
    "model": ("mat4", "u_ModelMatrix ModelMatrix model modelMatrix u_modelMatrix m_model"),
    "view": ("mat4", "u_ViewMatrix ViewMatrix view viewMatrix u_viewMatrix m_cam m_camera"),
    "projection": (
        "mat4",
        "u_ProjectionMatrix u_ProjMatrix ProjectionMatrix projection projectionMatrix u_projectionMatrix m_proj",
    ),
    "model_view": ("mat4", "modelViewMatrix"),
    "model_view_projection": ("mat4", "u_MvpMatrix u_modelViewProjectionMatrix"),
    "world_normal": ("mat3 mat4", "u_NormalMatrix renderer_NormalMatrix"),
    "view_normal": ("mat3", "normalMatrix"),
    "view_rotation": ("mat3", "u_normalMatrix"),
    "eye": ("vec3 vec4", "u_CameraPosition viewPos cameraPosition u_camera"),
    "time": ("float", "u_Time u_time"),
    "resolution": ("vec2", "u_Resolution u_resolution renderer_Resolution"),
    "light_position": ("vec3 vec4", "u_LightPosition lightPos light.position u_light"),
    "light_direction": ("vec3", "u_LightDirection"),
    "light_color": ("vec3 vec4", "u_LightColor lightColor u_lightColor light.diffuse light.specular"),
    "ambient_light": ("vec3 vec4", "u_AmbientLight light.ambient"),
    "diffuse": ("vec3 vec4", "u_Material.diffuse objectColor material.diffuse"),
    "specular": ("vec3 vec4", "u_Material.specular material.specular"),
    "ambient": ("vec3 vec4", "u_Material.ambient material.ambient"),
    "emissive": ("vec3", "u_Material.emissive"),
    "shininess": ("float", "u_Material.shininess material.shininess"),
    "roughness": ("float", "u_Material.roughness"),
    "metallic": ("float", "u_Material.metallic"),
    "opacity": ("float", "u_Material.opacity renderer_Opacity"),
    "diffuse_picture": ("sampler2D", "texture0 texture_diffuse1 material.diffuse"),
    "specular_picture": ("sampler2D", "texture_specular1 material.specular"),
}

ATTRIBUTE_NAMES = {name: quantity for quantity, names in ATTRIBUTES.items() for name in names.split()}
UNIFORM_NAMES = {
    (name, type_): quantity
    for quantity, (types, names) in UNIFORMS.items()
    for name in names.split()
    for type_ in types.split()
}
