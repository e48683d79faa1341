"""The Probe tab's Pixels page: a magnifier, in which a click probes another pixel."""

from functools import partial

import numpy as np
from slimgui import imgui

from renderer.viewer.ui.form import Form
from renderer.viewer.ui.pen import show_figure
from renderer.viewer.ui.sliders import slider
from renderer.viewer.viewport import Viewport


class PixelsPage:
    def __init__(self, viewport: Viewport, form: Form) -> None:
        self._viewport, self._form = viewport, form
        self._reach = 3  # pixels on each side of the probed one

    def build(self) -> None:
        form = self._form
        inspector = self._viewport.inspector
        layout = self._viewport.layout()
        if not (seen := inspector.magnified(layout)):
            return
        figure = seen.figure(self._reach)
        corner, em = show_figure(figure)
        form.explain("the dots are samples, orange within the triangle; click a pixel to probe it")
        if imgui.is_item_clicked():
            shares = (imgui.get_mouse_pos() - corner) / (em * figure.size[0])
            step = np.floor(shares * (2 * self._reach + 1)) - self._reach
            position = step + seen.pixel + layout.corners[inspector.pane]
            form.asked.append(partial(inspector.probe_at, layout, position))

        words = "Pixel {}, {}.".format(*seen.pixel)
        if len(seen.samples) and seen.corners is not None:
            count = seen.covered(*seen.pixel).sum()
            words += f" The triangle covers {count} of its {len(seen.samples)} samples."
        imgui.text_wrapped(words)
        clamp = imgui.SliderFlags.ALWAYS_CLAMP
        self._reach = slider("int", form.label("reach"), self._reach, 1, 7, "%d pixels", clamp)[1]
        form.buttons(
            ("Save pixels", "write it as a PNG", partial(form.save_figure, "pixels", figure))
        )
