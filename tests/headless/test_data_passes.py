"""Depth, normal, id and linear colour, against ray casting."""

import io
from pathlib import Path

import numpy as np
import pytest
from paper import ball, camera_axes, cast, dot, head_on, interior, placed, rays, square, unit
from PIL import Image

import renderer as r

SIZE = 80, 60


def two_balls(scale=1.0, projection="perspective", **settings):
    near = r.Object(ball()[0], scale=np.multiply((1, 0.6, 0.8), scale), rotate=(70, 0, 20))
    hidden = r.Object(ball()[0], scale=3 * scale, visible=False)
    far = r.Object(
        ball()[0],
        scale=scale,
        translate=np.multiply((0.6, 0, -3), scale),
        material={"opacity": 0.5},
    )
    camera = r.Camera(
        eye=np.multiply((1, 1, 4), scale), target=(0, 0, 0), fov=40, projection=projection
    )
    return r.Scene(near, hidden, far, camera=camera, size=SIZE, **settings)


def traced(scene):
    """Return each pixel's depth, normal and id, and which pixels are clear of every triangle's
    edge.
    """
    numbered = [(number, obj) for number, obj in enumerate(scene.objects, 1) if obj.visible]
    corners, normals = (
        np.vstack([placed(obj)[k][obj.mesh.triangles] for _, obj in numbered]) for k in (0, 1)
    )
    ids = np.concatenate([[number] * len(obj.mesh.triangles) for number, obj in numbered] + [[0]])
    origins, directions = rays(scene.camera, scene.size)
    hits = cast(origins, directions, corners)
    depth = np.nan_to_num(hits.distance, posinf=0) * (directions @ -camera_axes(scene.camera)[2])
    own = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[hits.triangle]
    with np.errstate(invalid="ignore"):
        normal = unit((hits.weights[..., None] * normals[hits.triangle]).sum(2)) * -np.sign(
            dot(own, directions)
        )
    return (
        depth,
        np.nan_to_num(normal),
        ids[hits.triangle],
        (hits.weights.min(2) > 0.01) | interior(hits.triangle),
    )


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
@pytest.mark.parametrize("scale", [1e-4, 1, 1e5])
def test_every_pass_matches_ray_casting_right_up_to_the_edges(
    offscreen, fine_grid, projection, scale
):
    scene = two_balls(scale, projection, samples=16)
    depth, normal, ids, clear = traced(scene)
    frame = offscreen.render(scene, ["depth", "normal", "id"])
    assert (frame.depth.dtype, frame.normal.dtype, frame.id.dtype) == (
        np.float32,
        np.float32,
        np.int32,
    )
    assert set(np.unique(frame.id)) == {0, 1, 3} and (frame.id != ids).sum() <= 2
    clear &= frame.id == ids
    assert (clear & ~interior(ids) & (ids > 0)).sum() > 100  # outlines are among what is compared
    np.testing.assert_allclose(frame.depth[clear], depth[clear], rtol=1e-4)
    np.testing.assert_allclose(frame.normal[clear], normal[clear], atol=0.01)
    assert np.array_equal(frame.depth > 0, frame.id > 0)


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
def test_the_correction_for_a_gpus_rounding_holds_on_any_driver(
    offscreen, fine_grid, monkeypatch, projection
):
    monkeypatch.setattr(offscreen.renderer.gpu, "snaps_varyings", True)
    scene = two_balls(1, projection)
    depth, _, _, clear = traced(scene)
    np.testing.assert_allclose(
        offscreen.render(scene, "depth").depth[clear], depth[clear], rtol=1e-4
    )


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
def test_depth_within_a_triangle_is_exact_however_coarse_the_grid(offscreen, projection):
    scene = two_balls(1, projection)
    depth, _, ids, clear = traced(scene)
    corners = np.vstack(
        [placed(obj)[0][obj.mesh.triangles] for obj in scene.objects if obj.visible]
    )
    within = clear & (ids > 0) & interior(cast(*rays(scene.camera, scene.size), corners).triangle)
    assert within.sum() > 100
    np.testing.assert_allclose(
        offscreen.render(scene, "depth").depth[within], depth[within], rtol=1e-4
    )


def test_depth_is_exact_from_near_by_to_the_horizon(offscreen):
    floor = r.Object(square(normals=[[0, 0, 1]] * 4), scale=1000, rotate=(-90, 0, 0))
    camera = r.Camera(eye=(0, 1, 0), target=(0, 0, -2), fov=52.5)
    scene = r.Scene(floor, camera=camera, size=(20, 200))
    depth = traced(scene)[0]
    assert depth.max() > 100 * depth.min() > 0
    np.testing.assert_allclose(offscreen.render(scene, "depth").depth, depth, rtol=1e-4)


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
def test_distant_clipping_planes_cost_no_precision(offscreen, fine_grid, projection):
    scene = two_balls(1, projection)
    scene.camera.update(near=0.01, far=1e6)
    depth, _, _, clear = traced(scene)
    np.testing.assert_allclose(
        offscreen.render(scene, "depth").depth[clear], depth[clear], rtol=1e-4
    )


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
def test_they_follow_a_users_vertex_shader(offscreen, fine_grid, tmp_path, projection):
    (tmp_path / "push.vert").write_text("""#version 330 core
        in vec3 a_Position;
        uniform mat4 u_ModelMatrix, u_ViewMatrix, u_ProjectionMatrix;
        void main() {
            vec4 moved = u_ModelMatrix * vec4(a_Position, 1) + vec4(-1, 0, 1, 0);
            gl_Position = u_ProjectionMatrix * u_ViewMatrix * moved;
        }""")
    frame = offscreen.render(
        two_balls(1, projection, vert=tmp_path / "push.vert"), ["depth", "normal", "id"]
    )
    moved = two_balls(1, projection)
    for obj in moved.objects:
        obj.translate = np.add(obj.translate, (-1, 0, 1))
    depth, normal, ids, clear = traced(moved)
    assert (frame.id != ids).sum() <= 2
    clear &= frame.id == ids
    np.testing.assert_allclose(frame.depth[clear], depth[clear], rtol=1e-4)
    np.testing.assert_allclose(frame.normal[clear], normal[clear], atol=0.01)


def test_objects_that_are_drawn_merged_keep_their_own_ids(offscreen):
    centres = [(x, y, 0) for y in np.arange(7, -8, -2) / 8 for x in np.arange(-7, 8, 2) / 8]
    scene = head_on([r.Object(square(), scale=1 / 8, translate=at) for at in centres], samples=4)
    assert np.array_equal(
        offscreen.render(scene, "id").id, np.arange(1, 65).reshape(8, 8).repeat(4, 0).repeat(4, 1)
    )


def test_linear_colour_is_not_clamped(offscreen):
    glowing = r.Object(square(), material={"emissive": (40, 0.25, 0), "diffuse": 0, "specular": 0})
    frame = offscreen.render(head_on(glowing), "linear")
    assert frame.linear[5, 5].tolist() == [40, 0.25, 0, 1] and frame.image[5, 5] == pytest.approx(
        (255, 137, 0, 255), abs=1
    )


def test_a_pass_that_is_not_asked_for_is_not_drawn(offscreen, monkeypatch):
    monkeypatch.setattr("renderer.headless.offscreen.read_data", None)
    frame = offscreen.render(two_balls())
    with pytest.raises(AttributeError, match=r"passes=\['depth'\]"):
        _ = frame.depth
    with pytest.raises(r.RendererError, match="did you mean 'normal'"):
        offscreen.render(two_balls(), "normals")


def test_a_frame_shows_itself_in_a_notebook(offscreen):
    frame = offscreen.render(two_balls())
    assert np.array_equal(
        np.asarray(Image.open(io.BytesIO(frame._repr_png_())).convert("RGBA")), frame.image
    )


def test_from_the_command_line_as_numbers_and_as_pictures(cli):
    Path("steps.obj").write_text(
        "v -1 -1 0\nv 0 -1 0\nv 0 1 0\nv 0 -1 -1\nv 2 -1 -1\nv 0 1 -1\nf 1 2 3\nf 4 5 6\n"
    )
    view = "steps.obj", "--size", "40x40", "--eye", "0,0,5", "--target", "0,0,0"
    near, far, empty = (28, 17), (28, 22), (0, 0)
    for name in ("depth", "normal", "id"):
        for suffix in ("npy", "png"):
            assert cli("render", *view, "--pass", name, "-o", f"{name}.{suffix}")[0] == 0
    assert [np.load("depth.npy")[at] for at in (near, far, empty)] == pytest.approx([5, 6, 0])
    assert np.load("normal.npy")[near] == pytest.approx([0, 0, 1]) and np.load("id.npy")[far] == 1
    depth, normal, ids = (
        np.asarray(Image.open(f"{name}.png").convert("RGB")) for name in ("depth", "normal", "id")
    )
    assert depth[near][0] > depth[far][0] > depth[empty][0] == 0
    assert (
        normal[near] == pytest.approx([128, 128, 255], abs=1)
        and ids[near].max() > 128
        and not ids[empty].any()
    )


def test_an_opencv_camera_puts_known_points_on_their_pixels(offscreen):
    intrinsics = np.array([[150.0, 0, 70.25], [0, 120, 38.5], [0, 0, 1]])
    rotation = np.linalg.qr(np.random.default_rng(3).normal(size=(3, 3)))[0]
    rotation *= np.linalg.det(rotation)
    shift = np.array([0.3, -2, 5])
    # A square of 0.2 pixels about each point is hit only if the projection is right to a tenth of a
    # pixel.
    pixels, depths = np.array([[0, 0], [119, 3], [64, 40], [5, 89], [119, 89]]), [2, 3, 5, 7, 11]
    targets = []
    for (u, v), z in zip(pixels, depths, strict=True):
        corners = np.array([u, v, 1]) + 0.1 * square().positions.astype(float)
        in_camera = z * corners @ np.linalg.inv(intrinsics).T
        targets.append(r.Mesh((in_camera - shift) @ rotation, square().triangles))
    camera = r.Camera.from_opencv(intrinsics, np.column_stack([rotation, shift]), (120, 90))
    frame = offscreen.render(r.Scene(targets, camera=camera, size=(120, 90)), ["id", "depth"])
    assert (
        frame.id[pixels[:, 1], pixels[:, 0]].tolist() == [1, 2, 3, 4, 5]
        and np.count_nonzero(frame.id) == 5
    )
    np.testing.assert_allclose(frame.depth[pixels[:, 1], pixels[:, 0]], depths, rtol=1e-4)


@pytest.mark.parametrize(
    ("intrinsics", "pose"),
    [(np.eye(4), np.eye(4)), (np.eye(3), 2 * np.eye(4)), (np.eye(3), np.diag([1, -1, 1, 1]))],
)
def test_an_opencv_camera_refuses_what_is_not_one(intrinsics, pose):
    with pytest.raises(r.RendererError, match="expected a"):
        r.Camera.from_opencv(intrinsics, pose, (10, 10))
