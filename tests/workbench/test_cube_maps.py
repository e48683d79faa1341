import numpy as np
import paper
import pytest
from PIL import Image

import renderer as r

LOOK = (
    "#pragma renderer linear\nuniform samplerCube sky; uniform vec3 d = vec3(0); out vec4 c; "
    "void main() { c = texture(sky, d); }"
)
AXES = np.array([[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]])


@pytest.fixture
def look(offscreen, write):
    scene = r.Scene(frag=write("a.frag", LOOK), size=(2, 2))
    return lambda sky, d: paper.linear(offscreen, scene.replace(parameters={"sky": sky, "d": d}))[
        0, 0, :3
    ]


@pytest.mark.parametrize(
    "names", ["right left top bottom front back", "sky_px sky_nx sky_py sky_ny sky_pz sky_nz"]
)
def test_a_folder_of_faces(look, tmp_path, names):
    for number, name in enumerate(names.split()):
        face = np.zeros((8, 8, 3), np.uint8)
        face[:, :, 0], face[:4, :, 1], face[:, :4, 2] = 40 * number + 10, 255, 255
        Image.fromarray(face).save(tmp_path / f"{name}.png")
    assert [round(255 * look(tmp_path, d)[0]) for d in AXES] == [10, 50, 90, 130, 170, 210]
    # As OpenGL has it, +Z is on the left of the +X face.
    assert look(tmp_path, (1, 0.5, 0.5))[1:].tolist() == [1, 1]
    (tmp_path / f"{name}.png").unlink()
    with pytest.raises(r.RendererError, match="no picture for the cube's -Z face"):
        look(tmp_path, AXES[0])


def test_a_float_panorama(look):
    v, u = (np.mgrid[:64, :128] + 0.5) / np.array([64, 128])[:, None, None]
    around, down = 2 * np.pi * (u - 0.5), np.pi * v
    directions = np.dstack(
        [np.sin(down) * np.sin(around), np.cos(down), -np.sin(down) * np.cos(around)]
    )
    for d in paper.unit(np.random.default_rng(0).normal(size=(6, 3))):
        assert look((10 + 5 * directions).astype(np.float32), d) == pytest.approx(
            10 + 5 * d, abs=0.03
        )


def test_a_shadertoy_channel_given_six_faces_is_a_cube(offscreen, write):
    frag = write(
        "a.glsl", "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, vec3(0, -1, 0)); }"
    )
    faces = [np.full((2, 2), 10 * number, np.uint8) for number in range(6)]
    assert (
        offscreen.render(r.Scene(frag=frag, size=(2, 2), parameters={"iChannel0": faces})).image[
            0, 0, 0
        ]
        == 30
    )


def test_a_float_texture_keeps_its_numbers(offscreen, write):
    frag = write(
        "a.frag",
        "#pragma renderer linear\nuniform sampler2D t; out vec4 c; "
        "void main() { c = texture(t, vec2(0.5)); }",
    )
    scene = r.Scene(
        frag=frag, size=(2, 2), parameters={"t": np.array([[[1000.25, -3, 1e-6]]], np.float32)}
    )
    assert paper.linear(offscreen, scene)[0, 0, :3] == pytest.approx([1000.25, -3, 1e-6])
