"""One input of a batch, as a worker draws it in any process or thread, on any machine."""

import contextlib
import copy
import threading
import time
from argparse import Namespace
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from renderer.errors import OpenGLError, RendererError
from renderer.formats.inputs import open_inputs
from renderer.formats.sources import files_of
from renderer.glsl.confinement import confined_to
from renderer.glsl.roles import holds_shaders
from renderer.glsl.source import shown
from renderer.gpu.choice import Device
from renderer.headless.declared import with_declared_parameters
from renderer.headless.dependencies import dependencies
from renderer.headless.fingerprints import Fingerprints
from renderer.headless.frame import OutputName
from renderer.headless.opening import sorted_inputs
from renderer.headless.relay import gathered_warnings
from renderer.headless.variants import choose_shaders
from renderer.scene.scene import Scene

if TYPE_CHECKING:
    from renderer.headless.marks import Mark
    from renderer.headless.offscreen import Offscreen

_thread = threading.local()


@dataclass(frozen=True)
class OptionsEdit:
    """The command's edit.

    It looks at no mesh and depends on `options` alone, so it can be foreseen.
    """

    apply: Callable[[Scene, Namespace], object]
    options: dict[str, Any]

    def __call__(self, scene: Scene) -> None:
        self.apply(scene, Namespace(**self.options))


class Recipe(NamedTuple):
    suffix: str
    pass_name: OutputName
    shared: tuple[Path, ...]  # the scene, models or shader that every picture has
    settings: dict[str, Any]
    edit: Callable[[Scene], object] | None
    device: Device
    partners: dict[Path, list[Path]]  # as `sort_inputs` found them
    marks: bool = False  # each shader is checked, and drawn from more sides

    @property
    def is_foreseeable(self) -> bool:
        """Whether a picture follows from its files and this recipe.

        A user's own edit may do anything.
        """
        return self.edit is None or isinstance(self.edit, OptionsEdit)

    def inputs(self, path: Path) -> list[Path]:
        return [*self.shared, path, *self.partners.get(path, ())]

    def shader_options(self) -> dict[str, Any]:
        """Return what a shader must be read with, to tell whether it needs a model."""
        options = self.edit.options if isinstance(self.edit, OptionsEdit) else {}
        return {
            "include": self.settings.get("include", options.get("include", ())),
            "defines": self.settings.get("defines", dict(options.get("define", ()))),
        }

    def describe(self) -> object:
        """Return what goes into each picture's fingerprint."""
        options = sorted(self.edit.options.items()) if isinstance(self.edit, OptionsEdit) else None
        return self.suffix, self.pass_name, self.device, sorted(self.settings.items()), options


class Drawn(NamedTuple):
    sources: set[Path]  # the files that it read
    data: bytes | None = None  # the whole file; None if the one that is there can be kept
    fingerprint: str = ""
    error: Exception | None = None
    warnings: tuple[str, ...] = ()
    mark: "Mark | None" = None


class NoContextError(OpenGLError):
    """The fault is the machine's and not the input's, so every other job would fail too."""


def foresee(recipe: Recipe, path: Path) -> set[Path]:
    """Return the files that `draw` will read, but for any that a user's own edit brings in."""
    from renderer.formats.skim import skim_inputs

    with _confined(path):
        try:
            models, shaders = sorted_inputs(recipe.inputs(path), **recipe.shader_options())
        except RendererError:  # `draw` will report it
            return set(recipe.inputs(path))
        scene = skim_inputs(models, recipe.settings.get("assets", ()))
        loaded = files_of(scene)
        choose_shaders(scene, shaders)
        scene.update(**copy.deepcopy(recipe.settings))
        if isinstance(recipe.edit, OptionsEdit):
            with contextlib.suppress(RendererError):  # likewise
                recipe.edit(scene)
        return loaded | dependencies(scene)


def draw(recipe: Recipe, path: Path, resumable: str | None) -> Drawn:
    """Draw one input, unless its fingerprint turns out to be `resumable`."""
    with _confined(path), gathered_warnings() as warned:
        try:
            drawn = _draw(recipe, path, resumable)
        except NoContextError:
            raise
        except RendererError as error:  # what was said before it may be its cause
            drawn = Drawn(set(), error=error)
    # Among many pictures, a warning must say whose it is about.
    named = (
        f"{shown(path)}: {text}"
        if holds_shaders(path) and text.startswith("the picture is")
        else text
        for text in warned
    )
    return drawn._replace(warnings=tuple(named))


def _confined(path: Path) -> contextlib.AbstractContextManager[None]:
    return confined_to(path.parent if holds_shaders(path) else None)


def _draw(recipe: Recipe, path: Path, resumable: str | None) -> Drawn:
    offscreen, started = _offscreen(recipe.device), time.time()
    models, shaders = sorted_inputs(recipe.inputs(path), **recipe.shader_options())
    scene = open_inputs(models, recipe.settings.get("assets", ()), progress=lambda fraction: None)
    loaded = files_of(scene)  # before an edit can drop any
    choose_shaders(scene, shaders)
    scene.update(**copy.deepcopy(recipe.settings))
    try:
        if recipe.edit:
            recipe.edit(scene)
        if holds_shaders(path):  # the values may be for uniforms that only some of the shaders have
            scene = with_declared_parameters(scene)
        sources = loaded | dependencies(scene)
        described = recipe.describe() if recipe.is_foreseeable else (recipe.describe(), scene)
        fingerprint = Fingerprints().of(described, sources)
        if fingerprint == resumable:
            return Drawn(sources, mark=_marked(recipe, offscreen, scene))
        frame = offscreen.render_only(scene, recipe.pass_name)
        data = frame.encode(recipe.suffix, recipe.pass_name)
        mark = _marked(recipe, offscreen, scene)
    except Exception as error:  # the files that its edit brought in are inputs all the same
        return Drawn(loaded | dependencies(scene), error=error)
    # A file that was saved meanwhile may have been drawn in one version and hashed in another.
    is_certain = not any(_was_saved_since(started, source) for source in sources)
    return Drawn(sources, data, fingerprint if is_certain else "", mark=mark)


def _marked(recipe: Recipe, offscreen: "Offscreen", scene: Scene) -> "Mark | None":
    if not recipe.marks:
        return None
    from renderer.headless.marks import mark

    return mark(offscreen, scene)


def _was_saved_since(moment: float, path: Path) -> bool:
    try:
        return moment <= path.stat().st_mtime <= time.time()
    except (OSError, ValueError):
        return False


def _offscreen(device: Device) -> "Offscreen":
    """Return this thread's context, which lasts as long as the thread."""
    from renderer.headless.offscreen import Offscreen

    kept: dict[Device, Offscreen] = vars(_thread).setdefault("offscreens", {})
    # One input that was too large must not fail the rest.
    if device in kept and kept[device].has_failed:
        kept.pop(device).close()
    if device not in kept:
        try:
            kept[device] = Offscreen(device=device)
        except OpenGLError as error:
            raise NoContextError(*error.args) from None
    return kept[device]
