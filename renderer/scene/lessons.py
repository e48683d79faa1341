"""The settings that make a scene a lesson in the viewer: its `controls` and its `variants`."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from renderer.errors import suggest
from renderer.scene import kinds
from renderer.scene.camera import Camera
from renderer.scene.kinds import InstanceOf, Text
from renderer.scene.lights import SpotLight
from renderer.scene.material import Material
from renderer.scene.settings import Settings

# Controls that are not one setting.
GROUPS = ("shading", "lighting", "shape", "parameters", "arrangement", "falloff")
_EDITABLE = (kinds.Choice, kinds.Color, kinds.Flag, kinds.Number, kinds.Vector)


MAX_VARIANTS = 64
_LENS = {"aperture", "focus"}


class LessonControls(NamedTuple):
    """The few controls that the viewer offers in place of its whole panel.

    Each is one of GROUPS, a setting of the scene, or one such as "camera.focus".
    """

    owners: Callable[[], Mapping[str, type[Settings]]]  # the scene's and an object's, by prefix

    def parse(self, value: object) -> tuple[str, ...]:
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


class VariantTables(NamedTuple):
    """The comparison that the viewer opens with.

    Each table is a `label`, and the settings of the scene that it changes. It may also have a
    `material` to lay over every object, and the lens of its `camera`.
    """

    parse_setting: Callable[[str, Any], Any]

    def parse(self, value: Any) -> tuple[dict[str, Any], ...]:
        is_list = isinstance(value, list | tuple) and len(value) <= MAX_VARIANTS and len(value) != 1
        if not (is_list and all(map(_has_label, value))):
            raise ValueError(f"expected 2 to {MAX_VARIANTS} tables, each with a label")
        return tuple(map(self._table, value))

    def _table(self, table: Mapping[str, object]) -> dict[str, Any]:
        return {name: self._value(name, value) for name, value in table.items()}

    def _value(self, name: str, value: object) -> Any:
        if name == "material":
            return InstanceOf(Material).parse(value)
        if name == "camera" and isinstance(value, Mapping) and value.keys() <= _LENS:
            return {key: Camera.parse(key, own) for key, own in value.items()}
        if name in ("objects", "camera", "size", "variants"):
            raise ValueError(f"they all have the scene's {name}")
        return Text().parse(value) if name == "label" else self.parse_setting(name, value)


def _has_label(table: object) -> bool:
    return isinstance(table, Mapping) and "label" in table
