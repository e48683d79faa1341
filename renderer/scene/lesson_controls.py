"""A scene's `controls`: the few that the viewer offers with it, in place of its whole panel."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from renderer.errors import suggest
from renderer.scene import kinds
from renderer.scene.camera import Camera
from renderer.scene.lights import SpotLight
from renderer.scene.material import Material
from renderer.scene.settings import Settings

# Controls that are not one setting.
GROUPS = ("shading", "lighting", "shape", "parameters", "arrangement", "falloff")
_EDITABLE = (kinds.Choice, kinds.Color, kinds.Flag, kinds.Number, kinds.Vector)


class LessonControls(NamedTuple):
    """Each is one of GROUPS, a setting of the scene, or one such as "camera.focus"."""

    owners: Callable[[], Mapping[str, type[Settings]]]  # the scene's and an object's, by prefix

    def parse(self, value: Any) -> tuple[str, ...]:
        owners: dict[str, type[Settings]] = {
            **self.owners(),
            "camera.": Camera,
            "light.": SpotLight,
            "material.": Material,
        }
        settings = [
            prefix + name
            for prefix, owner in owners.items()
            for name, setting in owner.declared.items()
            if isinstance(setting.kind, _EDITABLE)
        ]
        known, names = [*GROUPS, *settings], kinds.Texts().parse(value)
        for name in names:
            if name not in known:
                raise ValueError(f"there is no control '{name}'{suggest(name, known)}")
        return tuple(dict.fromkeys(names))
