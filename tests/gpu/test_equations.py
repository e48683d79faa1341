"""The GPU's pixels against the equations, in linear light."""

import numpy as np
import paper
import pytest

import renderer as r
from renderer.scene.lights import Beam, Light

SHADINGS = ("flat", "gouraud", "phong")
LIGHTINGS = ("lambert", "phong", "blinn-phong", "normalized-blinn-phong")
TOLERANCE = 0.003


def stage(top=np.pi, **settings):
    mesh, quads = paper.ball(top=top)
    material = r.Material(
        diffuse=(0.7, 0.3, 0.15), specular=(0.4, 0.5, 0.6), shininess=12, emissive=(0.02, 0, 0.04)
    )
    obj = r.Object(
        mesh,
        scale=(1.3, 0.6, 0.9),
        rotate=(25, 40, -15),
        translate=(0.2, -0.1, 0.3),
        material=material,
    )
    lights = [
        r.PointLight(
            position=(3, 4, 5), color=(1, 0.9, 0.8), intensity=1.5, attenuation=(1, 0.05, 0.01)
        ),
        r.DirectionalLight(direction=(1, 0.3, -0.8), color=(0.2, 0.3, 0.5)),
    ]
    defaults = {"lights": lights, "ambient": (0.1, 0.12, 0.08), "size": (200, 150), "samples": 0}
    return r.Scene(
        obj, camera=r.Camera(eye=(0.5, 1, 4), target=(0.2, 0, 0), fov=35), **defaults | settings
    ), quads


def expected(scene, quads):
    """Return the colours, the pixels that are well inside one face, and those that show a back
    face.
    """
    obj = scene.objects[0]
    positions, normals = paper.placed(obj)
    origins, directions = paper.rays(scene.camera, scene.size)
    hits = paper.cast(origins, directions, positions[obj.mesh.triangles])
    corners, weights = obj.mesh.triangles[hits.triangle], hits.weights[..., None]
    quad = positions[quads[hits.triangle]]
    face_normal = paper.unit(
        np.cross(quad[..., 2, :] - quad[..., 0, :], quad[..., 3, :] - quad[..., 1, :])
    )
    face_normal *= np.sign(np.prod(obj.scale))
    side = -np.sign(paper.dot(face_normal, directions))
    with np.errstate(invalid="ignore"):
        if scene.shading == "flat":
            color = paper.lit(scene, obj.material, quad.mean(axis=-2), side * face_normal)
        elif scene.shading == "gouraud":
            at_corners = paper.lit(
                scene, obj.material, positions[corners], side[..., None] * normals[corners]
            )
            color = (at_corners * weights).sum(axis=-2)
        else:
            P, N = (
                (positions[corners] * weights).sum(axis=-2),
                side * paper.unit((normals[corners] * weights).sum(axis=-2)),
            )
            color = paper.lit(scene, obj.material, P, N)
    inside = (hits.triangle >= 0) & paper.interior(hits.triangle // 2)
    if scene.shading == "phong":  # a highlight ends abruptly where N.L = 0
        for light in scene.lights:
            inside &= np.abs(paper.dot(N, paper.arriving(light, P, scene.camera)[0]))[..., 0] > 2e-3
    return color, inside, inside & (side[..., 0] < 0)


def assert_follows_the_equations(offscreen, scene, quads):
    color, inside, _ = expected(scene, quads)
    assert inside.sum() > 2000
    assert np.abs(paper.linear(offscreen, scene)[..., :3] - color)[inside].max() < TOLERANCE


@pytest.mark.parametrize("lighting", LIGHTINGS)
@pytest.mark.parametrize("shading", SHADINGS)
def test_each_shading_with_each_lighting(offscreen, shading, lighting):
    assert_follows_the_equations(offscreen, *stage(shading=shading, lighting=lighting))


@pytest.mark.parametrize("shading", SHADINGS)
def test_a_mirrored_object(offscreen, shading):
    scene, quads = stage(shading=shading)
    scene.objects[0].scale = -1.3, 0.6, 0.9
    assert_follows_the_equations(offscreen, scene, quads)


@pytest.mark.parametrize("shading", SHADINGS)
def test_back_faces_are_lit(offscreen, shading):
    scene, quads = stage(top=1.9, shading=shading)
    scene.objects[0].rotate = -80, 10, 0
    assert expected(scene, quads)[2].sum() > 2000
    assert_follows_the_equations(offscreen, scene, quads)


@pytest.mark.parametrize("shading", SHADINGS)
def test_sixteen_lights_of_every_kind(offscreen, shading):
    rng = np.random.default_rng(1)
    lights = []
    for number in range(16):
        place = rng.normal(size=3) + np.array([0, 1, 4])
        common = {"color": rng.uniform(0, 0.2, 3), "follow_camera": number % 4 == 0}
        lights.append(
            [
                r.DirectionalLight(direction=-place, **common),
                r.PointLight(position=place, attenuation=(0.5, 0.1, 0.02), **common),
                r.SpotLight(position=place, direction=-place, angle=12, softness=0.7, **common),
            ][number % 3]
        )
    assert_follows_the_equations(offscreen, *stage(shading=shading, lights=lights))


def test_a_seventeenth_light_is_refused(offscreen):
    with pytest.raises(r.RendererError, match="may have 16, not 17"):
        offscreen.render(stage(lights=[r.PointLight()] * 17)[0])


def test_an_orthographic_camera(offscreen):
    scene, quads = stage()
    scene.camera.projection = "orthographic"
    assert_follows_the_equations(offscreen, scene, quads)


def test_no_lights_leaves_the_materials_own_ambient(offscreen):
    scene, quads = stage(lights=[])
    scene.objects[0].material.ambient = 0.9, 0.1, 0.5
    assert_follows_the_equations(offscreen, scene, quads)


@pytest.mark.parametrize(("scale", "offset"), [(1e-7, 0), (1e7, 0), (1e-2, 3e7)])
@pytest.mark.parametrize("shading", SHADINGS)
def test_size_and_distance_from_the_origin_do_not_matter(offscreen, shading, scale, offset):
    mesh, _ = paper.ball()
    moved = r.Mesh(mesh.positions * scale + offset, mesh.triangles, mesh.normals, faces=mesh.faces)
    near, far = (
        offscreen.render(r.Scene(m, shading=shading, size=(96, 96), ground=True)).image
        for m in (mesh, moved)
    )
    assert near.std() > 10
    assert (np.abs(near.astype(int) - far) > 2).mean() < 0.002


def test_the_nearer_surface_wins_in_either_order(offscreen):
    red = r.Object(
        paper.square(), material=r.Material(diffuse=(1, 0, 0), unlit=True), translate=(0, 0, 0.01)
    )
    blue = r.Object(paper.square(), material=r.Material(diffuse=(0, 0, 1), unlit=True))
    for objects in ([red, blue], [blue, red]):
        assert (offscreen.render(paper.head_on(objects)).image == (255, 0, 0, 255)).all()


@pytest.mark.parametrize("shading", SHADINGS)
def test_vertex_colours_are_srgb(offscreen, shading):
    scene = paper.head_on(
        paper.square(colors=[[0.5, 0.2, 1]] * 4), shading=shading, lighting="lambert"
    )
    assert paper.linear(offscreen, scene)[16, 16, :3] == pytest.approx(
        paper.decode([0.5, 0.2, 1]), abs=1e-4
    )


def test_sky_and_ground_light(offscreen):
    # N.y is 1/2.
    tilted = r.Object(paper.square(), rotate=(-30, 0, 0), material=r.Material(diffuse=0.5))
    scene = paper.head_on(tilted, lights=[], sky_light=(0.8, 0, 0), ground_light=(0, 0.8, 0))
    assert paper.linear(offscreen, scene)[16, 16, :3] == pytest.approx([0.3, 0.1, 0], abs=1e-4)


@pytest.mark.parametrize(
    ("color", "exposure", "tone_map", "result"),
    [
        ((0.1, 0.2, 0.7), 1, False, (0.2, 0.4, 1.4)),
        # Below the knee the curve only takes off 0.04.
        ((0.2, 0.4, 0.6), 0, True, (0.16, 0.36, 0.56)),
        ((1, 1, 1), 1, True, [1 - 0.24**2 / (1.96 + 1 - 2 * 0.76)] * 3),
    ],
)
def test_exposure_and_tone_mapping(offscreen, color, exposure, tone_map, result):
    glowing = r.Object(paper.square(), material=r.Material(diffuse=color, unlit=True))
    scene = paper.head_on(glowing, exposure=exposure, tone_map=tone_map)
    frame = offscreen.render(scene, "linear")
    assert frame.linear[16, 16, :3] == pytest.approx(result, abs=1e-4)
    assert paper.decode(frame.image[16, 16, :3] / 255) == pytest.approx(
        np.minimum(result, 1), abs=0.01
    )


def test_a_new_type_of_light_is_drawn_by_its_beam_or_refused(offscreen):
    class Unknown(Light):
        type = "unknown"

    class Bulb(Unknown):
        def beam(self):
            return Beam(position=(0, 0, 2), attenuation=(0, 0, 1))

    scene = paper.head_on(paper.square(), lighting="lambert", lights=[Bulb()], size=(33, 33))
    assert paper.linear(offscreen, scene)[16, 16, 0] == pytest.approx(0.7 / 4, abs=1e-4)
    with pytest.raises(r.RendererError, match="Unknown cannot be drawn"):
        offscreen.render(scene.replace(lights=[Unknown()]))
