"""One input of a batch, as a worker draws it: in any process or thread, on any machine that can read the file."""

import copy
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from renderer.errors import OpenGLError
from renderer.formats.inputs import open_inputs
from renderer.scene.scene import Scene

if TYPE_CHECKING:
    from renderer.headless.offscreen import Offscreen

_thread = threading.local()


class Recipe(NamedTuple):
    suffix: str
    pass_name: str
    scene: Path | None
    settings: dict[str, Any]
    edit: Callable[[Scene], object] | None
    device: int | None


class Drawn(NamedTuple):
    data: bytes  # the whole file
    sources: list[Path]  # what its meshes read


class NoContextError(OpenGLError):
    """The fault is the machine's and not the input's, so every other job would fail too."""


def draw(recipe: Recipe, path: Path) -> Drawn:
    offscreen = _offscreen(recipe.device)
    paths = [recipe.scene, path] if recipe.scene else [path]
    scene = open_inputs(paths, recipe.settings.get("assets", ()), progress=lambda fraction: None)
    scene.update(**copy.deepcopy(recipe.settings))
    if recipe.edit:
        recipe.edit(scene)
    frame = offscreen.render_only(scene, recipe.pass_name)
    sources = [source for obj in scene.objects for source in obj.mesh.sources]
    return Drawn(frame.encode(recipe.suffix, recipe.pass_name), sources)


def _offscreen(device: int | None) -> "Offscreen":
    """Return this thread's context, which lasts as long as the thread."""
    from renderer.headless.offscreen import Offscreen

    kept: dict[int | None, Offscreen] = vars(_thread).setdefault("offscreens", {})
    if device not in kept:
        try:
            kept[device] = Offscreen(device=device)
        except OpenGLError as error:
            raise NoContextError(*error.args) from None
    return kept[device]
