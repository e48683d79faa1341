"""The Lesson tab: just the controls that the scene names."""

import math
from collections.abc import Callable
from functools import partial

from slimgui import imgui

from renderer.scene.camera import Camera
from renderer.viewer.lighting import lights_of, set_lights
from renderer.viewer.material_use import ignored_settings
from renderer.viewer.ui.comparing import build_arrangement
from renderer.viewer.ui.form import Form
from renderer.viewer.ui.objects_tab import ObjectsTab
from renderer.viewer.ui.parameters import build_parameters
from renderer.viewer.ui.shading_tab import ShadingTab
from renderer.viewer.viewport import Viewport


class LessonTab:
    def __init__(
        self, viewport: Viewport, form: Form, shading: ShadingTab, objects: ObjectsTab
    ) -> None:
        self._viewport = viewport
        self._form = form
        self._objects = objects
        self._groups: dict[str, Callable[[], None]] = {
            "shading": shading.shading,
            "lighting": shading.lighting,
            "falloff": shading.falloff,
            "shape": objects.shape,
            "parameters": partial(build_parameters, viewport.state, viewport.painter, form),
            "arrangement": partial(build_arrangement, viewport.state, form),
        }

    def build(self) -> None:
        for control in self._viewport.state.scene.controls:
            imgui.push_id(control)
            if control in self._groups:
                self._groups[control]()
            else:
                owner, _, name = control.rpartition(".")
                self._setting(owner, name)
            imgui.pop_id()

    def _setting(self, owner: str, name: str) -> None:
        """An object's is that of the one that was last clicked, and a light's the first's."""
        state = self._viewport.state
        form = self._form
        obj = self._objects.selected
        if owner == "material":
            if obj and name in ignored_settings(state.scene, obj, self._objects.material):
                imgui.text_wrapped(f"{name} has no effect on this material, under this lighting")
            self._objects.material_settings(name)
        elif owner == "object":
            if obj and form.settings(obj, name):
                self._viewport.hold_camera()
        elif owner == "light":
            lights = lights_of(state)
            if lights and name in lights[0].declared and form.settings(lights[0], name):
                set_lights(state, lights)
        elif owner == "camera":
            form.settings(state.scene.camera, name, shown=self._camera())
        else:
            form.settings(state.scene, name)

    def _camera(self) -> Camera:
        """Return the camera with what it leaves open filled in, for a drag to start from."""
        camera = self._viewport.state.scene.camera
        frames = self._viewport.painter.frames
        if not frames:
            return camera
        eye, target = (point + frames[0].origin for point in frames[0].view[:2])
        return camera.replace(eye=eye, target=target, focus=camera.focus or math.dist(eye, target))
