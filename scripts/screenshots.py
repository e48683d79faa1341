"""Take the viewer's screenshots for docs/images, from the real window on an X server of its own."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmark.desktop import Desktop, wait_for
from PIL import Image

from renderer.bundled import ASSETS, DEFAULT_SCENE, SHADERS

IMAGES = Path(__file__).parent.parent / "docs" / "images"
PANEL = 320


@contextmanager
def screenshot(
    name: str, size: tuple[int, int], *arguments: object
) -> Iterator[tuple[Desktop, Path]]:
    """Open a window of this size, and save it when the block has ended and the picture is still."""
    with Desktop(size) as desktop, tempfile.TemporaryDirectory() as folder:
        shutil.copy(SHADERS / "examples" / "toon.glsl", folder)
        desktop.send("mousemove 0 0")
        desktop.start(*arguments, "--size", f"{size[0] - PANEL}x{size[1]}", cwd=folder)
        wait_for(lambda: desktop.pixels[:40, -PANEL:].max() > 200, pause=0.1)  # the panel's heading
        desktop.settled(2)
        yield desktop, Path(folder)
        desktop.send("mousemove 0 0")
        Image.fromarray(desktop.settled(4)).save(IMAGES / name, optimize=True)


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    studio = "--lighting", "ggx", "--environment", "studio", "--light", "none", "--roughness", "0.2"
    with screenshot("viewer.png", (1240, 600), DEFAULT_SCENE, *studio) as (desktop, _):
        desktop.send("mousemove 728 366 click 1")

    shiny = "--diffuse", "#1fa39a", "--specular", "0.7", "--shininess", "60"
    with screenshot(
        "viewer_compare.png", (1160, 650), ASSETS / "models" / "sphere.obj", *shiny
    ) as (desktop, _):
        desktop.send("key c")
        desktop.send("mousemove 925 46 click 1")

    with screenshot(
        "viewer_triangle.png", (960, 600), "shape:sphere:12", "--shading", "gouraud", *shiny
    ) as (
        desktop,
        _,
    ):
        desktop.send("mousemove 258 204 click 1")
        desktop.settled(2)
        desktop.send("mousemove 700 101 click 1")

    lit = "--lighting", "phong", "--light", "directional:0.75,-0.2,-0.6", "--shininess", "12"
    with screenshot(
        "viewer_vectors.png", (960, 620), "shape:sphere:96", *shiny, *lit, "--orbit", "0,0"
    ) as (desktop, _):
        desktop.send("mousemove 175 275 click 1")
        desktop.settled(2)
        desktop.send("mousemove 800 73 click 1")

    with screenshot(
        "viewer_source.png", (1280, 620), SHADERS / "workbench" / "clouds.frag", "--time", "1"
    ) as (
        desktop,
        _,
    ):
        desktop.send("key e")
        desktop.settled(2)
        desktop.send("mousemove 200 120 click 1")
        desktop.settled(2)
        desktop.send("mousemove 600 420 click --repeat 4 5")

    with screenshot("viewer_model.png", (960, 560), ASSETS / "models" / "vase.obj") as (desktop, _):
        desktop.send("key j")

    knot = ASSETS / "models" / "knot.obj"
    with screenshot("viewer_error.png", (900, 370), knot, "toon.glsl", *shiny) as (_, folder):
        shader = folder / "toon.glsl"
        shader.write_text(shader.read_text().replace("* bands)", "* band)"))
