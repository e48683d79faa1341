"""One shader in the style of each other program, which must give the same pixels as one in our own
names.

Each shows `texture * (ambient + light * (Kd * N.L + Ks * (N.H)^shininess))` on a rotated, unevenly
scaled object, or as much of that as its program can feed.
"""

import numpy as np
import paper
import pytest
from PIL import Image

import renderer as r
from renderer.bundled import ASSETS

LIGHT, AMBIENT, KD, KS = (
    "vec3(0.8, 0.6, 0.4)",
    "vec3(0.1)",
    "vec3(0.9, 0.7, 0.8)",
    "vec3(0.3, 0.4, 0.5)",
)
TEXTURE = np.random.default_rng(0).integers(128, 256, (4, 4, 3), np.uint8)
SHADE = """
vec3 shade(vec3 p, vec3 n, vec3 eye, vec3 lamp, vec3 color, vec3 kd, vec3 ks, float power) {
    vec3 N = normalize(n), L = normalize(lamp - p), H = normalize(L + normalize(eye - p));
    return color * (kd * max(dot(N, L), 0.0) + ks * pow(max(dot(N, H), 0.0), power));
}
"""


def shaded(
    texel, eye="vec3(0.0)", lamp="", color=LIGHT, kd=KD, ks=KS, power="8.0", ambient=AMBIENT
):
    return (
        f"vec4({texel}.rgb * ({ambient} + shade(p, n, {eye}, {lamp}, {color}, {kd}, {ks}, "
        f"{power})), 1.0)"
    )


def pair(vert, declarations, output, value, version=""):
    return {
        "vert": version + vert,
        "frag": f"{version}{declarations}{SHADE}void main() {{ {output} = {value}; }}",
    }


CORE = "#version 330 core\n"
OURS = pair(
    """in vec3 a_Position, a_Normal; in vec2 a_TexCoord; out vec3 p, n; out vec2 t;
    uniform mat4 u_ModelMatrix, u_ViewMatrix, u_ProjectionMatrix; uniform mat3 u_NormalMatrix;
    void main() { p = (u_ModelMatrix * vec4(a_Position, 1)).xyz; n = u_NormalMatrix * a_Normal;
    t = a_TexCoord;
        gl_Position = u_ProjectionMatrix * u_ViewMatrix * vec4(p, 1); }""",
    "in vec3 p, n; in vec2 t; out vec4 c; uniform sampler2D u_DiffuseMap;",
    "c",
    shaded("texture(u_DiffuseMap, t)", "vec3(0.5, 1, 5)", "vec3(3, 4, 5)"),
    CORE,
)
STYLES = {
    "three.js": pair(
        """attribute float aUnused; varying vec3 p, n; varying vec2 vUv;
        void main() { p = (modelViewMatrix * vec4(position, 1.0)).xyz; n = normalMatrix * normal;
        vUv = uv;
            gl_Position = projectionMatrix * vec4(p, 1.0); }""",
        "varying vec3 p, n; varying vec2 vUv; uniform sampler2D map;",
        "gl_FragColor",
        shaded(
            "texture2D(map, vUv)",
            "(viewMatrix * vec4(cameraPosition, 1.0)).xyz",
            "(viewMatrix * vec4(3, 4, 5, 1)).xyz",
        ),
    ),
    "fixed function": pair(
        """varying vec3 p, n;
        void main() { p = vec3(gl_ModelViewMatrix * gl_Vertex); n = gl_NormalMatrix * gl_Normal;
            gl_TexCoord[0] = gl_TextureMatrix[0] * gl_MultiTexCoord0;
            gl_Position = ftransform(); }""",
        "varying vec3 p, n; uniform sampler2D tex;",
        "gl_FragData[0]",
        shaded(
            "texture2D(tex, gl_TexCoord[0].st)",
            lamp="gl_LightSource[0].position.xyz",
            color="gl_LightSource[0].diffuse.rgb",
            kd="gl_FrontMaterial.diffuse.rgb",
            ks="gl_FrontMaterial.specular.rgb",
            power="gl_FrontMaterial.shininess",
            ambient="gl_LightModel.ambient.rgb + gl_LightSource[0].ambient.rgb",
        ),
        "#version 120\n",
    ),
    "p5.js": pair(
        """attribute vec3 aPosition, aNormal; attribute vec2 aTexCoord; varying vec3 p, n;
        varying vec2 vTexCoord;
        uniform mat4 uModelViewMatrix, uProjectionMatrix; uniform mat3 uNormalMatrix;
        void main() { p = (uModelViewMatrix * vec4(aPosition, 1.0)).xyz;
        n = uNormalMatrix * aNormal;
            vTexCoord = aTexCoord; gl_Position = uProjectionMatrix * vec4(p, 1.0); }""",
        """precision mediump float; varying vec3 p, n; varying vec2 vTexCoord;
        uniform sampler2D uSampler;
        uniform mat4 uViewMatrix;
        uniform vec3 uPointLightLocation[5], uPointLightDiffuseColors[5], uAmbientColor[5];
        uniform vec4 uMaterialColor; uniform float uShininess;""",
        "gl_FragColor",
        shaded(
            "texture2D(uSampler, vTexCoord)",
            lamp="(uViewMatrix * vec4(uPointLightLocation[0], 1.0)).xyz",
            color="uPointLightDiffuseColors[0]",
            kd="uMaterialColor.rgb",
            power="uShininess",
            ambient="uAmbientColor[0]",
        ),
    ),
    "Processing": pair(
        """uniform mat4 modelview, transform, texMatrix; uniform mat3 normalMatrix;
        attribute vec4 position; attribute vec3 normal; attribute vec2 texCoord;
        varying vec3 p, n; varying vec4 vertTexCoord;
        void main() { p = vec3(modelview * position); n = normalMatrix * normal;
            vertTexCoord = texMatrix * vec4(texCoord, 1.0, 1.0);
            gl_Position = transform * position; }""",
        """varying vec3 p, n; varying vec4 vertTexCoord; uniform sampler2D texture;
        uniform vec4 lightPosition; uniform vec3 lightDiffuse;""",
        "gl_FragColor",
        shaded(
            "texture2D(texture, vertTexCoord.st)", lamp="lightPosition.xyz", color="lightDiffuse"
        ),
    ),
    "raylib": pair(
        """in vec3 vertexPosition, vertexNormal; in vec2 vertexTexCoord; out vec3 p, n;
        out vec2 fragTexCoord;
        uniform mat4 mvp, matModel, matNormal;
        void main() { p = vec3(matModel * vec4(vertexPosition, 1));
        n = vec3(matNormal * vec4(vertexNormal, 1));
            fragTexCoord = vertexTexCoord; gl_Position = mvp * vec4(vertexPosition, 1); }""",
        """in vec3 p, n; in vec2 fragTexCoord; out vec4 finalColor; uniform sampler2D texture0;
        struct Light { int enabled; int type; vec3 position; vec3 target; vec4 color; };
        uniform Light lights[4]; uniform vec4 colDiffuse, ambient; uniform vec3 viewPos;""",
        "finalColor",
        shaded(
            "texture(texture0, fragTexCoord)",
            "viewPos",
            "lights[0].position",
            "lights[0].color.rgb * (lights[0].enabled * lights[0].type - lights[1].enabled)",
            "colDiffuse.rgb",
            ambient="ambient.rgb",
        ),
        CORE,
    ),
    "LearnOpenGL": pair(
        """layout(location = 0) in vec3 aPos; layout(location = 1) in vec3 aNormal;
        layout(location = 2) in vec2 aTexCoords; out vec3 p, n; out vec2 TexCoords;
        layout(std140) uniform Matrices { mat4 projection; mat4 view; }; uniform mat4 model;
        uniform mat3 normalMatrix;
        void main() { p = vec3(model * vec4(aPos, 1)); n = normalMatrix * aNormal;
        TexCoords = aTexCoords;
            gl_Position = projection * view * vec4(p, 1); }""",
        """in vec3 p, n; in vec2 TexCoords; out vec4 FragColor; uniform vec3 viewPos;
        struct Material { sampler2D diffuse, specular; float shininess; };
        uniform Material material;
        struct DirLight { vec3 direction, ambient, diffuse; }; uniform DirLight dirLight;
        struct PointLight { vec3 position, ambient, diffuse; float constant, linear, quadratic; };
        uniform PointLight pointLights[4];""",
        "FragColor",
        shaded(
            "texture(material.diffuse, TexCoords)",
            "viewPos",
            "pointLights[0].position",
            "pointLights[0].diffuse / (pointLights[0].constant + pointLights[0].linear) + "
            "pointLights[1].diffuse",
            ks="texture(material.specular, TexCoords).rgb",
            power="material.shininess",
            ambient=(
                "dirLight.ambient + dirLight.diffuse + pointLights[0].ambient + "
                "pointLights[1].ambient"
            ),
        ),
        CORE,
    ),
    "opengl-tutorial": pair(
        """layout(location = 0) in vec3 vertexPosition_modelspace;
        layout(location = 1) in vec2 vertexUV;
        layout(location = 2) in vec3 vertexNormal_modelspace; out vec3 p, n, lamp; out vec2 UV;
        uniform mat4 MVP, V, M; uniform vec3 LightPosition_worldspace;
        void main() { p = (V * M * vec4(vertexPosition_modelspace, 1)).xyz; UV = vertexUV;
            n = transpose(inverse(mat3(V * M))) * vertexNormal_modelspace;
            lamp = (V * vec4(LightPosition_worldspace, 1)).xyz;
            gl_Position = MVP * vec4(vertexPosition_modelspace, 1); }""",
        "in vec3 p, n, lamp; in vec2 UV; out vec4 color; uniform sampler2D myTextureSampler;",
        "color",
        shaded("texture(myTextureSampler, UV)", lamp="lamp"),
        CORE,
    ),
    "GLSL Cookbook": pair(
        """layout(location = 0) in vec3 VertexPosition; layout(location = 1) in vec3 VertexNormal;
        layout(location = 2) in vec2 VertexTexCoord; out vec3 p, n; out vec2 TexCoord;
        uniform mat4 ModelViewMatrix, MVP; uniform mat3 NormalMatrix;
        void main() { p = vec3(ModelViewMatrix * vec4(VertexPosition, 1));
        n = NormalMatrix * VertexNormal;
            TexCoord = VertexTexCoord; gl_Position = MVP * vec4(VertexPosition, 1); }""",
        """in vec3 p, n; in vec2 TexCoord; layout(location = 0) out vec4 FragColor;
        uniform sampler2D Tex1;
        uniform struct LightInfo { vec4 Position; vec3 La, L; } Light;
        uniform struct MaterialInfo { vec3 Kd, Ks; float Shininess; } Material;""",
        "FragColor",
        shaded(
            "texture(Tex1, TexCoord)",
            "vec3(0)",
            "Light.Position.xyz",
            "Light.L",
            "Material.Kd",
            "Material.Ks",
            "Material.Shininess",
            "Light.La",
        ),
        CORE,
    ),
    "glslViewer": {
        "frag": f"""#extension GL_OES_standard_derivatives : enable
        uniform vec3 u_camera, u_light, u_lightColor; uniform sampler2D u_tex0;
        varying vec4 v_position;
        #if defined(MODEL_VERTEX_NORMAL) && defined(GLSLVIEWER)
        varying vec3 v_normal;
        #endif
        {SHADE}void main() {{ vec3 p = v_position.xyz, n = v_normal;
            gl_FragColor =
            {shaded("texture2D(u_tex0, v_texcoord)", "u_camera", "u_light", "u_lightColor")}; }}"""
    },
    "a fragment shader alone": {
        "frag": f"""{CORE}in vec3 viewPosition, normal_eyespace; in vec2 fragUV; out vec4 c;
        uniform sampler2D image;
        uniform vec3 lightPositionViewSpace;
        {SHADE}void main() {{ vec3 p = viewPosition, n = normal_eyespace;
            c = {shaded("texture(image, fragUV)", lamp="lightPositionViewSpace")}; }}"""
    },
}
ONE_FILE = f"""{CORE}#if defined VERTEX_SHADER
in vec3 in_position, in_normal; in vec2 in_texcoord_0; out vec3 p, n; out vec2 t;
uniform mat4 m_model, m_camera, m_proj;
void main() {{ p = (m_model * vec4(in_position, 1)).xyz;
    n = inverse(transpose(mat3(m_model))) * in_normal;
    t = in_texcoord_0; gl_Position = m_proj * m_camera * vec4(p, 1); }}
#elif defined FRAGMENT_SHADER
in vec3 p, n; in vec2 t; out vec4 fragColor; uniform sampler2D texture0;
{SHADE}void main() {{
        fragColor = {shaded("texture(texture0, t)", "vec3(0.5, 1, 5)", "vec3(3, 4, 5)")}; }}
#endif
"""


def scene_with(folder, **sources):
    sphere = r.load(ASSETS / "models" / "sphere.obj")
    material = r.Material(
        diffuse=(0.9, 0.7, 0.8), specular=(0.3, 0.4, 0.5), shininess=8, diffuse_map=TEXTURE
    )
    for stage, text in sources.items():
        (folder / f"mine.{stage}").write_text(text)
    return r.Scene(
        r.Object(
            sphere,
            scale=(1.3, 0.6, 0.9),
            rotate=(25, 40, -15),
            translate=(0.2, 0, 0),
            material=material,
        ),
        lights=[r.PointLight(position=(3, 4, 5), color=(0.8, 0.6, 0.4))],
        camera=r.Camera(eye=(0.5, 1, 5), target=(0, 0, 0)),
        size=(96, 96),
        samples=0,
        time=1.5,
        **{stage: folder / f"mine.{stage}" for stage in sources},
    )


def assert_same(first, second):
    """Matrices that are multiplied in another order may move a pixel of the outline."""
    assert len(np.unique(first[..., 0])) > 50
    assert (np.abs(first.astype(int) - second).max(-1) > 2).sum() <= 2


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("style", STYLES)
def test_each_style_gives_our_pixels(offscreen, tmp_path, style):
    # The stock vertex shader, which runs before a fragment shader alone, makes its normals unit
    # length.
    unit = OURS | {
        "vert": OURS["vert"].replace(
            "u_NormalMatrix * a_Normal", "normalize(u_NormalMatrix * a_Normal)"
        )
    }
    ours = offscreen.render(
        scene_with(tmp_path, **(OURS if "vert" in STYLES[style] else unit))
    ).image
    assert_same(ours, offscreen.render(scene_with(tmp_path, **STYLES[style])).image)


MARKED = (
    ONE_FILE.removeprefix(CORE)
    .replace("#if defined VERTEX_SHADER\n", f"#shader vertex\n{CORE}")
    .replace("#elif defined FRAGMENT_SHADER\n", f"#shader fragment\n{CORE}")
    .removesuffix("#endif\n")
)


@pytest.mark.parametrize(
    ("name", "text"), [("both.glsl", ONE_FILE), ("both.shader", MARKED)], ids=["macros", "marks"]
)
def test_one_file_holds_both_stages(offscreen, tmp_path, cli, name, text):
    ours = offscreen.render(scene_with(tmp_path, **OURS)).image
    (tmp_path / name).write_text(text)
    r.save_scene(scene_with(tmp_path), "scene.toml")
    assert cli("render", "scene.toml", "--vert", name, "--frag", name, "-o", "out.png")[0] == 0
    assert_same(ours, np.asarray(Image.open("out.png").convert("RGBA")))
    assert cli("check", name)[1].startswith(f"{name}: ok\n  attribute")


@pytest.mark.filterwarnings("error")
def test_shadertoy(offscreen, tmp_path):
    ours = f"""{CORE}uniform vec2 u_Resolution; uniform float u_Time;
    uniform sampler2D u_DiffuseMap; out vec4 c;
    void main() {{
        c = vec4(texture(u_DiffuseMap, gl_FragCoord.xy / u_Resolution).rgb * u_Time / 2, 1); }}"""
    theirs = """void mainImage(out vec4 O, in vec2 U) {
        O = texture(iChannel0, U / iResolution.xy) * iTime / 2.;
        O *= float(iFrame == 0 && iChannelResolution[0].x == 4. && iMouse.z == 0.); O.a = 0.; }"""
    assert_same(
        *(offscreen.render(scene_with(tmp_path, frag=frag)).image for frag in (ours, theirs))
    )


def test_every_kind_of_light_goes_to_its_own_struct(offscreen, tmp_path):
    frag = f"""{CORE}#pragma renderer linear
    struct Lamp {{ vec3 position, direction, diffuse; float linear, cutOff, outerCutOff; }};
    uniform Lamp dirLight, pointLights[2], spotLight; uniform int which = 0; out vec3 c;
    void main() {{
        c = vec3[](-normalize(dirLight.direction), dirLight.diffuse, pointLights[1].position,
        vec3(pointLights[0].linear), spotLight.direction,
        vec3(spotLight.cutOff, spotLight.outerCutOff, 0))[which];
    }}"""
    lights = [
        r.PointLight(position=(1, 2, 3), attenuation=(1, 0.25, 0)),
        r.SpotLight(position=(0, 0, 9), direction=(0, 0.6, 0.8), angle=60, softness=0.5),
        r.DirectionalLight(direction=(0, -1, 0), color=(0.5, 1, 0.25), intensity=2),
        r.PointLight(position=(4, 5, 6)),
    ]
    scene = scene_with(tmp_path, frag=frag).replace(lights=lights)
    for which, expected in enumerate(
        [(0, 1, 0), (1, 2, 0.5), (4, 5, 6), 0.25, (0, 0.6, 0.8), (0.75**0.5, 0.5, 0)]
    ):
        found = paper.linear(offscreen, scene.replace(parameters={"which": which}))[48, 48, :3]
        assert found == pytest.approx(np.broadcast_to(expected, 3), abs=0.01)
