"""What a vision pipeline takes: poses, the surface's own data, and files of many passes."""

import base64
import io

import numpy as np
import OpenEXR
import pytest
from paper import ball, decode, head_on, square
from PIL import Image

import renderer as r
from renderer.headless.frame import PASSES
from renderer.scene.mesh import Part

# From the bottom left.
CENTERS = np.stack(np.meshgrid(np.arange(32) + 0.5, 31.5 - np.arange(32)), axis=2) / 32


def pixel_of(intrinsics, camera_from_world, points):
    """Project as OpenCV's documentation does."""
    x, y, z = intrinsics @ (camera_from_world[:3, :3] @ points.T + camera_from_world[:3, 3:])
    return x / z, y / z, z


@pytest.mark.parametrize("offset", [0, 3e7])
@pytest.mark.parametrize(
    "camera", [{}, {"orbit": (10, 90)}, {"shift": (0.1, -0.2), "pixel_aspect": 1.5}]
)
def test_a_position_projects_onto_its_own_pixel_at_its_depth(offscreen, camera, offset):
    scene = r.Scene(
        r.Object(ball()[0], translate=(offset + 2, 1, 0)), camera=r.Camera(**camera), size=(60, 40)
    )
    frame = offscreen.render(scene, ["position", "depth"], image=False)
    rows, columns = np.nonzero(frame.depth)
    x, y, z = pixel_of(*frame.camera.to_opencv(scene.size), frame.position[rows, columns])
    assert len(rows) > 100 and not frame.position[frame.depth == 0].any()
    np.testing.assert_allclose([x, y, z], [columns, rows, frame.depth[rows, columns]], atol=2e-3)
    radii = np.linalg.norm(frame.position[rows, columns] - (offset + 2, 1, 0), axis=1)
    assert radii.min() > 0.85 and radii.max() < 1.001  # a coarse unit sphere


def test_to_opencv_undoes_from_opencv():
    intrinsics = [[500, 0, 300], [0, 620, 250.5], [0, 0, 1]]
    pose = [[0, 0, 1, 0.5], [0.6, -0.8, 0, -2], [0.8, 0.6, 0, 7], [0, 0, 0, 1]]
    back = r.Camera.from_opencv(intrinsics, pose, (640, 480)).to_opencv((640, 480))
    np.testing.assert_allclose(back[0], intrinsics, atol=1e-9)
    np.testing.assert_allclose(back[1], pose, atol=1e-9)
    with pytest.raises(r.RendererError, match=r"frame\.camera"):
        r.Camera().to_opencv((640, 480))
    with pytest.raises(r.RendererError, match="orthographic"):
        head_on().camera.to_opencv((640, 480))


@pytest.mark.parametrize("shading", ["flat", "gouraud", "phong"])
def test_uv_position_and_albedo_of_a_textured_square(offscreen, shading):
    texels = np.random.default_rng(0).integers(0, 256, (32, 32, 3), np.uint8)
    tinted = r.Object(
        square(colors=[[1, 0.5, 1]] * 4),
        material=r.Material(diffuse=(1, 1, 0.5), diffuse_map=texels),
    )
    frame = offscreen.render(head_on(tinted, shading=shading, exposure=2), PASSES)
    np.testing.assert_allclose(frame.uv, CENTERS, atol=1e-5)
    np.testing.assert_allclose(
        frame.position, np.dstack([2 * CENTERS - 1, np.zeros((32, 32))]), atol=1e-5
    )
    np.testing.assert_allclose(
        frame.albedo, decode(texels / 255) * (1, decode(0.5), 0.5), atol=0.01
    )


def test_albedo_under_a_shader_of_ones_own_is_the_materials(offscreen, tmp_path):
    (frag := tmp_path / "half.frag").write_text(
        "void main() { if (gl_FragCoord.x > 16.) discard; gl_FragColor = vec4(1); }"
    )
    scene = head_on(r.Object(square(), material=r.Material(diffuse=(0.1, 0.2, 0.3))), frag=frag)
    albedo = offscreen.render(scene, "albedo", image=False).albedo
    assert np.allclose(albedo[:, :16], (0.1, 0.2, 0.3)) and not albedo[:, 16:].any()


@pytest.mark.parametrize("shading", ["flat", "phong"])
def test_parts_keep_their_numbers_though_they_are_drawn_by_material(offscreen, shading):
    """Four upright strips. The first three are parts of one mesh, with the materials a, b and a."""
    corners = [[x, y, 0] for x in (-1, -0.5, 0, 0.5) for y in (-1, 1)]
    triangles = [
        triangle for k in (0, 2, 4) for triangle in ([k, k + 2, k + 1], [k + 1, k + 2, k + 3])
    ]
    parts = [Part(material=name, triangles=range(2 * k, 2 * k + 2)) for k, name in enumerate("aba")]
    strips = r.Mesh(
        corners, triangles, parts=parts, materials={"a": r.Material(), "b": r.Material(diffuse=0.1)}
    )
    plain = r.Object(square(), scale=(0.25, 0.5, 1), translate=(0.75, 0, 0))
    frame = offscreen.render(head_on(strips, plain, shading=shading), ["part", "id"])
    assert frame.part[16, 4::8].tolist() == [1, 2, 3, 1] and frame.id[16, 4::8].tolist() == [
        1,
        1,
        1,
        2,
    ]
    assert frame.part.dtype == np.int32 and frame.part[0, 30] == 0


@pytest.fixture
def everything(offscreen):
    glass = r.Object(ball()[0], material=r.Material(opacity=0.6))
    return offscreen.render(r.Scene(glass, size=(24, 16), background="transparent"), PASSES)


def test_npz_holds_every_pass_and_the_camera(everything, tmp_path):
    everything.save(tmp_path / "frame.npz")
    with np.load(tmp_path / "frame.npz") as stored:
        assert all(
            np.array_equal(stored[name], getattr(everything, name)) for name in ("image", *PASSES)
        )
        assert stored["intrinsics"][:2, 2].tolist() == [11.5, 7.5] and stored[
            "camera_from_world"
        ].shape == (4, 4)


def test_exr_holds_every_pass_with_premultiplied_colour(everything):
    def channels(*name):
        file = OpenEXR.File(io.BytesIO(everything.encode(".exr", *name)), separate_channels=True)
        return {name: channel.pixels for name, channel in file.channels().items()}

    stored, linear = channels(), everything.linear
    assert (
        np.array_equal(stored["G"], linear[:, :, 1] * linear[:, :, 3]) and 0 < stored["A"].max() < 1
    )
    assert np.array_equal(stored["Z"], everything.depth) and np.array_equal(
        stored["id"], everything.id
    )
    assert np.array_equal(stored["normal.Y"], everything.normal[:, :, 1]) and len(stored) == 18
    assert np.array_equal(channels("depth")["Y"], everything.depth)


def test_every_pass_has_a_picture_and_a_frame_is_an_array(everything, offscreen):
    assert all(everything.picture(name).shape == (16, 24, 4) for name in PASSES)
    assert (
        np.asarray(everything) is everything.image and np.array(everything) is not everything.image
    )
    assert np.asarray(offscreen.render(head_on(square()), "depth", image=False)) == pytest.approx(
        np.ones((32, 32))
    )


def test_scenes_and_animations_show_themselves_in_a_notebook(offscreen):
    scene = r.Scene(ball()[0], size=(24, 16))
    assert np.array_equal(Image.open(io.BytesIO(scene._repr_png_())), offscreen.render(scene).image)
    assert Image.open(io.BytesIO(scene.objects[0]._repr_png_())).size == (640, 360)
    assert scene.objects[0].mesh._repr_png_() == scene.objects[0]._repr_png_()
    page = r.Animation.turntable(scene, 5)._repr_html_()
    assert (
        Image.open(
            io.BytesIO(base64.b64decode(page.partition("base64,")[2].removesuffix('">')))
        ).n_frames
        == 5
    )


@pytest.mark.parametrize("offset", [0, 3e7])
def test_a_matrix_is_applied_last_and_each_new_pose_is_drawn(offscreen, offset):
    obj = r.Object(square(), scale=0.5, translate=(1, 0, 0))
    scene = r.Scene(obj, camera=r.Camera(orbit=(0, 0)), size=(64, 64))
    for x in (offset, offset + 5):
        obj.matrix = np.array([[0, -1, 0, x], [2, 0, 0, 0], [0, 0, 1, 3], [0, 0, 0, 1]])
        frame = offscreen.render(scene, ["position", "id"])
        seen = frame.position[frame.id == 1]
        np.testing.assert_allclose(
            [seen.min(0) - (x, 0, 0), seen.max(0) - (x, 0, 0)],
            [(-0.5, 1, 3), (0.5, 3, 3)],
            atol=0.05,
        )
    with pytest.raises(r.RendererError, match="transpose"):
        obj.matrix = np.transpose(obj.matrix)


@pytest.mark.parametrize("settings", [{}, {"samples": 4, "exposure": 2, "tone_map": True}])
def test_a_background_picture_fills_the_frame_behind_the_scene(offscreen, monkeypatch, settings):
    monkeypatch.setattr("renderer.render.tiles.TILE", 20)
    photo = np.random.default_rng(1).integers(0, 256, (32, 48, 3), np.uint8)
    plain = head_on(r.Object(square(), scale=0.25), **settings)
    frame = offscreen.render(plain.replace(background_map=photo), "id")
    assert np.count_nonzero(frame.id) == 64
    expected = np.where(
        frame.id[:, :, None], offscreen.render(plain).image[:, :, :3], photo[:, 8:40]
    )
    np.testing.assert_allclose(frame.image[:, :, :3], expected, atol=1)


def test_a_pose_and_a_background_are_saved_and_the_picture_is_an_input(cli, offscreen, tmp_path):
    photo = np.random.default_rng(1).integers(0, 256, (32, 32, 3), np.uint8)
    scene = head_on(r.Object(square(), matrix=np.diag([0.5, 0.25, 1, 1])), background_map=photo)
    r.save_scene(scene, tmp_path / "scene.toml")
    assert np.array_equal(
        offscreen.render(tmp_path / "scene.toml").image, offscreen.render(scene).image
    )
    Image.fromarray(photo).save("photo.png")
    assert (
        "would replace"
        in cli("render", "scene.toml", "--background-map", "photo.png", "-o", "photo.png")[2]
    )
