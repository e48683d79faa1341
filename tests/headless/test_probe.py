import numpy as np
import paper
import pytest

import renderer as r
from renderer.bundled import SHADERS
from renderer.scene.mesh import Part

MATERIAL = r.Material(
    diffuse=(0.6, 0.3, 0.2), specular=(0.4, 0.5, 0.6), shininess=9, emissive=(0.02, 0, 0.03)
)
X, Y = 35, 19


def scene_of(**settings):
    ball = r.Object(paper.ball()[0], material=MATERIAL, rotate=(10, 25, 5), scale=(1.2, 0.9, 1))
    lights = [
        r.DirectionalLight(direction=(-0.3, -0.5, -1), color=(1, 0.8, 0.6)),
        r.PointLight(position=(2, 1, 3), attenuation=(1, 0.1, 0.05)),
    ]
    others = r.Object(paper.square(), visible=False), r.Object(paper.square(), translate=(0, 0, -3))
    camera = r.Camera(eye=(0.4, 0.6, 5), target=(0, 0, 0))
    return r.Scene(
        *others,
        ball,
        **{"lights": lights, "camera": camera, "size": (64, 48), "samples": 0} | settings,
    )


@pytest.mark.parametrize("shading", ["flat", "gouraud", "phong"])
@pytest.mark.parametrize("lighting", ["phong", "blinn-phong"])
def test_every_number_against_the_equations(offscreen, shading, lighting):
    scene = scene_of(shading=shading, lighting=lighting)
    probe, (positions, normals) = (
        r.probe(scene, X, Y, offscreen=offscreen),
        paper.placed(scene.objects[2]),
    )
    triangles = scene.objects[2].mesh.triangles
    hits = paper.cast(*paper.rays(scene.camera, scene.size), positions[triangles])
    corners, weights = triangles[hits.triangle[Y, X]], hits.weights[Y, X]
    P, N = weights @ positions[corners], paper.unit(weights @ normals[corners])
    is_numbered = offscreen.renderer.gpu.numbers_primitives
    assert (probe.object, probe.triangle) == (2, hits.triangle[Y, X] if is_numbered else None)
    assert probe.position == pytest.approx(P, abs=1e-3)
    if shading == "flat":
        quad = positions[paper.ball()[1][hits.triangle[Y, X]]]
        P, N = quad.mean(0), paper.unit(np.cross(quad[2] - quad[0], quad[3] - quad[1]))
    V = paper.unit(scene.camera.eye - P)
    assert np.array([probe.lit_at, probe.N, probe.V]) == pytest.approx(
        np.array([P, N, V]), abs=1e-3
    )

    for light, found in zip(scene.lights, probe.lights, strict=True):
        L = paper.arriving(light, P, scene.camera)[0]
        expected = np.array([L, 2 * (N @ L) * N - L, paper.unit(L + V)])
        assert np.array([found.L, found.R, found.H]) == pytest.approx(expected, abs=2e-3)
        alone = scene.replace(lights=[light], ambient=0)
        for term, other in ((found.diffuse, "specular"), (found.specular, "diffuse")):
            material = MATERIAL.replace(emissive=0, **{other: 0})
            at_corners = paper.lit(alone, material, positions[corners], normals[corners])
            value = (
                weights @ at_corners if shading == "gouraud" else paper.lit(alone, material, P, N)
            )
            assert term == pytest.approx(value, abs=2e-3) and term.max() > 0.005
    assert (*probe.emissive, *probe.ambient) == pytest.approx((0.02, 0, 0.03, 0.06, 0.03, 0.02))


@pytest.mark.parametrize(
    "settings",
    [
        {"shadows": True, "occlusion": True, "shading": "gouraud"},
        {"lighting": SHADERS / "examples" / "toon.glsl", "parameters": {"u_Bands": 2}},
        {"frag": SHADERS / "examples" / "rim.frag"},
        {"frag": SHADERS / "examples" / "marble.frag", "lights": []},
        {name: SHADERS / "examples" / f"explode.{name}" for name in ("vert", "geom", "frag")},
    ],
)
def test_the_terms_add_up_to_the_pixel_under_any_shader(offscreen, settings):
    scene = scene_of(**settings)
    probe = r.probe(scene, X, Y, offscreen=offscreen)
    total = (
        probe.emissive
        + probe.ambient
        + probe.other
        + sum(each.diffuse + each.specular for each in probe.lights)
    )
    assert total == pytest.approx(paper.linear(offscreen, scene)[Y, X, :3], abs=1e-4)
    assert probe.other.any() == ("frag" in settings)
    assert (probe.triangle is None) == (
        "geom" in settings or not offscreen.renderer.gpu.numbers_primitives
    )


def test_triangle_material_and_uv_in_a_large_mesh_far_from_the_origin(offscreen, primitive_ids):
    count = 200
    grid = np.dstack(np.meshgrid(*[np.linspace(0, 1, count + 1)] * 2)).reshape(-1, 2)
    first = (np.arange(count)[:, None] * (count + 1) + np.arange(count)).reshape(-1, 1)
    triangles = (first + np.array([0, 1, count + 2, 0, count + 2, count + 1])).reshape(-1, 3)
    parts = [
        Part(material="ab"[k % 2], triangles=range(k * 20000, (k + 1) * 20000)) for k in range(4)
    ]
    positions = np.hstack([2 * grid - 1, 0 * grid[:, :1]]) + 1e6
    mesh = r.Mesh(
        positions,
        triangles,
        uvs=grid,
        parts=parts,
        materials={"a": r.Material(), "b": r.Material()},
    )
    scene = paper.head_on(mesh, size=(800, 800))
    scene.camera.update(eye=(1e6, 1e6, 1e6 + 1), target=(1e6, 1e6, 1e6))
    for column, row, material in ((7, 120, "a"), (150, 199, "b"), (0, 0, "a")):
        # In the square's lower triangle.
        probe = r.probe(scene, 4 * column + 2, 799 - 4 * row, offscreen=offscreen)
        uv = (column + 2.5 / 4) / count, (row + 0.5 / 4) / count
        assert (probe.triangle, probe.material) == (2 * (row * count + column), material)
        assert probe.uv == pytest.approx(uv, abs=1e-5)
        assert probe.position - 1e6 == pytest.approx((2 * uv[0] - 1, 2 * uv[1] - 1, 0), abs=1e-4)


def test_the_background_is_none_and_outside_is_an_error(offscreen):
    assert r.probe(scene_of(), 0, 0, offscreen=offscreen) is None
    with pytest.raises(r.RendererError, match="outside the 64x48 picture"):
        r.probe(scene_of(), 64, 0, offscreen=offscreen)


@pytest.mark.parametrize("eye_angle", [0, 40, -89])
def test_falloff_against_the_equations(offscreen, fine_cosines, eye_angle):
    for lighting, angle_to_lobe in (("phong", 1), ("blinn-phong", 0.5)):
        plot = r.falloff(
            scene_of(lighting=lighting), MATERIAL, eye_angle=eye_angle, offscreen=offscreen
        )
        assert plot.angles[[0, 360, -1]].tolist() == [-90, 0, 90]
        lobe = np.maximum(np.cos(angle_to_lobe * np.radians(plot.angles + eye_angle)), 0) ** 9
        assert plot.diffuse == pytest.approx(
            np.outer(np.cos(np.radians(plot.angles)), MATERIAL.diffuse), abs=1e-4
        )
        assert plot.specular == pytest.approx(np.outer(lobe, MATERIAL.specular), abs=1e-3)


def test_falloff_runs_the_user_s_file_with_its_parameters():
    obj = r.Object(paper.square(), material=r.Material(diffuse=1, opacity=0.5))
    plot = r.falloff(
        r.Scene(obj, lighting=SHADERS / "examples" / "toon.glsl", parameters={"u_Bands": 4})
    )
    assert np.unique(plot.diffuse).tolist() == [0.25, 0.5, 0.75, 1]


@pytest.mark.parametrize("shading", ["flat", "gouraud", "phong"])
@pytest.mark.parametrize("side", ["front", "back", "mirrored"])
def test_the_corners_and_their_weights(offscreen, primitive_ids, shading, side):
    scene = scene_of(shading=shading)
    ball = scene.objects[2]
    if side == "back":
        scene.update(
            camera=r.Camera(eye=(0, 0, 0.5), target=(0, 0, 0)),
            lights=[r.PointLight(position=(0.1, 0, 0.3))],
        )
    if side == "mirrored":
        ball.scale = -1.2, 0.9, 1
    probe, (positions, normals) = r.probe(scene, X, Y, offscreen=offscreen), paper.placed(ball)
    hits = paper.cast(*paper.rays(scene.camera, scene.size), positions[ball.mesh.triangles])
    vertices = ball.mesh.triangles[hits.triangle[Y, X]]
    P, N = positions[vertices], normals[vertices] * (-1 if side == "back" else 1)
    assert np.array([corner.position for corner in probe.corners]) == pytest.approx(P, abs=1e-5)
    assert [corner.weight for corner in probe.corners] == pytest.approx(
        hits.weights[Y, X], abs=0.01
    )
    expected = np.array([probe.N] * 3) if shading == "flat" else N
    assert np.array([corner.N for corner in probe.corners]) == pytest.approx(expected, abs=1e-4)
    if shading == "gouraud":
        lit = paper.lit(scene.replace(ambient=0), MATERIAL.replace(emissive=0), P, N)
        assert np.array([corner.color for corner in probe.corners]) == pytest.approx(lit, abs=1e-3)
        mixed = sum(corner.weight * corner.color for corner in probe.corners)
        assert mixed + probe.ambient + probe.emissive == pytest.approx(probe.color, abs=2e-3)


def test_a_corner_has_its_light_before_textures_and_shadows(offscreen, primitive_ids):
    scene = scene_of(shading="gouraud")
    plain = r.probe(scene, X, Y, offscreen=offscreen)
    scene.objects[2].material = MATERIAL.replace(
        diffuse_map=r.Texture(pixels=np.full((2, 2, 3), 90, np.uint8))
    )
    scene.objects.append(r.Object(paper.square(), scale=9, translate=(0, 0, 6)))
    probe = r.probe(scene.replace(shadows=True), X, Y, offscreen=offscreen)
    assert not probe.lights[0].diffuse.any()
    assert np.array([c.color for c in probe.corners]) == pytest.approx(
        np.array([c.color for c in plain.corners])
    )


@pytest.mark.parametrize("offset", [0, 1e7])
def test_the_point_in_every_space(offscreen, offset):
    square = r.Object(paper.square(), scale=(2, 4, 1), translate=(offset + 0.5, 0, -1))
    camera = r.Camera(eye=(offset, 0, 4), target=(offset, 0, 0), fov=90, near=1, far=9)
    spaces = r.probe(
        r.Scene(square, camera=camera, size=(50, 50)), 27, 22, offscreen=offscreen
    ).spaces
    assert spaces.screen == pytest.approx((27.5, 22.5, 0.9), abs=1e-3)
    assert spaces.ndc == pytest.approx((0.1, 0.1, 0.8), abs=1e-4)
    assert spaces.clip == pytest.approx((0.5, 0.5, 4, 5), abs=1e-3)
    assert spaces.view == pytest.approx((0.5, 0.5, -5), abs=1e-3)
    assert spaces.world == pytest.approx((offset + 0.5, 0.5, -1), abs=1e-3)
    assert spaces.object == pytest.approx((0, 0.125, 0), abs=1e-3)
    assert spaces.normal_matrix == pytest.approx(np.diag([0.5, 0.25, 1]))
    whole = spaces.projection_matrix @ spaces.view_matrix @ spaces.model_matrix
    assert whole @ (*spaces.object, 1) == pytest.approx(spaces.clip, abs=1e-3)
