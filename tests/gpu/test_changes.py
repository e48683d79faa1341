"""Changing a scene between frames just works, uploads only what changed, and leaks nothing."""

import copy
import ctypes
import gc

import moderngl
import numpy as np
import paper
import pytest

import renderer as r
from renderer.bundled import ASSETS
from renderer.gpu import raw


def vase():
    mesh = copy.deepcopy(r.load(ASSETS / "models" / "vase.obj"))
    return r.Scene(
        mesh, lights=[r.DirectionalLight()], camera=r.Camera(eye=(0, 1, 4)), size=(64, 64)
    )


def glaze(scene):
    return scene.objects[0].mesh.materials["glaze"]


CHANGES = {
    "positions in place": lambda s: np.multiply(
        s.objects[0].mesh.positions, 0.7, out=s.objects[0].mesh.positions
    ),
    "triangles replaced": lambda s: setattr(
        s.objects[0].mesh, "triangles", s.objects[0].mesh.triangles[::2]
    ),
    "texels in place": lambda s: glaze(s).diffuse_map.pixels.fill(30),
    "texture placement": lambda s: glaze(s).diffuse_map.update(scale=5),
    "texture file": lambda s: glaze(s).diffuse_map.update(
        path=ASSETS / "textures" / "brick_normal.png"
    ),
    "mesh material": lambda s: glaze(s).update(diffuse="red"),
    "named material": lambda s: s.objects[0].materials.update(glaze=r.Material(opacity=0.3)),
    "transform": lambda s: s.objects[0].update(rotate=(0, 0, 30)),
    "crease": lambda s: s.objects[0].update(crease=0),
    "visibility": lambda s: s.objects[0].update(visible=False),
    "new object": lambda s: s.objects.append(r.Object(paper.square())),
    "light": lambda s: s.lights[0].update(color="blue"),
    "new light": lambda s: s.lights.append(r.PointLight(position=(3, 3, 3))),
    "camera": lambda s: s.camera.update(fov=50),
    "shading": lambda s: s.update(shading="flat"),
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_gives_the_picture_of_a_scene_made_that_way(offscreen, name):
    edited, fresh = vase(), vase()
    before = offscreen.render(edited).image
    for scene in (edited, fresh):
        CHANGES[name](scene)
    after = offscreen.render(edited).image
    assert (after != before).any() and (after == offscreen.render(fresh).image).all()


@pytest.mark.parametrize(
    "name", ["mesh material", "transform", "light", "camera", "texture placement"]
)
def test_these_upload_nothing(offscreen, monkeypatch, name):
    scene = vase()
    offscreen.render(scene)
    CHANGES[name](scene)
    uploads = []
    for maker in ("buffer", "program"):
        monkeypatch.setattr(moderngl.Context, maker, lambda *args, **kwargs: uploads.append(args))
    monkeypatch.setattr(moderngl.Texture, "write", lambda *args: uploads.append(args))
    offscreen.render(scene)
    assert not uploads


def test_a_loaded_mesh_can_be_edited_in_place(offscreen):
    scene = paper.head_on(r.load(ASSETS / "models" / "ball.obj"), size=(128, 128))
    offscreen.render(scene)
    scene.objects[0].mesh.positions *= 0.5
    assert (offscreen.render(scene).image[:, :, 3] > 0).mean() == pytest.approx(
        np.pi / 16, abs=0.005
    )


def living(offscreen):
    """Count OpenGL's objects, and Python's."""
    gc.collect()
    with offscreen.current() as gpu:
        assert gpu.ctx.error == "GL_NO_ERROR"
        kinds = ("Buffer", "Texture", "Program", "Shader", "VertexArray", "Framebuffer")
        tests = [
            raw.function(gpu.ctx, f"glIs{kind}", ctypes.c_bool, ctypes.c_uint) for kind in kinds
        ]
        return [sum(map(exists, range(1, 5000))) for exists in tests], len(gc.get_objects())


def test_frames_scene_swaps_and_broken_shaders_leave_nothing_behind(tmp_path):
    def work(rounds):
        for number in range(rounds):
            texture = np.full((8, 8, 3), number, np.uint8)
            scene = r.Scene(
                r.Object(paper.ball()[0], material=r.Material(diffuse_map=texture)),
                shadows=number % 4 == 0,
            )
            for scene.camera.orbit in [(0, 0), (40, 10), (80, 20)]:
                offscreen.render(scene)
            (tmp_path / "broken.frag").write_text(f"void main() {{ oops{number}; }}")
            with pytest.raises(r.ShaderError):
                offscreen.render(scene.replace(frag=tmp_path / "broken.frag"))

    with r.Offscreen(size=(32, 32)) as offscreen:
        work(8)
        gl_before, python_before = living(offscreen)
        work(80)
        gl_after, python_after = living(offscreen)
    assert gl_after == gl_before
    assert python_after - python_before < 80
