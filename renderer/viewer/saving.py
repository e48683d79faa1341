"""Saving the picture or the scene that the window shows."""

from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from renderer.errors import RendererError
from renderer.glsl.source import shown
from renderer.viewer.document import Document
from renderer.viewer.new_files import write_new
from renderer.viewer.state import State
from renderer.viewer.unsaved import without_stray_parameters
from renderer.viewer.viewport import Viewport


def save_picture(viewport: Viewport, document: Document) -> None:
    try:
        path = _write_picture(viewport, document)
    except Exception as error:  # whatever went wrong, the window stays open
        raise RendererError(*_cause(error)) from error
    _saved(viewport.state, path)


def save_scene(viewport: Viewport, document: Document) -> None:
    try:
        path = _write_scene(viewport, document)
    except Exception as error:
        raise RendererError(*_cause(error), document.keep_edits()) from error
    _saved(viewport.state, path)


def _write_picture(viewport: Viewport, document: Document) -> Path:
    """Write what `render` would, with its alpha: the picture, or the sheet of a comparison."""
    from renderer.formats.images import writer
    from renderer.gpu.targets import RenderTargets
    from renderer.headless.compare import sheet_of
    from renderer.headless.watching import watched_arrays
    from renderer.render.output.readback import read_picture
    from renderer.render.resolved import ResolvedFrame

    def read(frame: ResolvedFrame, targets: RenderTargets) -> NDArray[np.uint8]:
        watch = frame.scene.watch
        return (
            watched_arrays(frame, targets, watch, True)["image"]
            if watch
            else read_picture(frame, targets)
        )

    layout, painter = viewport.up_to_date(), viewport.painter
    painter.gpu.start_frame()
    frames = [
        painter.forgiving(partial(frame.with_scene, scene, layout.size))
        for frame, scene in zip(painter.frames, layout.scenes(), strict=True)
    ]
    # The others may hold half-summed samples.
    targets = [pane.draft_targets for pane in painter.panes]
    images = [painter.forgiving(partial(read, *pair)) for pair in zip(frames, targets, strict=True)]
    image = sheet_of(images, layout.variants) if layout.variants else images[0]
    return write_new(document.stem, ".png", partial(writer.save_picture, image))


def _write_scene(viewport: Viewport, document: Document) -> Path:
    layout, scene = viewport.up_to_date(), viewport.state.scene
    if not viewport.is_size_imposed():
        scene = scene.replace(size=layout.area, camera=layout.camera(layout.area))
    return document.save(scene if viewport.painter.errors else without_stray_parameters(scene))


def _cause(error: Exception) -> list[str]:
    return str(error).split("\n") if isinstance(error, RendererError) else [f"not saved: {error!r}"]


def _saved(state: State, path: Path) -> None:
    state.say(f"saved {shown(path)}")
    print(f"saved {shown(path)}", flush=True)
