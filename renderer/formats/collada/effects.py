"""The terms of a Collada effect, such as <diffuse>, with their parameters looked up."""

import contextlib
import math
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from renderer.errors import RendererError
from renderer.formats.collada.document import ColladaDocument, number, numbers
from renderer.formats.models.faults import finite
from renderer.formats.models.surfaces import UnreadMap
from renderer.geometry.vectors import Floats

_WRAPS = {
    "WRAP": "repeat",
    "MIRROR": "mirror",
    "MIRROR_ONCE": "mirror",
    "CLAMP": "clamp",
    "BORDER": "clamp",
}
_VALUES = ("color", "float", "float3", "float4")


class Effect:
    def __init__(self, document: ColladaDocument, effect: Element, instance: Element) -> None:
        """`instance` is a material's <instance_effect>, which may set the effect's parameters."""
        self._document = document
        self._profile = effect.findall("profile_COMMON") + effect.findall("extra")
        self._parameters = {own.get("sid"): own for own in effect.iter("newparam")}
        self._parameters |= {
            own.get("ref", "").rpartition("/")[2]: own for own in instance.iter("setparam")
        }

    def term(self, tag: str) -> Element | None:
        return next((found for part in self._profile for found in part.iter(tag)), None)

    def value(self, tag: str) -> Floats | None:
        """Return a term's colour or number, if it has one that can be read."""
        holder = self.term(tag)
        if holder is not None and (reference := holder.find("param")) is not None:
            holder = self._parameters.get(reference.get("ref"))
        for child in () if holder is None else holder:
            with contextlib.suppress(ValueError):  # a small fault, which leaves the default
                if child.tag in _VALUES and len(values := numbers(child.text)):
                    return finite(values).clip(0)
        return None

    def texture(self, tag: str) -> Element | None:
        term = self.term(tag)
        return None if term is None else term.find("texture")

    def map_of(self, texture: Element) -> UnreadMap | None:
        """A sampler names a surface, which names an image. Exporters leave out either step."""
        name, origin = texture.get("texture", ""), texture
        sampler = self._parameters.get(name)
        for step in ("sampler2D/source", ".//instance_image", "surface/init_from"):
            if name in self._parameters and (link := self._parameters[name].find(step)) is not None:
                name, origin = link.get("url") or (link.text or "").strip(), link
        source = self._picture(self._document.find("image", name, origin), name)
        return UnreadMap(source, _sampling(sampler) | _placement(texture)) if source else None

    def _picture(self, image: Element | None, name: str) -> Path | bytes | None:
        if image is not None:
            if digits := image.findtext("data") or image.findtext("init_from/hex"):
                with contextlib.suppress(ValueError):
                    return bytes.fromhex(digits)
            if uri := (image.findtext("init_from/ref") or image.findtext("init_from", "")).strip():
                try:
                    return self._document.files.find_uri(uri, self._document.home(image).folder)
                except RendererError:  # it has been reported
                    return None
        self._document.report("unreadable", f"the texture {name!r} names no file")
        return None


def _sampling(sampler: Element | None) -> dict[str, Any]:
    if sampler is None:
        return {}
    settings: dict[str, Any] = {}
    words = (sampler.findtext(f"*/{tag}", "").strip() for tag in ("wrap_s", "wrap_t"))
    if (wrap := [_WRAPS.get(word, "repeat") for word in words]) != ["repeat", "repeat"]:
        settings["wrap"] = wrap
    if sampler.findtext("*/magfilter", "").strip() == "NEAREST":
        settings["filter"] = "nearest"
    return settings


def _placement(texture: Element) -> dict[str, Any]:
    """Read the extra that Maya brought in, and that the other exporters copy."""

    def extra(tag: str, default: float) -> float:
        return number(texture.findtext(f"extra/technique/{tag}"), default)

    scale = extra("repeatU", 1) or 1, extra("repeatV", 1) or 1
    offset = extra("offsetU", 0), extra("offsetV", 0)
    turn = extra("rotateUV", 0)
    if (scale, offset, turn) == ((1, 1), (0, 0), 0):
        return {}
    return {"scale": scale, "offset": offset, "rotate": math.degrees(turn)}
