import numpy as np
import paper
import pytest

import renderer as r
from renderer.bundled import ASSETS
from renderer.render.draw_meshes import Draws

BLOCKER = np.array([[-0.5, 0.6, 0.4], [0.6, 0.8, 0.3], [0.1, 0.5, -0.6]])
FLOOR = np.array([[-2, 0, 2], [2, 0, 2], [2, 0, -2], [-2, 0, -2]])
WHITE = {"diffuse": 1, "specular": 0}


def light_of(kind, scale=1):
    return {
        "directional": r.DirectionalLight(direction=(0.7, -1, 0.3)),
        "far point": r.PointLight(position=np.multiply((-4, 6, 1), scale)),
        "near point": r.PointLight(position=np.multiply((-0.4, 1.4, 0), scale)),
        "spot": r.SpotLight(
            position=np.multiply((-1, 2, 0), scale), direction=(0.5, -1, 0), angle=50
        ),
    }[kind]


def yard(light, scale=1, **settings):
    floor = r.Object(r.Mesh(FLOOR * scale, [[0, 1, 2], [0, 2, 3]]), material=r.Material(**WHITE))
    camera = r.Camera(eye=np.multiply((1, 4, 4), scale), target=(0, 0, 0), fov=40)
    defaults = {
        "shadows": True,
        "samples": 0,
        "size": (160, 120),
        "ambient": 0,
        "lighting": "lambert",
    }
    return r.Scene(
        floor,
        r.Mesh(BLOCKER * scale, [[0, 1, 2]]),
        lights=[light],
        camera=camera,
        **defaults | settings,
    )


def by_ray_casting(scene, blocker):
    """Return the floor's pixels that are clearly in shadow, and those clearly out of it."""
    origins, directions = paper.rays(scene.camera, scene.size)
    floor = scene.objects[0].mesh
    hits = paper.cast(origins, directions, [*floor.positions[floor.triangles], blocker])
    P = origins + directions * np.nan_to_num(hits.distance, posinf=0)[..., None]
    L = np.broadcast_to(paper.arriving(scene.lights[0], P, scene.camera)[0], P.shape)
    labels = np.where(
        np.isin(hits.triangle, (0, 1)), 1 + (paper.cast(P, L, [blocker]).triangle < 0), 0
    )
    dark, bright = ((labels == label) & paper.interior(labels) for label in (1, 2))
    assert dark.sum() > 100 and bright.sum() > 1000
    return dark, bright


def assert_outline(offscreen, scene, blocker):
    dark, bright = by_ray_casting(scene, blocker)
    shadowed, open_ = (
        paper.linear(offscreen, scene.replace(shadows=on))[:, :, 0] for on in (True, False)
    )
    assert shadowed[dark].max() < 1e-3 < 0.1 < open_[dark].mean()
    assert np.abs(shadowed - open_)[bright].max() < 1e-3


@pytest.mark.parametrize("scale", [1e-5, 1, 1e5])
@pytest.mark.parametrize("kind", ["directional", "far point", "near point", "spot"])
def test_outline_against_ray_casting(offscreen, kind, scale):
    assert_outline(offscreen, yard(light_of(kind, scale), scale), BLOCKER * scale)


@pytest.mark.parametrize("shading", ["flat", "gouraud"])
def test_outline_under_the_other_shadings(offscreen, shading):
    assert_outline(offscreen, yard(light_of("directional"), shading=shading), BLOCKER)


def test_a_shadow_follows_a_vertex_shader_and_its_time(offscreen, tmp_path):
    (tmp_path / "slide.vert").write_text(
        "attribute vec4 a_Position; uniform mat4 u_MvpMatrix; uniform float u_Time;"
        "void main() { gl_Position = u_MvpMatrix * (a_Position + vec4(u_Time, 0, 0, 0)); }"
    )
    scene = yard(light_of("directional"))
    scene.objects[1].vert = tmp_path / "slide.vert"
    for scene.time in (0.5, -0.7):
        assert_outline(offscreen, scene, BLOCKER + np.array([scene.time, 0, 0]))


@pytest.mark.parametrize(("alpha", "through"), [(0, 1), (255, 0), (85, 2 / 3)])
def test_a_cut_out_casts_as_much_shadow_as_its_alpha(offscreen, alpha, through):
    scene = yard(light_of("directional"))
    scene.objects[1].material = r.Material(diffuse_map=np.full((2, 2, 4), alpha, np.uint8))
    dark, bright = by_ray_casting(scene, BLOCKER)
    color = paper.linear(offscreen, scene)[:, :, 0]
    assert color[dark] / color[bright].mean() == pytest.approx(through, abs=0.02)


@pytest.mark.parametrize("model", ["sphere", "ball", "gem"])
def test_a_convex_model_does_not_shadow_itself(offscreen, model):
    scene = r.Scene(
        r.load(ASSETS / "models" / f"{model}.obj"), size=(128, 128), samples=0, lighting="lambert"
    )
    shadowed, open_ = (paper.linear(offscreen, scene.replace(shadows=on)) for on in (True, False))
    # The coarse one's edges do overhang.
    assert np.abs(shadowed - open_).max() < (0.15 if model == "sphere" else 0.02)


def test_the_ground_takes_the_lost_share_of_light_from_the_background(offscreen):
    scene = yard(light_of("directional"), ambient=0.25, background=(0.8, 0.8, 0.8), ground=True)
    dark, bright = by_ray_casting(scene, BLOCKER)
    scene.objects[0].scale = 1e-4  # a speck that keeps the ground at the floor's height
    color = paper.linear(offscreen, scene)[:, :, 0]
    direct = -paper.unit(scene.lights[0].direction)[1]
    assert np.median(color[dark]) == pytest.approx(0.8 * 0.25 / (0.25 + direct), abs=0.003)
    assert np.median(color[bright]) == pytest.approx(0.8)


def test_maps_are_redrawn_only_when_a_light_or_an_object_moves(offscreen, monkeypatch):
    calls, draw = [], Draws.draw
    monkeypatch.setattr(Draws, "draw", lambda *args: calls.append(draw(*args)))
    scene = yard(light_of("spot"))
    changes = [
        (lambda: None, 1),
        (lambda: scene.camera.update(eye=(3, 3, 3)), 0),
        (lambda: scene.lights[0].update(color="red"), 0),
        (lambda: scene.lights[0].update(position=(0, 3, 0)), 1),
        (lambda: scene.objects[1].update(translate=(0.1, 0, 0)), 1),
    ]
    for change, redraws in changes:
        calls.clear()
        change()
        offscreen.render(scene)
        assert len(calls) == redraws


@pytest.mark.parametrize(("shading", "count"), [("phong", 16), ("gouraud", 5), ("flat", 5)])
def test_many_lights_cast_at_once(offscreen, shading, count):
    scene = yard(light_of("directional"), shading=shading)
    one = paper.linear(offscreen, scene)
    scene.lights = [scene.lights[0].replace(intensity=1 / count)] * count
    assert (np.abs(paper.linear(offscreen, scene) - one) > 0.01).mean() < 0.005


def test_one_more_than_the_varyings_allow_is_refused(offscreen):
    scene = yard(light_of("directional"), shading="gouraud")
    with pytest.raises(r.RendererError, match="at most 5 lights can cast shadows"):
        offscreen.render(scene.replace(lights=scene.lights * 6))


def test_occlusion_darkens_only_the_ambient_term_and_only_in_creases(offscreen):
    floor = r.Object(
        paper.square(), rotate=(-90, 0, 0), translate=(0, -1, 1), material=r.Material(**WHITE)
    )
    wall = r.Object(paper.square(), material=r.Material(**WHITE))
    camera = r.Camera(eye=(0, 3, 4), target=(0, -1, 0))
    scene = r.Scene(
        floor, wall, camera=camera, size=(96, 96), samples=0, occlusion=True, ambient=1, lights=[]
    )
    column = paper.linear(offscreen, scene)[:, 48, 0]
    # A wall hides half of the sky from the floor at its foot.
    assert 0.45 < column[47:49].mean() < 0.85
    assert column[10] == column[85] == pytest.approx(1, abs=0.01)
    scene.update(ambient=0, lights=None)
    assert (
        np.abs(
            paper.linear(offscreen, scene) - paper.linear(offscreen, scene.replace(occlusion=False))
        ).max()
        < 1e-5
    )


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
@pytest.mark.parametrize("kind", ["directional", "high point", "high spot"])
@pytest.mark.parametrize("floor", [50, 2000])
def test_a_small_shadow_on_a_large_floor_is_as_sharp(offscreen, request, floor, kind, projection):
    if floor > 50:  # its corners are clipped, and their rounding grows to whole pixels
        request.getfixturevalue("fine_grid")
    place = np.multiply((-0.6, 1, 0.1), floor)
    light = {
        "directional": light_of("directional"),
        "high point": r.PointLight(position=place),
        "high spot": r.SpotLight(position=place, direction=-place, angle=55),
    }[kind]
    scene = yard(light)
    scene.camera.projection = projection
    scene.objects[0].mesh.positions = FLOOR * floor
    assert_outline(offscreen, scene, BLOCKER)


def test_so_is_one_on_the_ground_of_a_large_scene(offscreen):
    scene = yard(light_of("directional"), ambient=0.25, background=(0.8, 0.8, 0.8), ground=True)
    dark, bright = by_ray_casting(scene, BLOCKER)
    scene.objects[0].translate = 0, 0, 500
    color = paper.linear(offscreen, scene)[:, :, 0]
    assert color[dark].max() < 0.2 and color[bright].min() > 0.79


@pytest.mark.parametrize("samples", [0, 4])
@pytest.mark.parametrize("scale", [1e-4, 1, 1e4])
def test_no_sun_gets_into_a_closed_room_where_its_walls_meet(offscreen, samples, scale):
    room = r.Object(r.load("shape:cube"), scale=scale)
    eye = scale * np.array([0.3, 0, 0.2])
    slanted = np.random.default_rng(1).normal(size=(4, 3))
    for direction in (*slanted, (0.1, -1, -0.3), (0.01, -1, 0), (1, -1, 0)):
        # It looks at the walls that face the sun.
        camera = r.Camera(eye=eye, target=eye + scale * np.array(direction), fov=120)
        sun = r.DirectionalLight(direction=direction)
        scene = r.Scene(room, lights=sun, camera=camera, ambient=0, shadows=True)
        picture = paper.linear(offscreen, scene.replace(size=(160, 120), samples=samples))
        assert picture[:, :, :3].max() < 0.003


@pytest.mark.parametrize("direction", [(1, -1, -1), (0.5, -0.4, -1), (0.4, -1.2, -0.15)])
def test_nor_under_walls_that_stand_on_a_wider_floor(offscreen, direction):
    house = r.Object(r.load("shape:cube"), translate=(0, 0.9, 0))
    land = r.Object(r.load("shape:plane"), scale=4)
    camera = r.Camera(eye=(0.3, 1, -0.3), target=(-0.5, 0, 0.5), fov=110)
    sun = r.DirectionalLight(direction=direction)
    scene = r.Scene(house, land, lights=sun, camera=camera, ambient=0, shadows=True)
    assert paper.linear(offscreen, scene.replace(size=(400, 300)))[:, :, :3].max() < 0.003


def test_a_shadow_on_a_floor_keeps_its_soft_edge(offscreen):
    scene = yard(light_of("directional"), size=(640, 480))
    picture = paper.linear(offscreen, scene)[:, :, 0]
    full = 1 / np.linalg.norm((0.7, -1, 0.3))
    dark, _ = by_ray_casting(scene, BLOCKER)
    ys, xs = np.nonzero(dark)
    around = picture[ys.min() - 3 : ys.max() + 4, xs.min() - 3 : xs.max() + 4] / full
    for low in (0.05, 0.35):
        assert ((around > low) & (around < low + 0.25)).sum() > 20


@pytest.mark.parametrize("light", ["directional", "near point"])
def test_a_lit_corner_has_no_dark_line(offscreen, light):
    cube = r.load("shape:cube")
    is_far = (cube.positions[cube.triangles] == -1).all(axis=1).any(axis=1)
    sun, lamp = r.DirectionalLight(direction=(-0.5, -0.8, -0.3)), r.PointLight(position=(0, 0.3, 0))
    scene = r.Scene(r.Mesh(cube.positions, cube.triangles[is_far]), size=(200, 150), ambient=0)
    scene.update(lights=sun if light == "directional" else lamp, lighting="lambert")
    scene.camera.update(eye=(0.3, 0, 0.8), target=(-1, -1, -1), fov=60)
    shadowed, open_ = (paper.linear(offscreen, scene.replace(shadows=on)) for on in (True, False))
    assert (shadowed < 0.8 * open_).any(axis=2).sum() < 10
