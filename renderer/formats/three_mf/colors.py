"""The colours of a 3MF model.

A triangle names a group, and a place in it for each corner or for all three.
"""

import re
from xml.etree.ElementTree import Element

import numpy as np

from renderer.formats.models.model_files import ModelFiles
from renderer.geometry.vectors import Floats, Indices
from renderer.scene.color import srgb_from_linear
from renderer.scene.material import Material

_GROUPS = ("basematerials", "colorgroup")
_PLAIN = srgb_from_linear(np.array(Material.diffuse))


class Palette:
    """Every colour of a model, in sRGB. The first is for what has none."""

    def __init__(self, model: Element, files: ModelFiles) -> None:
        self._files = files
        self._spans: dict[float, range] = {}  # by the id of a group
        colors = [_PLAIN]
        for group in model.iterfind("resources/*"):
            if group.tag in _GROUPS:
                self._spans[float(group.attrib["id"])] = range(
                    len(colors), len(colors) + len(group)
                )
                colors += [
                    _color(entry.get("displaycolor") or entry.get("color", "")) for entry in group
                ]
        self.colors = np.array(colors, np.float32)

    def of_corners(self, triangles: Floats, default: tuple[str, str]) -> Indices:
        """Return triangles x 3 places in the palette.

        `default` is their object's group, and its place there.
        """
        own = np.array(default, float)
        given = triangles[:, 3:] if triangles.shape[1] > 3 else np.full((1, 4), np.nan)
        groups = np.where(np.isnan(given[:, 0]), own[0], given[:, 0])
        first = np.where(np.isnan(given[:, 1]), own[1], given[:, 1])
        places = np.where(np.isnan(given[:, 1:]), first[:, None], given[:, 1:])

        ids, group_of = np.unique(groups, return_inverse=True)
        spans = [self._spans.get(group, range(0)) for group in ids.tolist()]
        starts, lengths = np.array([(span.start, len(span)) for span in spans]).T[:, group_of, None]
        is_known = (places >= 0) & (places < lengths)
        if not is_known[~np.isnan(groups)].all():
            self._files.report(
                f"{self._files.model}: ignored its textures, mixtures or colours that it lacks"
            )
        return np.broadcast_to(
            np.where(is_known, starts + places, 0).astype(np.uint32), (len(triangles), 3)
        )


def _color(text: str) -> Floats:
    """Alpha is left out: CAD programs write 0 for solid parts."""
    digits = re.match(r"\s*#([0-9a-fA-F]{6})", text)
    return np.array(list(bytes.fromhex(digits[1]))) / 255 if digits else _PLAIN
