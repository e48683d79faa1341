"""The View tab: term views and guides, the camera, and the picture's quality."""

import contextlib
from functools import partial

from slimgui import imgui

from renderer.errors import RendererError
from renderer.scene.model_choices import cameras_of
from renderer.scene.sampling import sample_count
from renderer.viewer import actions, section
from renderer.viewer.ui.form import Form, edit_numbers
from renderer.viewer.viewport import Viewport

_SAMPLES = 1, 4, 8, 16, 64, 256


class ViewTab:
    def __init__(self, viewport: Viewport, form: Form) -> None:
        self._viewport = viewport
        self._form = form
        self._state = viewport.state

    def build(self) -> None:
        form, state = self._form, self._state
        scene = state.scene
        form.settings(scene, "view", "wireframe")
        form.flags(scene, "normals", "grid")
        form.flags(scene, "axes", "markers")
        self._section()

        imgui.separator_text("Camera")
        form.buttons(
            (
                "Frame",
                "show the whole model (F)",
                lambda: actions.frame(state, self._viewport.layout()),
            ),
            ("Front", "look along Z (Z)", partial(actions.look_from, state, 1, 0, 0)),
            ("Side", "look along X (X)", partial(actions.look_from, state, 1, 90, 0)),
            ("Top", "look down Y (Y)", partial(actions.look_from, state, 1, 0, 90)),
        )
        cameras = [next(iter(own.names), "") for *_, own in cameras_of(scene)]
        form.one_of_model(scene, "model_camera", cameras)
        form.settings(scene.camera, "projection", "fov")
        if scene.camera.eye is None or scene.camera.target is None:
            self._framed()
        else:
            form.settings(scene.camera, "eye", "target")
        form.settings(scene.camera, "aperture")
        state.spinning = form.check("auto-rotate", state.spinning, "turn round the target (R)")
        imgui.same_line(imgui.get_window_width() / 2)
        hint = "move with W, A, S and D, and drag to look round (T)"
        if form.check("fly", state.flight.on, hint) != state.flight.on:
            actions.toggle_flight(state)

        imgui.separator_text("Picture")
        form.settings(scene, "background", "exposure")
        counts = [str(count) for count in _SAMPLES]
        picked = form.choice(form.label("samples"), str(sample_count(scene)), counts)
        form.explain("for each pixel; they gather while the view is still")
        if picked is not None:
            scene.samples = _SAMPLES[picked]
            state.changed()
        form.flags(scene, "tone_map")

    def _section(self) -> None:
        form = self._form
        layout = self._viewport.layout()
        axis = section.axis_of(self._state.scene)
        is_cut = axis is not None
        if form.check("section", is_cut, "cut the scene open with a plane (P)") != is_cut:
            form.asked.append(partial(section.cut_across, layout, 1 if axis is None else None))
        if axis is None:
            return
        form.label("across")
        hint = "the axis that the plane lies across; again, to keep the other side"
        cuts = (
            (name, hint, partial(section.cut_across, layout, index))
            for index, name in enumerate(section.AXES)
        )
        form.buttons(*cuts, lit=axis)
        offset = section.plane_of(self._state.scene)[1]
        if moved := edit_numbers(form.label("offset"), [offset], section.span(layout), 0):
            section.set_offset(layout, moved[0])
            form.changed()
        form.explain("where the plane is; or drag its handle in the picture")
        form.flags(self._state.scene, "section_caps")

    def _framed(self) -> None:
        """Show where a camera that frames the model is."""
        camera, shown = self._state.scene.camera, None
        with contextlib.suppress(RendererError):
            view = self._viewport.layout().view()
            shown = camera.replace(eye=view.eye, target=view.target)
        if shown and self._form.settings(camera, "eye", "target", shown=shown):
            camera.update(eye=camera.eye or shown.eye, target=camera.target or shown.target)
