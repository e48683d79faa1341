"""Cameras, colours and pictures in the forms that other libraries hold them."""

import numpy as np
import pytest
import trimesh
from paper import head_on, square
from PIL import Image
from pyrr import matrix44

import renderer as r

SIZE = 80, 60
K = np.array([[90, 0, 35], [0, 100, 31], [0, 0, 1.0]])
POSE = trimesh.transformations.compose_matrix(angles=(0.4, -0.7, 0.2), translate=(-3, -1.5, 3.2))
PROJECTIONS = {
    "perspective": matrix44.create_perspective_projection(40, 4 / 3, 0.5, 20).T,
    "off centre": matrix44.create_perspective_projection_from_bounds(
        -0.2, 0.4, -0.3, 0.1, 0.5, 9
    ).T,
    "endless": np.array([[2, 0, 0, 0], [0, 2, 0, 0], [0, 0, -1, -0.1], [0, 0, -1, 0]]),
    "orthographic": matrix44.create_orthogonal_projection(-1, 3, -2, 1, 0.5, 20).T,
}


@pytest.mark.parametrize("name", PROJECTIONS)
def test_each_pixel_shows_the_point_that_the_matrices_put_there(offscreen, name):
    camera = r.Camera.from_matrices(POSE, PROJECTIONS[name], SIZE)
    scene = r.Scene(r.load("shape:sphere"), camera=camera, size=SIZE)
    frame = offscreen.render(scene, ["position", "id"])
    rows, columns = np.nonzero(frame.id)
    points = np.column_stack([frame.position[rows, columns], np.ones(len(rows))])
    x, y, _, w = PROJECTIONS[name] @ np.linalg.inv(POSE) @ points.T
    assert len(rows) > 200
    np.testing.assert_allclose((x / w + 1) / 2 * SIZE[0], columns + 0.5, atol=0.1)
    np.testing.assert_allclose((1 - y / w) / 2 * SIZE[1], rows + 0.5, atol=0.1)
    np.testing.assert_allclose(frame.camera.pose, POSE, atol=1e-9)
    np.testing.assert_allclose(frame.camera.projection_matrix(SIZE), PROJECTIONS[name], atol=1e-9)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: r.Camera.from_pose(POSE.T), "transpose"),
        (lambda: r.Camera.from_pose(POSE @ np.diag([2, 2, 2, 1])), "scales"),
        (lambda: r.Camera.from_pose(POSE @ np.diag([1, -1, 1, 1])), "mirror"),
        (lambda: r.Camera.from_pose(POSE * np.nan), "expected a rotation"),
        (lambda: r.Camera.from_matrices(POSE, PROJECTIONS["perspective"].T, SIZE), "transpose"),
        (lambda: r.Camera.from_matrices(POSE, PROJECTIONS["orthographic"].T, SIZE), "transpose"),
        (lambda: r.Camera.from_opencv(K.T, POSE, SIZE), "last column"),
        (lambda: r.Camera().pose, "frame.camera"),
        (lambda: r.Camera().projection_matrix(SIZE), "near="),
    ],
)
def test_a_matrix_that_is_no_camera_is_refused(make, message):
    with pytest.raises(r.RendererError, match=message):
        make()


@pytest.mark.parametrize("scale", [2, -0.003])
def test_any_multiple_of_k_is_the_same_camera(scale):
    intrinsics, _ = r.Camera.from_opencv(scale * K + 1e-15, POSE, SIZE).to_opencv(SIZE)
    np.testing.assert_allclose(intrinsics, K, atol=1e-6)


@pytest.mark.parametrize("decimals", [2, 3])
def test_a_rounded_rotation_stands_for_the_nearest_true_one(decimals):
    for angles in np.random.default_rng(1).uniform(-3, 3, (200, 3)):
        pose = trimesh.transformations.compose_matrix(angles=angles, translate=(1, 2, 3))
        _, found = r.Camera.from_opencv(K, pose.round(decimals), SIZE).to_opencv(SIZE)
        np.testing.assert_allclose(found, pose, atol=10**-decimals)


@pytest.mark.parametrize(
    "form",
    [
        lambda photo: photo / 255,
        lambda photo: (photo / 255).astype(np.float32),
        lambda photo: Image.fromarray(photo).convert("P", palette=Image.Palette.ADAPTIVE),
    ],
)
def test_a_photograph_comes_out_as_it_went_in(offscreen, form):
    photo = np.random.default_rng(1).integers(0, 256, (1, 32, 3), np.uint8).repeat(32, axis=0)
    scene = head_on(r.Object(square(), scale=0.1), background_map=form(photo))
    np.testing.assert_allclose(offscreen.render(scene).image[:8, :, :3], photo[:8], atol=1)


def test_floats_that_may_be_levels_or_light_are_refused_as_a_photograph():
    with pytest.raises(r.RendererError, match="divide levels by 255"):
        r.Scene(background_map=np.full((4, 4, 3), 128.0))


def test_each_face_has_its_own_colour(offscreen):
    mesh = r.Mesh([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], [[0, 1, 2], [0, 2, 3]])
    colors = np.array([[200, 30, 0, 255], [0, 90, 250, 255]], np.uint8)
    unlit = r.Object(mesh.with_face_colors(colors), material=r.Material(unlit=True))
    image = offscreen.render(head_on(unlit)).image
    np.testing.assert_allclose([image[17, 17], image[13, 13]], colors, atol=1)
    assert mesh.colors is None
    with pytest.raises(r.RendererError, match="each of 2 triangles, not 1"):
        mesh.with_face_colors(colors[:1])


@pytest.mark.parametrize(
    ("thing", "advice"),
    [(Image.new("RGB", (4, 4)), "background_map"), (trimesh.creation.box(), "renderer.load")],
)
def test_an_object_in_the_wrong_place_is_told_where_it_belongs(offscreen, tmp_path, thing, advice):
    for use in (
        offscreen.render,
        r.compare,
        r.load_scene,
        lambda it: r.Animation.turntable(it, 2),
        lambda it: r.save_scene(it, tmp_path / "scene.toml"),
        lambda it: r.render_batch(it, tmp_path),
        lambda it: r.render_batch([it], tmp_path),
    ):
        with pytest.raises(r.RendererError, match=advice):
            use(thing)


def test_a_pillow_image_is_a_map_or_a_sampler(offscreen, tmp_path):
    image = Image.new("RGB", (4, 4), (200, 100, 0)).convert("P", palette=Image.Palette.ADAPTIVE)
    frag = tmp_path / "a.frag"
    frag.write_text(
        "uniform sampler2D map; void main() { gl_FragColor = texture2D(map, vec2(0)); }"
    )
    material = r.Material(diffuse=1, diffuse_map=image, unlit=True)
    for scene in (
        head_on(r.Object(square(), material=material)),
        head_on(square(), frag=frag, parameters={"map": image}),
    ):
        np.testing.assert_allclose(
            offscreen.render(scene).image[16, 16], (200, 100, 0, 255), atol=1
        )


def test_the_alpha_of_a_diffuse_colour_is_the_opacity(cli):
    material = r.Material(diffuse=(1, 0, 0, 0.25), emissive=(0, 1, 0, 1))
    assert vars(material) == {"diffuse": (1, 0, 0), "opacity": 0.25, "emissive": (0, 1, 0)}
    assert material.replace(diffuse="blue").opacity == 0.25
    assert material.replace(diffuse=np.ones(4)).opacity == 1
    assert r.Material(opacity=0.5, diffuse="#ff000033").opacity == 0.5
    with pytest.raises(r.RendererError, match="expected a colour"):
        r.Material(emissive=(0, 1, 0, 0.5))
    words = "--diffuse 1,0,0,0.2 --background transparent --size 9x9 --cull back -o a.png"
    assert cli("render", "shape:sphere", *words.split())[0] == 0
    assert Image.open("a.png").getpixel((4, 4))[3] == 51


@pytest.mark.parametrize("tile", [2048, 20])
def test_points_have_the_size_that_is_set(offscreen, monkeypatch, tile):
    monkeypatch.setattr("renderer.render.tiles.TILE", tile)
    for size in (2, 12):
        frame = offscreen.render(head_on(r.Mesh([[0, 0, 0]]), point_size=size), "id")
        assert np.count_nonzero(frame.id) == size**2
        assert np.count_nonzero((frame.image != frame.image[0, 0]).any(axis=2)) == size**2


def test_depth_as_a_png_of_millimetres(cli, offscreen):
    scene = r.Scene(square(), camera=r.Camera(eye=(0, 0, 12.3456), target=(0, 0, 0)), size=(32, 32))
    r.save_scene(scene, "scene.toml")
    for output in (["a.png"], ["all/"], ["turn.png", "--turntable", 1]):
        assert cli("render", "scene.toml", "--pass", "depth16", "-o", *output)[0] == 0
    for path in ("a.png", "all/scene.png", "turn_0000.png"):
        depth = np.asarray(Image.open(path))
        assert (depth.dtype, depth[0, 0], depth[16, 16]) == (np.uint16, 0, 12346)
    frame = offscreen.render(scene, "depth")
    frame.save("a.png", "depth16", depth_scale=10)
    assert Image.open("a.png").getpixel((16, 16)) == 123
    with pytest.raises(r.RendererError, match="do not fit 16 bits"):
        frame.save("a.png", "depth16", depth_scale=10_000)
    assert "is for a .png" in cli("render", "scene.toml", "--pass", "depth16", "-o", "a.jpg")[2]
