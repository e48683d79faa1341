"""A frame that shows a watched expression in place of the picture."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from renderer.errors import RendererWarning
from renderer.glsl.source import shown
from renderer.gpu.targets import RenderTargets
from renderer.render.inspect.watch import read_watch
from renderer.render.inspect.watch_picture import NEVER_RAN, watch_picture
from renderer.render.resolved import ResolvedFrame
from renderer.scene.watch import Watch


def watched_arrays(
    frame: ResolvedFrame, targets: RenderTargets, watch: Watch, image: bool
) -> dict[str, NDArray[Any]]:
    """The numbers also stand for `linear`, so that whatever writes or compares floats takes
    them.
    """
    values = read_watch(frame, targets, watch)
    if (values.view(np.uint32) == NEVER_RAN).all():
        message = f"watch {shown(watch.path)}:{watch.line}: this line did not run for any pixel"
        warnings.warn(message, RendererWarning, stacklevel=3)
    return ({"image": watch_picture(values, watch.expression)} if image else {}) | {
        "linear": values
    }
