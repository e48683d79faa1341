import itertools

import numpy as np
import paper
import pytest

import renderer as r
from renderer.render import draw_meshes
from renderer.render.speedups import fragment_list, layers

LAYERS = [((1, 0, 0), 0.3), ((0, 1, 0), 0.5), ((0.2, 0.2, 1), 0.7)]


@pytest.fixture(autouse=True, params=["peeled", "listed"])
def method(request, monkeypatch):
    monkeypatch.setattr(fragment_list, "LIST_FROM", 0 if request.param == "listed" else 10**9)


def pane(color, opacity, **placement):
    return r.Object(
        paper.square(), material=r.Material(diffuse=color, opacity=opacity, unlit=True), **placement
    )


def over(*front_to_back):
    total = np.zeros(4)
    for color, alpha in front_to_back:
        total += (1 - total[3]) * alpha * np.array([*color, 1])
    return np.array([*total[:3] / total[3], total[3]])


@pytest.mark.parametrize("background", [((0, 0, 0), 0), ((0.3, 0.3, 0.1), 1)])
@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_three_layers_in_every_order(offscreen, order, background):
    panes = [pane(*LAYERS[k], translate=(0, 0, -0.1 * k)) for k in order]
    scene = paper.head_on(panes, background=(*background[0], background[1]), samples=4)
    assert paper.linear(offscreen, scene)[16, 16] == pytest.approx(
        over(*LAYERS, background), abs=0.003
    )


@pytest.mark.parametrize("shading", ["flat", "gouraud", "phong"])
def test_panes_that_cross(offscreen, shading):
    scene = paper.head_on(
        pane(*LAYERS[0], rotate=(0, 30, 0)), pane(*LAYERS[1], rotate=(0, -30, 0)), shading=shading
    )
    color = paper.linear(offscreen, scene)
    assert color[16, 10] == pytest.approx(over(LAYERS[0], LAYERS[1]), abs=0.003)
    assert color[16, 22] == pytest.approx(over(LAYERS[1], LAYERS[0]), abs=0.003)


def test_each_pixel_gets_its_own_number_of_layers(offscreen):
    panes = [pane((1, 1, 1), 0.1, translate=(k / 8, 0, -0.01 * k)) for k in range(16)]
    alpha = paper.linear(offscreen, paper.head_on(panes))[16, ::2, 3]
    assert alpha == pytest.approx(1 - 0.9 ** np.arange(1, 17), abs=0.003)


def test_an_opaque_surface_hides_what_is_behind_it(offscreen):
    wall = (0.5, 0.5, 0.5), 1
    scene = paper.head_on(
        [
            pane(*layer, translate=(0, 0, -0.1 * k))
            for k, layer in enumerate([LAYERS[0], wall, LAYERS[1]])
        ]
    )
    assert paper.linear(offscreen, scene)[16, 16] == pytest.approx(over(LAYERS[0], wall), abs=0.003)


def test_a_cut_out_has_no_fringe_of_its_hidden_colour(offscreen):
    pixels = np.array([[[0, 255, 0, 255], [255, 0, 255, 0]]], np.uint8)
    leaf = r.Object(
        paper.square(),
        material=r.Material(
            diffuse=1, diffuse_map=r.Texture(pixels=pixels, clamp=True), unlit=True
        ),
    )
    row = paper.linear(offscreen, paper.head_on(leaf))[16]
    assert row[:, 3] == pytest.approx(np.clip(1.5 - (np.arange(32) + 0.5) / 16, 0, 1), abs=0.01)
    assert np.abs(row[row[:, 3] > 0.02, :3] - (0, 1, 0)).max() < 0.01


def test_the_inside_of_a_solid_shows_through_its_window(offscreen):
    from renderer.scene.mesh import Part

    corners = [[0, 0, -1], [-1, -1, 0], [1, -1, 0], [0, 1, 0]]
    parts = [
        Part(material="glass", triangles=range(1)),
        Part(material="wall", triangles=range(1, 4)),
    ]
    materials = {
        "glass": r.Material(diffuse=(1, 0, 0), opacity=0.5, unlit=True),
        "wall": r.Material(diffuse=(0, 0, 1), unlit=True),
    }
    solid = r.Mesh(
        corners, [[1, 2, 3], [0, 2, 1], [0, 3, 2], [0, 1, 3]], parts=parts, materials=materials
    )
    assert paper.linear(offscreen, paper.head_on(solid))[20, 16] == pytest.approx(
        [0.5, 0, 0.5, 1], abs=0.003
    )


def stack(count, opacity, kind):
    """Return panes of many colours in a random order, and each one's colour and opacity from front
    to back.
    """
    rng = np.random.default_rng(count)
    colors, order = rng.uniform(0, 1, (count, 3)), rng.permutation(count)
    if kind == "objects":
        objects = [pane(colors[k], opacity, translate=(0, 0, -k / count)) for k in order]
    else:
        corners = np.vstack([paper.square().positions - (0, 0, k / count) for k in order])
        triangles = (paper.square().triangles + 4 * np.arange(count)[:, None, None]).reshape(-1, 3)
        srgb = np.where(colors < 0.0031308, 12.92 * colors, 1.055 * colors ** (1 / 2.4) - 0.055)
        mesh = r.Mesh(corners, triangles, colors=srgb[order].repeat(4, axis=0))
        objects = [r.Object(mesh, material=r.Material(diffuse=1, opacity=opacity, unlit=True))]
    return objects, [(color, opacity) for color in colors]


@pytest.mark.parametrize(("count", "opacity"), [(13, 0.1), (40, 0.05), (600, 0.004), (600, 0.0008)])
@pytest.mark.parametrize("kind", ["objects", "mesh"])
def test_every_layer_of_a_deep_stack_counts(offscreen, monkeypatch, kind, count, opacity):
    monkeypatch.setitem(layers.DEEP, "hardware", layers.DEEP["software"])
    objects, expected = stack(count, opacity, kind)
    color = paper.linear(offscreen, paper.head_on(objects, size=(8, 8)))
    assert np.abs(color - over(*expected)).max() < 0.003


def test_and_so_it_does_without_shortcuts():
    objects, expected = stack(300, 0.004, "mesh")
    with r.Offscreen(shortcuts=False) as plain:
        assert (
            np.abs(paper.linear(plain, paper.head_on(objects, size=(4, 4))) - over(*expected)).max()
            < 0.003
        )


@pytest.mark.parametrize("limit", [500, 1 << 22])
def test_sorting_gives_what_peeling_does_where_surfaces_cross(offscreen, monkeypatch, limit):
    monkeypatch.setattr(layers, "FRAGMENTS_AT_ONCE", limit)
    monkeypatch.setattr(layers, "_SORTED_AT_ONCE", 300)
    monkeypatch.setattr(layers, "DEEP", {"software": 2, "hardware": 2})
    rng = np.random.default_rng(4)
    panes = [
        pane(
            rng.uniform(0, 1, 3),
            0.1,
            rotate=rng.uniform(0, 360, 3),
            translate=rng.normal(0, 0.3, 3),
        )
        for _ in range(40)
    ]
    scene = r.Scene(panes, panes[:5], pane((1, 1, 1), 1, scale=0.7), size=(40, 30), samples=0)
    with r.Offscreen(shortcuts=False) as plain:
        assert np.abs(paper.linear(offscreen, scene) - paper.linear(plain, scene)).max() < 0.004


def test_the_work_grows_as_the_layers_do(offscreen, monkeypatch):
    monkeypatch.setitem(layers.DEEP, "hardware", layers.DEEP["software"])
    drawn, draw = [], draw_meshes.draw_elements
    monkeypatch.setattr(
        draw_meshes, "draw_elements", lambda *args: (drawn.append(args[-1]), draw(*args))
    )
    totals = []
    for count in (50, 500):
        drawn.clear()
        offscreen.render(paper.head_on(stack(count, 0.004, "mesh")[0], size=(8, 8)))
        totals.append(sum(drawn))
    assert totals[1] < 15 * totals[0]


def test_more_fragments_than_the_list_holds(monkeypatch):
    monkeypatch.setattr(fragment_list, "CAPACITY", 100)
    objects, expected = stack(10, 0.1, "mesh")
    with r.Offscreen() as offscreen:
        assert (
            np.abs(
                paper.linear(offscreen, paper.head_on(objects, size=(8, 8))) - over(*expected)
            ).max()
            < 0.003
        )


@pytest.mark.parametrize(
    "settings", [{}, {"section": (1, 0, 0, 0.1)}, {"wireframe": "over"}, {"view": "normals"}]
)
def test_foliage_with_a_decal_and_faces_back_to_back(offscreen, settings):
    rng = np.random.default_rng(1)
    leaf = rng.integers(0, 256, (8, 8, 4), np.uint8)
    leaf[:, :, 3] = rng.choice([0, 255], (8, 8))
    material = r.Material(diffuse_map=leaf)
    cards = [
        r.Object(paper.square(), material=material, rotate=rng.uniform(0, 360, 3)) for _ in range(8)
    ]
    wall, decal, its_back = (
        pane((1, 1, 1), 1),
        pane((1, 0, 0), 0.5),
        pane((1, 0, 0), 0.5, scale=(-1, 1, -1)),
    )
    scene = r.Scene(cards, wall, decal, its_back, size=(64, 48), **settings)
    with r.Offscreen(shortcuts=False) as plain:
        difference = np.abs(paper.linear(offscreen, scene) - paper.linear(plain, scene)).max(axis=2)
    assert (difference > 0.004).mean() < 0.002
