"""Whatever an Offscreen has drawn before, it draws what a new one would."""

import moderngl
import numpy as np
import paper
import pytest
from PIL import Image

import renderer as r

LIFT = """#version 330 core
    #include "lib/vertex.glsl"
    uniform sampler2D u_Lift;
    uniform vec3 u_CameraPosition;
    uniform float u_Time, u_Shift[2], mtl_Push;
    uniform vec2 u_Resolution;
    void main() {
        transform_vertex();
        vec3 moved = textureLod(u_Lift, vec2(0.5), 0.0).rgb - 0.5 + 0.05 * u_CameraPosition;
        moved.x += u_Time + u_Shift[1] + mtl_Push + u_Resolution.x / 200.0 - 0.5;
        v_Position += moved;
        gl_Position += u_MvpMatrix * vec4(moved, 0.0);
    }"""
TINT = """#include "lib/reflection.glsl"
    Reflection reflection(vec3 N, vec3 L, vec3 V, Material m) {
        %s return Reflection(m.diffuse * dot(N, L), vec3(0));
    }"""


def picture(rng):
    return rng.integers(0, 256, (2, 2, 3), np.uint8)


def save(pixels, path):
    Image.fromarray(pixels).save(path)  # as BMP, whose length is the same every time


class Studio:
    """A scene with every kind of input, and the ways to edit it."""

    def __init__(self, folder, rng):
        self.folder, self.rng = folder, rng
        self.lift, self.texels, self.shift = picture(rng), picture(rng), [0.0, 0.0]
        self.rewrite_map()
        self.rewrite_sampler()
        (folder / "lift.vert").write_text(LIFT)
        (folder / "tint.glsl").write_text(TINT % "")
        ball = paper.ball()[0]
        self.positions = ball.positions.astype(np.float32) / 2
        view = self.positions.view()
        view.flags.writeable = False  # which does not stop it from changing
        self.ball = r.Object(
            r.Mesh(view, ball.triangles), translate=(-1, 1, 0), lighting=folder / "tint.glsl"
        )
        parameters = {"u_Lift": folder / "lift.bmp", "u_Shift": self.shift}
        self.lifted = r.Object(
            paper.square(), vert=folder / "lift.vert", scale=0.5, parameters=parameters
        )
        self.lifted.update(translate=(1, 1, 0), material={"extras": {"Push": [0.0]}})
        self.floor = r.Object(
            paper.square(),
            scale=3,
            rotate=(-90, 0, 0),
            material={"diffuse_map": folder / "map.bmp"},
        )
        self.crowd = [
            r.Object(paper.square(), scale=0.1, translate=(k / 4 - 2, 0.2, 1.5)) for k in range(17)
        ]
        camera, light = (
            r.Camera(eye=(0, 4, 7), target=(0, 0, 0)),
            r.DirectionalLight(direction=(0.2, -1, -0.7)),
        )
        objects = self.ball, self.lifted, self.floor, self.crowd
        self.scene = r.Scene(
            *objects, camera=camera, lights=[light], shadows=True, size=(64, 48), samples=0
        )

    def rewrite_map(self):
        save(picture(self.rng), self.folder / "map.bmp")

    def rewrite_sampler(self):
        save(picture(self.rng), self.folder / "lift.bmp")

    def edit_sampler_array(self):
        self.lift[:] = picture(self.rng)
        self.lifted.parameters["u_Lift"] = self.lift

    def edit_parameter_list(self):
        self.shift[1] = self.rng.uniform(-1, 1)

    def edit_extras(self):
        self.lifted.material.extras["Push"][0] = self.rng.uniform(-1, 1)

    def move_camera(self):
        self.scene.camera.eye = self.rng.uniform(-4, 4), 4, 7

    def step_inside(self):
        self.scene.camera.eye = self.rng.uniform(-1, 1), self.rng.choice([0.001, 0.03, 0.5]), 2.5

    def resize(self):
        self.scene.size = self.rng.integers(40, 160), 48

    def pass_time(self):
        self.scene.time = self.rng.uniform(-1, 1)

    def edit_positions(self):
        self.positions *= self.rng.uniform(0.6, 1.4)

    def edit_texels(self):
        self.texels[:] = picture(self.rng)
        self.crowd[3].material = r.Material(diffuse_map=self.texels)

    def rewrite_lighting(self):
        (self.folder / "tint.glsl").write_text(
            TINT % f"if (N.x > {self.rng.uniform(-0.5, 0.5)}) discard;"
        )

    def move_one_of_many(self):
        self.crowd[self.rng.integers(17)].translate = self.rng.uniform(-2, 2), 0.6, 1.5

    def toggle_setting(self):
        name = self.rng.choice(["occlusion", "ground", "grid", "normals"])
        self.scene.update(**{name: not getattr(self.scene, name)})

    def move_light(self):
        self.scene.lights[0].direction = self.rng.uniform(-1, 1), -1, -0.7


EDITS = [name for name in vars(Studio) if not name.startswith("_")]


def assert_as_new(used, scene):
    with r.Offscreen() as new:
        expected = new.render(scene).image
    assert np.array_equal(used.render(scene).image, expected)
    return expected


@pytest.mark.parametrize("edit", EDITS)
def test_each_edit(offscreen, tmp_path, edit):
    studio = Studio(tmp_path, np.random.default_rng(1))
    for _ in range(2):
        before = offscreen.render(studio.scene).image
        getattr(studio, edit)()
    assert not np.array_equal(assert_as_new(offscreen, studio.scene), before)


@pytest.mark.parametrize("seed", range(4))
def test_any_sequence_of_edits(offscreen, tmp_path, seed):
    rng = np.random.default_rng(seed)
    studio = Studio(tmp_path, rng)
    for _ in range(2):
        for edit in rng.choice(EDITS, 6):
            offscreen.render(studio.scene, rng.choice(["depth", "linear"], rng.integers(2)))
            getattr(studio, edit)()
        assert_as_new(offscreen, studio.scene)


def test_an_array_that_a_frozen_mesh_was_given_refuses_edits():
    table = np.eye(4, 3)
    positions = table[:3]
    r.Mesh(positions, [[0, 1, 2]]).freeze()
    for array in (positions, table):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 2


def test_any_number_of_sampler_pictures_stay_on_the_gpu(offscreen, tmp_path, monkeypatch):
    (tmp_path / "show.frag").write_text(
        "uniform sampler2D u_Own; void main() { gl_FragColor = texture2D(u_Own, vec2(0)); }"
    )
    objects = []
    for k in range(32):
        save(pixels := np.full((2, 2), 8 * k, np.uint8), tmp_path / f"{k}.png")
        place = {"scale": (1 / 32, 1, 1), "translate": ((k + 0.5) / 16 - 1, 0, 0)}
        objects.append(
            r.Object(
                paper.square(),
                parameters={"u_Own": pixels if k % 2 else tmp_path / f"{k}.png"},
                **place,
            )
        )
    scene = paper.head_on(objects, frag=tmp_path / "show.frag")
    offscreen.render(scene)
    monkeypatch.delattr(moderngl.Texture, "write")
    assert offscreen.render(scene).image[16, :, 0] == pytest.approx(8 * np.arange(32), abs=1)
