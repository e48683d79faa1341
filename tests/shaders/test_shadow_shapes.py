"""Where shadows fall and what they take away, against rays cast at the lights."""

import numpy as np
import paper
import pytest

import renderer as r

SHADINGS = ("flat", "gouraud", "phong")
MATTE = r.Material(diffuse=1, specular=0)


def panel(material=MATTE, **placement):
    return r.Object(paper.square(), material=material, **placement)


def triangles_of(*objects):
    return np.vstack([paper.placed(obj)[0][obj.mesh.triangles] for obj in objects])


def reaches(light, P, scene):
    """Return where nothing lies between P and the light."""
    L = np.broadcast_to(paper.arriving(light, P, scene.camera)[0], P.shape)
    length = np.inf if light.type == "directional" else np.linalg.norm(light.position - P, axis=-1)
    return paper.cast(P + 1e-6 * L, L, triangles_of(*scene.objects)).distance >= length


def ray_traced(scene, material):
    """Return the picture of flat-sided objects, the pixels that are clear of all edges, and each
    light's shadow.
    """
    corners = triangles_of(*scene.objects)
    origins, directions = paper.rays(scene.camera, scene.size)
    hits = paper.cast(origins, directions, corners)
    P = origins + directions * np.nan_to_num(hits.distance, posinf=0)[..., None]
    N = paper.unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))[
        hits.triangle
    ]
    N *= -np.sign(paper.dot(N, directions))
    color, clear, shadows = 0, (hits.triangle >= 0) & paper.interior(hits.triangle // 2), []
    for light in scene.lights:
        lit = reaches(light, P, scene) | (not light.shadow)
        color = color + np.where(
            lit[..., None], paper.lit(scene.replace(lights=[light]), material, P, N), 0
        )
        clear &= paper.interior(lit)
        shadows.append(~lit)
    return color, clear, shadows


@pytest.mark.parametrize("side", ["front", "back"])
@pytest.mark.parametrize("shading", SHADINGS)
def test_each_light_loses_its_own_diffuse_and_specular_terms(offscreen, shading, side):
    texel = np.array([[[250, 160, 200]]], np.uint8)
    plain = r.Material(diffuse=paper.decode(texel[0, 0] / 255), specular=0.5, shininess=4)
    textured = plain.replace(diffuse=1, diffuse_map=texel)
    lights = [
        r.DirectionalLight(direction=(0, 1, -2), color=(0.1, 0.1, 0.4), shadow=False),
        r.DirectionalLight(direction=(1, 0.2, -1), color=(0.5, 0.2, 0.1)),
        r.DirectionalLight(direction=(-1, -0.4, -1), color=(0.1, 0.5, 0.2)),
    ]
    wall = panel(textured, rotate=(0, 180 if side == "back" else 0, 0))
    blocker = panel(textured, scale=0.25, translate=(0, 0, 0.5))
    scene = paper.head_on(
        wall, blocker, size=(64, 64), lights=lights, shadows=True, shading=shading
    )
    color, clear, shadows = ray_traced(scene, plain)
    assert min((clear & shadow).sum() for shadow in shadows[1:]) > 100
    assert np.abs(paper.linear(offscreen, scene)[..., :3] - color)[clear].max() < 0.005


@pytest.mark.parametrize(
    "turn", [(0, 0, 0), (0, 90, 0), (0, 180, 0), (0, 270, 0), (90, 0, 0), (270, 0, 0)]
)
def test_two_lamps_in_the_middle_of_a_scene_cast_shadows_in_all_six_directions(offscreen, turn):
    right, up, ahead = paper.rotation(turn).T * [[1], [1], [-1]]
    walls = [panel(rotate=turn, translate=side * ahead) for side in (1, -1)]
    blocker = panel(rotate=turn, scale=0.12, translate=0.5 * ahead + 0.05 * up)
    lamps = [
        r.PointLight(position=0.2 * right, color=(1, 0, 0)),
        r.PointLight(position=-0.2 * right, color=(0, 1, 0)),
    ]
    camera = r.Camera(eye=-0.8 * ahead - 0.7 * up, target=ahead, up=up, fov=40)
    scene = paper.head_on(*walls, blocker, size=(64, 64), camera=camera, lights=lamps, shadows=True)
    color, clear, shadows = ray_traced(scene, MATTE)
    assert min((clear & shadow).sum() for shadow in shadows) > 100
    assert np.abs(paper.linear(offscreen, scene)[..., :3] - color)[clear].max() < 0.005


@pytest.mark.parametrize("turn", [0, 90])
def test_seen_close_up_an_edge_is_a_steady_ramp_in_the_right_place(offscreen, turn):
    across, up, _ = paper.rotation((0, 0, turn)).T
    # Its shadow ends at the origin.
    blocker = panel(scale=0.25, translate=-0.75 * across + (0, 0, 0.5))
    light = r.DirectionalLight(direction=across - (0, 0, 1), intensity=2**0.5)
    camera = r.Camera(eye=(0, 0, 0.025), target=(0, 0, 0), up=up, fov=90, projection="orthographic")
    scene = paper.head_on(
        panel(), blocker, size=(100, 100), camera=camera, lights=[light], shadows=True
    )
    row = paper.linear(offscreen, scene)[50, :, 0]
    assert np.diff(row).min() > -0.005
    # No light or shadow strays by more than 20 pixels, which is half a percent of the wall's width.
    assert row[:30] == pytest.approx(0, abs=0.002) and row[70:] == pytest.approx(1, abs=0.002)


@pytest.mark.parametrize("ninths", [1, 2, 4, 8])
def test_a_translucent_surface_takes_its_opacity_from_the_light(offscreen, ninths):
    blocker = panel(MATTE.replace(opacity=ninths / 9), scale=0.25, translate=(-0.5, 0, 0.5))
    light = r.DirectionalLight(direction=(1, 0, -1), intensity=2**0.5)
    color = paper.linear(offscreen, paper.head_on(panel(), blocker, lights=[light], shadows=True))
    assert color[14:18, 14:18, 0] == pytest.approx(1 - ninths / 9, abs=0.02)


def pillar():
    """Return eight flat sides that stand for a cylinder of radius 1 round Y.

    One of them faces +Z.
    """
    angles = np.radians(22.5 + 45 * np.arange(8))
    ring = np.column_stack([np.sin(angles), np.zeros(8), np.cos(angles)])
    a, b = np.arange(8), np.roll(np.arange(8), -1)
    triangles = np.column_stack([a, b, b + 8, a, b + 8, a + 8]).reshape(-1, 3)
    up = np.array([0, 1.5, 0])
    return r.Object(
        r.Mesh(np.vstack([ring - up, ring + up]), triangles, np.vstack([ring, ring])),
        material=MATTE,
    )


def on_the_front_of_the_pillar(scene):
    """Return the point and the interpolated normal in each pixel, and the pixels that show its
    middle side.
    """
    P = paper.rays(scene.camera, scene.size)[0] * (1, 1, 0) + (0, 0, np.cos(np.pi / 8))
    return P, paper.unit(P * (1, 0, 1)), np.abs(P[..., 0]) < np.sin(np.pi / 8) - 0.04


def test_light_ends_where_the_smooth_surface_turns_away_and_not_at_a_facet(offscreen):
    # The side that is seen faces just away from it, but its normals do not.
    L = paper.unit([1, 0, -0.05])
    scene = paper.head_on(
        pillar(), size=(64, 64), lights=[r.DirectionalLight(direction=-L)], shadows=True
    )
    _, N, side = on_the_front_of_the_pillar(scene)
    lambert = np.maximum(N @ L, 0)[side]
    assert lambert.max() > 0.25
    assert paper.linear(offscreen, scene)[side][:, 0] == pytest.approx(lambert, abs=0.02)


def test_a_shadow_on_a_coarse_mesh_lies_between_those_on_the_facet_and_on_the_smooth_surface(
    offscreen,
):
    awning = panel(rotate=(90, 0, 0), scale=0.5, translate=(0, 1.2, 1.6))
    light = r.DirectionalLight(direction=(0, -1, -1))
    scene = paper.head_on(pillar(), awning, size=(64, 64), lights=[light], shadows=True)
    P, N, side = on_the_front_of_the_pillar(scene)
    on_facet, on_cylinder = reaches(light, P, scene), reaches(light, N + P * (0, 1, 0), scene)
    agreed = (
        side & (on_facet == on_cylinder) & paper.interior(on_facet) & paper.interior(on_cylinder)
    )
    assert 300 < on_facet[agreed].sum() < agreed.sum() - 300
    expected = np.where(on_facet, N @ -paper.unit(light.direction), 0)
    assert paper.linear(offscreen, scene)[agreed][:, 0] == pytest.approx(
        expected[agreed], abs=0.005
    )


def signpost(eye, lights, **settings):
    """Return a square that stands on the ground, at Y = -1, before a white background."""
    camera = r.Camera(eye=eye, target=(0, -1, -2), fov=50)
    return paper.head_on(
        panel(), size=(96, 96), camera=camera, lights=lights, ground=True, background=1, **settings
    )


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
def test_the_ground_darkens_by_the_share_of_its_light_that_is_blocked(offscreen, projection):
    lights = [
        r.DirectionalLight(direction=(-0.5, -1, -1), intensity=0.3, shadow=False),
        # Low, so that its shadow leaves the scene's bounds.
        r.DirectionalLight(direction=(0.2, -0.4, -1)),
        r.PointLight(position=(2, 5, 3), intensity=4, attenuation=(1, 0, 0.1)),
        r.DirectionalLight(direction=(0, 1, 0.2), shadow=False),  # from under the ground
    ]
    scene = signpost((3, 5, -6), lights, ambient=0.1, sky_light=0.2, ground_light=0.9)
    scene.camera.projection = projection
    origins, directions = paper.rays(scene.camera, scene.size)
    P = origins + directions * ((-1 - origins[..., 1]) / directions[..., 1])[..., None]
    missed = paper.cast(origins, directions, triangles_of(*scene.objects)).triangle < 0
    clear, arrives, total = missed & paper.interior(missed), 0.1 + 0.2, 0.1 + 0.2
    for light in lights:
        L, E = paper.arriving(light, P, scene.camera)
        direct = E[..., 0] * np.maximum(L[..., 1], 0)
        lit = reaches(light, P, scene) | (not light.shadow)
        arrives, total = arrives + np.where(lit, direct, 0), total + direct
        clear &= paper.interior(lit)
    assert (arrives < total)[clear].sum() > 300
    assert paper.linear(offscreen, scene)[clear][:, 0] == pytest.approx(
        (arrives / total)[clear], abs=0.005
    )


def test_from_below_the_ground_hides_nothing(offscreen):
    scene = signpost((3, -6, -6), [r.DirectionalLight(direction=(0.2, -0.4, -1))])
    frame = offscreen.render(scene, ["id", "linear"], image=False)
    assert frame.linear[(frame.id == 0) & paper.interior(frame.id)] == pytest.approx(1, abs=0.002)
