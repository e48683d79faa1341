"""The pictures that a notebook shows for a scene or a mesh."""

import functools

from renderer.formats.inputs import Source
from renderer.headless.offscreen import Offscreen
from renderer.headless.opening import as_scene
from renderer.scene.scene import Scene

_SIZE = 640, 360  # for a scene that sets none


@functools.cache
def shared_offscreen() -> Offscreen:
    """Return one context for every cell, so that a mesh is uploaded and a shader compiled once."""
    return Offscreen()


def at_cell_size(scene: Scene) -> Scene:
    return scene if "size" in vars(scene) else scene.replace(size=_SIZE)


def preview(source: Source) -> bytes:
    return shared_offscreen().render(at_cell_size(as_scene(source))).encode()
