"""Take the screenshots for docs/images: the real window on an X server of its own, and the reports
in Chromium.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmark.desktop import Desktop, wait_for
from PIL import Image

from renderer.bundled import ASSETS, DEFAULT_SCENE, SHADERS

IMAGES = Path(__file__).parent.parent / "docs" / "images"
HOMEWORK = IMAGES.parent / "examples" / "homework"
PANEL = 320
FAILING_TEST = """
from pathlib import Path

def test_look(assert_render):
    values = {"u_Highlight": 0.8 if Path("renders").exists() else 1}
    assert_render("shape:torus", diffuse="teal", lighting="look.glsl", set=values)
"""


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


def photograph(page: Path, name: str, size: tuple[int, int]) -> None:
    page.write_text(page.read_text("utf-8").replace(f"{page.parents[1]}/", ""), "utf-8")
    flags = ["--headless", "--disable-gpu", "--hide-scrollbars", "--no-first-run", "--disable-quic"]
    flags += ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    flags += [f"--user-data-dir={page.parent / 'chromium'}", f"--window-size={size[0]},{size[1]}"]
    if os.geteuid() == 0:
        flags.append("--no-sandbox")  # it does not start as root with one
    subprocess.run(["chromium", *flags, f"--screenshot={IMAGES / name}", page.as_uri()], check=True)


def reports(folder: Path) -> None:
    def run(*words: object) -> None:
        subprocess.run([sys.executable, "-m", *map(str, words)], cwd=folder)

    (folder / "test_look.py").write_text(FAILING_TEST)
    run("renderer", "new", "look.glsl")
    run("pytest", "--update-renders")
    run("pytest")
    photograph(folder / "render-failures" / "render-report.html", "report.png", (1100, 620))

    shutil.copytree(HOMEWORK, folder, dirs_exist_ok=True)
    marking = "class -o marked/ --size 400x300 --reference solution.frag --report marks.html"
    run("renderer", "render", ASSETS / "models" / "knot.obj", *marking.split())
    photograph(folder / "marks.html", "marks.png", (1100, 900))


def lesson() -> None:
    with screenshot("viewer_lesson.png", (1100, 560), ASSETS / "lessons" / "3_three_shadings.toml"):
        pass


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        reports(Path(scratch))
    lesson()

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
