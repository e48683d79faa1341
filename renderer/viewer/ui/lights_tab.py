"""The Lights tab."""

from functools import partial
from pathlib import Path

import numpy as np
from slimgui import imgui

from renderer.scene.environments import BUNDLED, NONE, Environment
from renderer.scene.kinds import Flag
from renderer.scene.lights import LIGHT_TYPES, MAX_LIGHTS, Light
from renderer.viewer import actions
from renderer.viewer.lighting import as_lit, lights_of, set_environment, set_lights
from renderer.viewer.ui.form import Form
from renderer.viewer.viewport import Viewport

# In radii, as the camera sees it.
_NEW_PLACES = (0.9, 0.5, 0.7), (-0.9, 0.3, 0.7), (0.1, 0.9, 0.6), (0.5, -0.6, 0.8)


class LightsTab:
    def __init__(self, viewport: Viewport, form: Form) -> None:
        self._viewport = viewport
        self._form = form
        self._state = viewport.state

    def build(self) -> None:
        form, scene = self._form, self._state.scene
        lit = as_lit(scene)
        self._environment(lit.environment)
        form.settings(scene, "ambient", "sky_light", "ground_light", shown=lit)
        in_use = scene.shadows or scene.ground
        if form.check("shadows", in_use, "lights cast shadows (S)") != in_use:
            actions.toggle_shadows(self._state)
        form.flags(scene, "ground", "occlusion", after=1)
        if any(obj.mesh.rig and obj.mesh.rig.lights for obj in scene.objects):
            form.flags(scene, "model_lights")
        imgui.separator_text("Lights: drag their markers")
        lights = lights_of(self._state)
        form.label("add")
        imgui.begin_disabled(len(lights) >= MAX_LIGHTS)
        buttons = [
            (name.title(), kind.__doc__ or "", partial(self._add, name))
            for name, kind in LIGHT_TYPES.items()
        ]
        form.buttons(*buttons)
        imgui.end_disabled()
        for index, light in enumerate(lights):
            imgui.push_id(index)
            before = dict(vars(light))
            title = f"Light {index + 1}: {light.type}###light"
            is_open, kept = imgui.collapsing_header(title, True, imgui.TreeNodeFlags.DEFAULT_OPEN)
            if is_open:
                declared = light.declared.items()
                rows = [name for name, own in declared if not isinstance(own.kind, Flag)]
                form.settings(light, *rows)
                form.flags(light, "follow_camera", "shadow")
            if vars(light) != before:  # the rig becomes the scene's own
                set_lights(self._state, lights)
                if light.follow_camera != before.get("follow_camera", False):
                    form.asked.append(partial(self._keep_in_place, light))
            if not kept:
                others = [other for other in lights if other is not light]
                form.asked.append(partial(self._set, others))
            imgui.pop_id()

    def _environment(self, current: Environment | None) -> None:
        form, scene = self._form, self._state.scene
        if isinstance(current, Path):
            name = current.name
        elif isinstance(current, tuple):
            name = "a colour"
        else:
            name = current or NONE
        options = [NONE, *BUNDLED]
        if (picked := form.choice(form.label("environment"), name, options)) is not None:
            chosen = None if options[picked] == NONE else options[picked]
            form.asked.append(partial(set_environment, self._state, chosen))
        form.explain("light from all around; or drop a panorama on the window")
        if current:
            form.settings(scene, "environment_intensity", "environment_rotate")
            form.flags(scene, "skybox")
            if scene.skybox:
                form.settings(scene, "skybox_blur")

    def _add(self, kind: str) -> None:
        layout = self._viewport.layout()
        lights = lights_of(self._state)
        offset = layout.view().world_from_view[:3, :3] @ _NEW_PLACES[len(lights) % len(_NEW_PLACES)]
        values = {
            "position": layout.bounds.center + layout.bounds.radius * offset,
            "direction": np.round(-offset, 3),
        }
        light = LIGHT_TYPES[kind](intensity=0.6)
        light.update(**{name: value for name, value in values.items() if name in light.declared})
        self._set([*lights, light])

    def _keep_in_place(self, light: Light) -> None:
        """Give a light's coordinates in the frame that it has just changed to."""
        view = self._viewport.layout().view()
        matrix = view.view_from_world if light.follow_camera else view.world_from_view
        for name, w in (("position", 1), ("direction", 0)):
            if name in light.declared:
                setattr(light, name, matrix[:3] @ (*getattr(light, name), w))
        self._state.changed()

    def _set(self, lights: list[Light]) -> None:
        set_lights(self._state, lights)
        self._state.changed()
