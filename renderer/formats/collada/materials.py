"""Collada's materials as ours. Each names an effect, whose common profile is a Phong model."""

import contextlib
import math
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from renderer.errors import RendererError
from renderer.formats.collada.document import Document, numbers
from renderer.formats.images.reader import holds_normals, read_each
from renderer.formats.models.faults import finite
from renderer.formats.models.model_files import listing
from renderer.geometry.vectors import Floats
from renderer.scene.material import Material, Texture, highlight_of

_MAPS = {"diffuse_map": "diffuse", "emissive_map": "emission", "normal_map": "bump"}
_LUMINANCE = (0.212671, 0.715160, 0.072169)


class Materials:
    """Names each material as it is first used, and then reads all of those."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._names: dict[Element, str] = {}
        self._effects: dict[str, Element] = {}  # by name
        self._missing: dict[str, None] = {}

    def use(self, binding: Element | None) -> tuple[str | None, str | None]:
        """Return the name of what an <instance_material> binds, and the set of texture coordinates
        that it reads.
        """
        if binding is None:
            return None, None
        material = self._document.find("material", url := binding.get("target", ""))
        instance = None if material is None else material.find("instance_effect")
        effect = None if instance is None else self._document.find("effect", instance.get("url"))
        if material is None or effect is None or effect.find("profile_COMMON/technique") is None:
            self._missing[repr(url.lstrip("#"))] = None
            return None, None
        if material not in self._names:
            name = material.get("name") or material.attrib["id"]
            while name in self._effects:
                name = f"{name}.{len(self._effects)}"
            self._names[material], self._effects[name] = name, effect
        channels = [texture.get("texcoord") for texture in effect.iterfind(".//diffuse/texture")]
        sets = (bound.get("input_set") for bound in binding if bound.get("semantic") in channels)
        return self._names[material], next(sets, None)

    def read(self) -> dict[str, Material]:
        if self._missing:
            self._document.report(f"cannot read the materials {listing(list(self._missing))}")
        paths = {name: self._map_files(effect) for name, effect in self._effects.items()}
        distinct = list(dict.fromkeys(path for own in paths.values() for path in own.values()))
        pictures = dict(zip(distinct, read_each(distinct), strict=True))
        opacities, materials = _opacities(self._effects), {}
        for name, effect in self._effects.items():
            values: dict[str, Any] = _constants(effect) | {"opacity": opacities[name]}
            for key, path in paths[name].items():
                if isinstance(pixels := pictures[path], RendererError):
                    self._document.files.report(str(pixels))
                    continue
                is_height = key == "normal_map" and not holds_normals(pixels)
                values["height_map" if is_height else key] = Texture(pixels=pixels, path=path)
            if "emissive_map" in values:
                values["emissive"] = 1, 1, 1
            materials[name] = Material(**values)
        return materials

    def _map_files(self, effect: Element) -> dict[str, Path]:
        paths = {}
        for key, tag in _MAPS.items():
            if (texture := effect.find(f"profile_COMMON//{tag}/texture")) is None:
                continue
            # A sampler names a surface, which names an image. Exporters leave out either step.
            name = texture.get("texture", "")
            parameters = {parameter.get("sid"): parameter for parameter in effect.iter("newparam")}
            for step in ("sampler2D/source", "sampler2D/instance_image", "surface/init_from"):
                if name in parameters and (found := parameters[name].find(step)) is not None:
                    name = found.get("url") or (found.text or "").strip()
            image = self._document.find("image", name)
            file = (
                ""
                if image is None
                else image.findtext("init_from/ref") or image.findtext("init_from") or ""
            )
            if not file.strip():
                self._document.report(f"the texture {name!r} names no file")
                continue
            with contextlib.suppress(RendererError):  # it has been reported
                paths[key] = self._document.files.find_uri(file.strip().removeprefix("file://"))
        return paths


def _constants(effect: Element) -> dict[str, Any]:
    """Exporters disagree on the scale of `shininess` and `specular`, so a highlight is made from
    the first alone.
    """
    shininess = _given(effect, "shininess")
    roughness = 1 if shininess is None else math.sqrt(2 / (2 + shininess[0]))
    values = {"diffuse": (1, 1, 1), "roughness": roughness, **highlight_of(roughness)}
    for name, tag in (("diffuse", "diffuse"), ("emissive", "emission")):
        if (color := _given(effect, tag)) is not None:
            values[name] = np.resize(color, 3).clip(0, 1)
    return values


def _opacities(effects: dict[str, Element]) -> dict[str, float]:
    """Older exporters have it backwards.

    That shows in a material which could not be seen at all.
    """
    stated = {name: _opacity(effect) for name, effect in effects.items()}
    if 0 in stated.values():
        return {name: 1 - opacity or 1 for name, opacity in stated.items()}
    return stated


def _opacity(effect: Element) -> float:
    transparent, color = effect.find("profile_COMMON//transparent"), _given(effect, "transparent")
    if transparent is None or color is None or len(color) < 4:
        return 1
    amount, mode = _given(effect, "transparency"), transparent.get("opaque", "A_ONE")
    share = (color[:3] @ _LUMINANCE if mode.startswith("RGB") else color[3]) * (
        1 if amount is None else amount[0]
    )
    return float(np.clip(1 - share if mode.endswith("ZERO") else share, 0, 1))


def _given(effect: Element, tag: str) -> Floats | None:
    text = effect.findtext(f"profile_COMMON//{tag}/color") or effect.findtext(
        f"profile_COMMON//{tag}/float"
    )
    try:
        return finite(numbers(text)).clip(0) if text and text.strip() else None
    except ValueError:  # a small fault, which leaves the default
        return None
