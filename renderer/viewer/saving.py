"""Saving the picture or the scene that the window shows."""

from functools import partial
from pathlib import Path

from renderer.glsl.source import shown
from renderer.headless.declared import with_declared_parameters
from renderer.viewer.document import Document, write_new
from renderer.viewer.state import State
from renderer.viewer.viewport import Viewport


def save_picture(viewport: Viewport, document: Document) -> None:
    """Write what `render` would, with its alpha: the picture, or the sheet of a comparison."""
    from renderer.formats import pictures
    from renderer.gpu.readback import read_picture
    from renderer.gpu.shot import Shot
    from renderer.headless.compare import sheet_of

    layout, painter = viewport.up_to_date(), viewport.painter
    painter.gpu.start_frame()
    shots = [Shot(painter.gpu, scene, layout.size) for scene in layout.scenes()]
    canvases = [easel.draft_canvas for easel in painter.easels]  # the others may hold half-summed samples
    images = [painter.forgiving(partial(read_picture, *pair)) for pair in zip(shots, canvases, strict=True)]
    image = sheet_of(images, layout.variants) if layout.variants else images[0]
    _saved(viewport.state, write_new(document.paths, ".png", partial(pictures.save_picture, image)))


def save_scene(viewport: Viewport, document: Document) -> None:
    layout = viewport.up_to_date()
    scene = viewport.state.scene.replace(size=layout.area, camera=layout.camera(layout.area))
    if not viewport.painter.errors:  # values for shaders that are no longer in use would be an error to `render`
        scene = with_declared_parameters(scene)
    _saved(viewport.state, document.save(scene))


def _saved(state: State, path: Path) -> None:
    print(f"saved {shown(path)}", flush=True)
    state.say(f"saved {shown(path)}")
