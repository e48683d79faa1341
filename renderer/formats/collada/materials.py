"""Collada's materials as ours. Each names an effect, whose common profile is a Phong model."""

from collections.abc import Collection
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from renderer.formats.collada.document import ColladaDocument
from renderer.formats.collada.effects import Effect
from renderer.formats.collada.geometry import UvSets
from renderer.formats.models.model_files import listing
from renderer.formats.models.names import unused_name
from renderer.formats.models.surfaces import UnreadMaterial, gloss_of, materials_of, screen_color
from renderer.scene.material import Material

_MAPS = {
    "diffuse": "diffuse_map",
    "emission": "emissive_map",
    "transparent": "opacity_map",
    "specular": "specular_map",
    "bump": "normal_map",
}
_MAPS_NOT_READ = ("ambient", "reflective")
_LUMINANCE = (0.212671, 0.715160, 0.072169)


class ColladaMaterials:
    """Names each material as it is first used, and then reads all of those."""

    def __init__(self, document: ColladaDocument) -> None:
        self._document = document
        self._names: dict[Element, str] = {}
        self._effects: dict[str, Effect] = {}  # by name
        self._second_set: dict[str, set[str]] = {}  # by name, the terms whose textures read it
        self._missing: dict[str, None] = {}

    def use(self, primitive: Element, binding: Element | None) -> tuple[str | None, UvSets]:
        """Return the name of what an <instance_material> binds, and the UV sets that it reads."""
        if binding is not None:
            material = self._document.follow(binding, "target", "material")
        else:  # some exporters bind nothing, and give the material's id as the symbol
            material = self._document.follow(primitive, "material", "material")
        if material is None or (name := self._name(material)) is None:
            if binding is not None:
                self._missing[repr(binding.get("target", "").lstrip("#"))] = None
            return None, (None, None)

        bound = {own.get("semantic"): own.get("input_set") for own in _inputs_of(binding)}
        textures = {tag: self._effects[name].texture(tag) for tag in _MAPS}
        sets = {
            tag: bound[texture.get("texcoord")]
            for tag, texture in textures.items()
            if texture is not None and texture.get("texcoord") in bound
        }
        first, second, *_ = [*dict.fromkeys(sets.values()), None, None]
        self._second_set.setdefault(name, {tag for tag in sets if sets[tag] != first})
        return name, (first, second)

    def read(self) -> dict[str, Material]:
        if self._missing:
            self._document.report(
                "unreadable", f"cannot read the materials {listing(list(self._missing))}"
            )
        backwards = _are_backwards(self._effects.values())
        surfaces = {name: self._surface(name, backwards) for name in self._effects}
        return materials_of(surfaces, self._document.files)

    def _name(self, material: Element) -> str | None:
        if material not in self._names:
            if (instance := material.find("instance_effect")) is None:
                return None
            effect = self._document.follow(instance, "url", "effect")
            if effect is None or effect.find("profile_COMMON/technique") is None:
                return None
            name = unused_name(material.get("name") or material.attrib["id"], self._effects)
            self._names[material] = name
            self._effects[name] = Effect(self._document, effect, instance)
        return self._names[material]

    def _surface(self, name: str, backwards: bool) -> UnreadMaterial:
        effect = self._effects[name]
        is_constant = effect.term("constant") is not None
        surface = UnreadMaterial(_unlit(effect) if is_constant else _lit(effect))
        surface.values["opacity"] = _opacity(effect, backwards)
        for tag, key in (_MAPS | {"emission": "diffuse_map"} if is_constant else _MAPS).items():
            if (texture := effect.texture(tag)) is not None and (found := effect.map_of(texture)):
                if tag in self._second_set[name]:
                    found.settings["uv_set"] = 1
                inverted = tag == "transparent" and _map_is_inverted(effect)
                surface.maps[key] = found._replace(inverted=inverted)
        self._report_other_maps(effect)
        return surface

    def _report_other_maps(self, effect: Effect) -> None:
        """Exporters repeat the diffuse texture as the ambient one, which is how we draw anyway."""
        names = {
            tag: texture.get("texture")
            for tag in ("diffuse", *_MAPS_NOT_READ)
            if (texture := effect.texture(tag)) is not None
        }
        for tag in _MAPS_NOT_READ:
            if tag in names and names[tag] != names.get("diffuse"):
                self._document.report("ignored", f"ignored its {tag} textures")


def _inputs_of(binding: Element | None) -> list[Element]:
    return [] if binding is None else binding.findall("bind_vertex_input")


def _lit(effect: Effect) -> dict[str, Any]:
    values = {"diffuse": (1, 1, 1), **_highlight(effect)}
    for name, tag in (("diffuse", "diffuse"), ("emissive", "emission")):
        if (color := effect.value(tag)) is not None:
            values[name] = screen_color(color)
    return values


def _highlight(effect: Effect) -> dict[str, Any]:
    """Exporters disagree on the scale of <specular>, so it is no brighter than its width allows."""
    shininess, color = effect.value("shininess"), effect.value("specular")
    is_black = color is not None and not color[:3].any()
    values = gloss_of(None if shininess is None or is_black else shininess[0])
    if color is not None and not is_black:
        specular = np.array(screen_color(color))
        brightest = max(values["specular"])
        values["specular"] = specular * min(brightest / (specular.max() or 1), 1)
    return values


def _unlit(effect: Effect) -> dict[str, Any]:
    """A <constant> shows its emission alone. SketchUp has its edges' colour under <transparent>."""
    colors = (effect.value(tag) for tag in ("emission", "diffuse", "transparent"))
    color = next((own for own in colors if own is not None), 1)
    return {"unlit": True, "diffuse": screen_color(color)}


def _opacity(effect: Effect, backwards: bool) -> float:
    """Return the constant, which a texture under <transparent> multiplies.

    The rule is under "Determining Transparency" in the specification. <transparent> is a colour or
    a texture, white if absent, and <transparency> multiplies it. The `opaque` attribute says
    whether its alpha or its luminance counts, and whether one or zero is opaque.
    """
    mode = _mode(effect) or "A_ONE"
    if effect.texture("transparent") is not None:
        return 1 if mode.endswith("ZERO") or backwards else min(_amount(effect), 1) or 1
    color = effect.value("transparent")
    if color is None and effect.value("transparency") is None:
        return 1
    color = np.ones(4) if color is None or len(color) < 3 else np.append(color, 1)
    if backwards and mode == "A_ONE":
        return float(np.clip(1 - color[3] * _amount(effect), 0, 1)) or 1
    share = (color[:3] @ _LUMINANCE if mode.startswith("RGB") else color[3]) * _amount(effect)
    return float(np.clip(1 - share if mode.endswith("ZERO") else share, 0, 1))


def _map_is_inverted(effect: Effect) -> bool:
    return (_mode(effect) or "").endswith("ZERO")


def _are_backwards(effects: Collection[Effect]) -> bool:
    """Tell whether a file means "not transparent" by a <transparency> of 0.

    Collada 1.4.0 had no `opaque` attribute, and its exporters did. A later one shows it by having
    most of its materials invisible.
    """
    zeros = [own for own in effects if _amount(own) == 0 and _mode(own) in (None, "A_ONE")]
    is_old = any(own.term("transparent") is not None and not _mode(own) for own in zeros)
    return is_old or len(zeros) > len(effects) / 2


def _mode(effect: Effect) -> str | None:
    transparent = effect.term("transparent")
    return None if transparent is None else transparent.get("opaque")


def _amount(effect: Effect) -> float:
    amount = effect.value("transparency")
    return 1 if amount is None else float(amount[0])
