"""A scene's `variants`: the comparison that the viewer opens it with."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from renderer.scene.camera import Camera
from renderer.scene.kinds import Instance, Text
from renderer.scene.material import Material

MAX_VARIANTS = 64
_LENS = {"aperture", "focus"}


class VariantTables(NamedTuple):
    """Each is a `label`, and the settings of the scene that it changes.

    It may also have a `material` to lay over every object, and the lens of its `camera`.
    """

    parse_setting: Callable[[str, Any], Any]

    def parse(self, value: Any) -> tuple[dict[str, Any], ...]:
        is_list = isinstance(value, list | tuple) and len(value) <= MAX_VARIANTS and len(value) != 1
        if not (
            is_list and all(isinstance(table, Mapping) and "label" in table for table in value)
        ):
            raise ValueError(f"expected 2 to {MAX_VARIANTS} tables, each with a label")
        return tuple(
            {name: self._value(name, own) for name, own in table.items()} for table in value
        )

    def _value(self, name: str, value: Any) -> Any:
        if name == "material":
            return Instance(Material).parse(value)
        if name == "camera" and isinstance(value, Mapping) and value.keys() <= _LENS:
            return {key: Camera.parse(key, own) for key, own in value.items()}
        if name in ("objects", "camera", "size", "variants"):
            raise ValueError(f"they all have the scene's {name}")
        return Text().parse(value) if name == "label" else self.parse_setting(name, value)
