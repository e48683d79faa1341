"""Saving the picture or the scene that the window shows."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from renderer.errors import RendererError
from renderer.glsl.source import shown
from renderer.scene.scene import Scene
from renderer.viewer.document import Document
from renderer.viewer.figure import Figure
from renderer.viewer.jobs import WindowJob
from renderer.viewer.layout import PANEL_COLOR, WindowLayout
from renderer.viewer.new_files import write_new
from renderer.viewer.painter import Pictures
from renderer.viewer.state import State
from renderer.viewer.unsaved import without_stray_parameters
from renderer.viewer.viewport import Viewport


def save_picture(viewport: Viewport, document: Document) -> None:
    """Start writing what `render` would, with its alpha: the picture, or a comparison's sheet."""
    layout = viewport.up_to_date()
    pictures = viewport.painter.exact_pictures(layout.scenes())
    steps = _write_picture(pictures, layout, layout.state.scene.replace(), document.stem)
    viewport.state.jobs.append(WindowJob("Saving the picture", steps))


def save_scene(viewport: Viewport, document: Document) -> None:
    try:
        path = _write_scene(viewport, document)
    except Exception as error:
        raise RendererError(*_cause(error), document.keep_edits()) from error
    _saved(viewport.state, path)


def save_figure(state: State, document: Document, name: str, figure: Figure) -> None:
    save_image(state, f"{document.stem}-{name}", figure.picture(PANEL_COLOR))


def ask_for_slide(viewport: Viewport, document: Document) -> None:
    """Save the picture as the window shows it, with its arrows, labels and caption."""
    if not viewport.state.has_ui:
        save_picture(viewport, document)
        return
    viewport.state.wants_slide = True
    if not viewport.painter.is_exact:
        viewport.state.say("it will be saved when the picture is finished; Escape cancels")


def save_image(state: State, stem: str, image: NDArray[np.uint8]) -> None:
    from renderer.formats.images import writer

    _saved(state, write_new(stem, ".png", partial(writer.save_picture, image)))


def _write_picture(
    pictures: Pictures, layout: WindowLayout, scene: Scene, stem: str
) -> Iterator[float]:
    from renderer.headless.compare import sheet_of

    try:
        images = yield from pictures
        image = sheet_of(images, layout.variants, scene) if layout.variants else images[0]
        save_image(layout.state, stem, image)
    except Exception as error:  # whatever went wrong, the window stays open
        raise RendererError(*_cause(error)) from error


def _write_scene(viewport: Viewport, document: Document) -> Path:
    layout = viewport.up_to_date()
    scene = _as_shown(viewport)
    if not viewport.is_size_imposed():
        scene = scene.replace(size=layout.area, camera=layout.camera(layout.area))
    return document.save(scene if viewport.painter.errors else without_stray_parameters(scene))


def _as_shown(viewport: Viewport) -> Scene:
    """Return the scene with what the window keeps outside it: the comparison, and the pause."""
    state = viewport.state
    scene = state.scene.replace()
    comparison = state.comparison
    if comparison.shown:
        scene.variants = [variant.as_table() for variant in comparison.variants]
        if comparison.arrangement != scene.arrangement:
            scene.update(arrangement=comparison.arrangement)  # type: ignore[arg-type]
    vars(scene).pop("paused", None)
    if viewport.painter.is_animated and not state.playing:
        scene.paused = True
    return scene


def _cause(error: Exception) -> list[str]:
    return str(error).split("\n") if isinstance(error, RendererError) else [f"not saved: {error!r}"]


def _saved(state: State, path: Path) -> None:
    state.say(f"saved {shown(path)}")
    print(f"saved {shown(path)}", flush=True)
