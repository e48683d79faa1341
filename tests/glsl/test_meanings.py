"""What names are taken to mean, by their words and types."""

import pytest

from renderer.glsl import conventions, meanings

UNIFORMS = {
    "model_view_projection": (
        "mat4 MVP uMVPMatrix mvp_matrix worldViewProj modelViewProjection objectToClip uPVM"
    ),
    "model_view": "mat4 uModelViewMatrix MV modelview uMVMatrix view_from_model",
    "projection": "mat4 proj_matrix uPMatrix P matProjection perspective cameraToClipMatrix",
    "model": "mat4 M matModel u_world worldMatrix model_to_world",
    "view_projection": "mat4 VP viewProj projectionView",
    "inverse_view": "mat4 invView viewMatrixInverse",
    "camera_position": "vec3 camPos eyePosition u_viewPos cameraPos_worldspace",
    "light_position": (
        "vec3 Light.Position pointLights[2].position LightPosition_worldspace u_lightPos"
    ),
    "light_linear": "float pointLights[1].linear gl_LightSource[0].linearAttenuation",
    "diffuse": "vec3 Material.Kd uBaseColor albedo Kd",
    "time": "float time iTime uTime elapsedSeconds",
    "resolution": "vec2 resolution screenSize uViewportSize",
    "normal_map": "sampler2D normalMap texture_normal1 NormalTextureSampler",
    None: "float speed fogDensity timeScale lifetime",
}
ATTRIBUTES = {
    "positions": "vec3 vertexPosition_modelspace aVertexPosition in_vert vPos",
    "normals": "vec3 vertexNormal_modelspace VertexNormal in_norm",
    "uvs": "vec2 vertexUV VertexTexCoord aTextureCoord texcoord0",
    "bitangents": "vec3 aBitangent binormal",
    None: "vec3 aVelocity instancePosition",
}


def cases(table):
    return [
        (name, names.split()[0], input_)
        for input_, names in table.items()
        for name in names.split()[1:]
    ]


@pytest.mark.parametrize(("name", "type_", "input_"), cases(UNIFORMS))
def test_uniforms(name, type_, input_):
    meaning = meanings.of_uniform(name, type_)
    assert (meaning and meaning.input) == input_


@pytest.mark.parametrize(("name", "type_", "input_"), cases(ATTRIBUTES))
def test_attributes(name, type_, input_):
    meaning = meanings.of_vertex(name, type_, conventions.ATTRIBUTES)
    assert (meaning and meaning.input) == input_
