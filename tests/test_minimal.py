"""scripts/minimal.py shares no code with the package, and draws the same picture."""

import ast
import subprocess
import sys
from pathlib import Path

import minimal
import moderngl
import numpy as np
import paper
import pytest
from benchmark.desktop import Desktop, wait_for

import renderer as r

MODELS = minimal.ROOT / "assets" / "models"
SIZE = 800, 600


def by_the_product(offscreen, model, shading, degrees):
    """Draw a model that has normals as the script does: centred, of radius 1, and turned."""
    mesh = r.load(model)
    centred = mesh.positions - (mesh.positions.min(axis=0) + mesh.positions.max(axis=0)) / 2
    fitted = r.Mesh(centred / np.linalg.norm(centred, axis=1).max(), mesh.triangles, mesh.normals)
    material = r.Material(diffuse=(0.7, 0.2, 0.1), specular=0.4, shininess=32)
    scene = r.Scene(
        r.Object(fitted, rotate=(0, degrees, 0), material=material),
        shading=shading,
        lighting="phong",
    )
    scene.update(
        camera=r.Camera(eye=minimal.EYE, target=(0, 0, 0)),
        lights=[r.PointLight(position=minimal.LIGHT)],
    )
    return offscreen.render(scene.replace(size=SIZE, samples=0, background="#333333")).image[
        :, :, :3
    ]


def agree(picture, expected):
    """Rounding may move a level, and hand a few of the outline's 2000 pixels to the other side."""
    return (np.abs(picture.astype(int) - expected) > 1).any(axis=2).sum() <= 100


def write_obj(path, positions, triangles, normals=None):
    lines = [f"v {x} {y} {z}" for x, y, z in positions]
    if normals is None:
        lines += [f"f {a} {b} {c}" for a, b, c in np.add(triangles, 1)]
    else:
        lines += ["vt 0 0", *(f"vn {x} {y} {z}" for x, y, z in normals)]
        lines += [f"f {a}/1/{a} {b}/1/{b} {c}/1/{c}" for a, b, c in np.add(triangles, 1)]
    path.write_text("\n".join(lines) + "\n")
    return path


def by_the_script(model, shading, degrees):
    no_display = (
        {"backend": "egl", "libgl": "libEGL.so.1", "libegl": "libEGL.so.1"}
        if sys.platform == "linux"
        else {}
    )
    ctx = moderngl.create_context(standalone=True, **no_display)
    try:
        target = ctx.simple_framebuffer(SIZE)
        target.use()
        minimal.draw(ctx, minimal.upload(ctx, model)[shading], SIZE, degrees)
        return np.frombuffer(target.read(), np.uint8).reshape(SIZE[1], SIZE[0], 3)[::-1]
    finally:
        ctx.release()


@pytest.mark.parametrize(("shading", "other"), [("gouraud", "phong"), ("phong", "gouraud")])
def test_each_pair_draws_what_the_product_draws(offscreen, tmp_path, shading, other):
    sphere, stretch = r.load(MODELS / "sphere.obj"), np.array([50.0, 30.0, 20.0])
    positions = sphere.positions * stretch + (900, -400, 70)  # lopsided, large and off centre
    model = write_obj(tmp_path / "egg.obj", positions, sphere.triangles, sphere.normals / stretch)
    picture = by_the_script(model, shading, degrees=35)
    assert agree(picture, by_the_product(offscreen, model, shading, degrees=35))
    assert not agree(picture, by_the_product(offscreen, model, other, degrees=35))


def test_missing_normals_are_made_smooth(tmp_path):
    # Of an octahedron, whose normals point away from its centre.
    corners = np.vstack([np.eye(3), -np.eye(3)])
    triangles = [
        [0, 1, 2],
        [1, 3, 2],
        [3, 4, 2],
        [4, 0, 2],
        [1, 0, 5],
        [3, 1, 5],
        [4, 3, 5],
        [0, 4, 5],
    ]
    positions, normals = minimal.read_obj(write_obj(tmp_path / "bare.obj", corners, triangles))
    assert positions == pytest.approx(corners[np.ravel(triangles)])
    assert paper.unit(normals) == pytest.approx(positions)


def test_a_file_with_no_faces_says_so(tmp_path):
    with pytest.raises(SystemExit, match=r"cloud\.obj has no faces"):
        minimal.read_obj(write_obj(tmp_path / "cloud.obj", np.eye(3), []))


def test_it_imports_nothing_from_the_package():
    nodes = list(ast.walk(ast.parse(Path(minimal.__file__).read_text())))
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [
        alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names
    ]
    libraries = {module.split(".")[0] for module in modules} - sys.stdlib_module_names
    assert libraries == {"glfw", "moderngl", "numpy", "pyrr", "pywavefront"}


@pytest.mark.skipif(sys.platform != "linux", reason="window tests need Xvfb")
def test_in_its_window_keys_pick_the_shading_and_the_mouse_turns_the_model(
    offscreen, on_screen, tmp_path
):
    def wait_until_it_shows(shading, degrees):
        expected = by_the_product(offscreen, MODELS / "sphere.obj", shading, degrees)
        wait_for(lambda: script.poll() is not None or agree(desktop.pixels, expected), pause=0.05)
        assert script.poll() is None

    with Desktop(SIZE) as desktop:
        desktop.send("mousemove 20 20")
        script = subprocess.Popen(
            [sys.executable, minimal.__file__], env=desktop.environment, cwd=tmp_path
        )
        try:
            wait_until_it_shows("gouraud", degrees=10)
            desktop.send("key p")
            wait_until_it_shows("phong", degrees=10)
            desktop.send("mousemove 100 20 key g")
            wait_until_it_shows("gouraud", degrees=50)
        finally:
            script.kill()
            script.wait()
