"""The Probe tab's Vectors page: the textbook's diagram, whose L and V can be dragged."""

import math
from functools import partial

import numpy as np
from slimgui import imgui

from renderer.scene.placement import Array
from renderer.viewer import diagrams
from renderer.viewer.inspector import Inspector
from renderer.viewer.side_view import Directions, SideView
from renderer.viewer.ui import theme
from renderer.viewer.ui.form import Form, paragraph
from renderer.viewer.ui.pen import show_figure

_CHANNELS = "red", "green", "blue"


class VectorsPage:
    def __init__(self, inspector: Inspector, form: Form) -> None:
        self._inspector, self._form = inspector, form
        self._held = "L"

    def build(self, is_gouraud: bool) -> None:
        inspector, form = self._inspector, self._form
        form.asked.append(inspector.look_from_the_side)  # which may need a shader compiled
        if not (side := inspector.side_view):
            return
        figure = diagrams.vectors_figure(side)
        corner, em = show_figure(figure)
        form.explain("drag L or V; the lobe is the light that an eye would get in each direction")
        if imgui.is_item_active():
            self._drag(side.directions, (imgui.get_mouse_pos() - corner) / em - diagrams.POINT)
        paragraph(self._notes(side, is_gouraud), theme.FAINT)
        save = partial(form.save_figure, "vectors", figure)
        buttons = [("Save diagram", "write it as a PNG", save)]
        if inspector.dragged:
            back = partial(setattr, inspector, "dragged", None)
            buttons.append(("Back to the pixel", "its own L and V", back))
        form.buttons(*buttons)

    def _drag(self, at: Directions, cursor: Array) -> None:
        angle = round(float(np.clip(math.degrees(math.atan2(cursor[0], -cursor[1])), -89, 89)))
        angles = {name: at.angle_of(name) for name in "LV"}
        if imgui.is_item_activated():
            self._held = min(angles, key=lambda name: abs(angles[name] - angle))
        if not math.isclose(angles[self._held], angle, abs_tol=0.01):
            angles[self._held] = angle
            self._inspector.dragged = Directions.in_one_plane(angles["L"], angles["V"])

    def _notes(self, side: SideView, is_gouraud: bool) -> str:
        notes = [f"The numbers are for {_CHANNELS[side.channel]}."]
        if is_gouraud:
            notes.append("Gouraud shading uses its vertices' vectors, and not these: see Triangle.")
        notes.append(
            "E is taken as 1." if side.E is None else "E is the light that arrives, after shadows."
        )
        if (turn := side.directions.out_of_plane) >= 0.5:
            notes.append(f"V is {turn:.0f}° out of this plane, and is drawn turned about N.")
        return " ".join(notes)
