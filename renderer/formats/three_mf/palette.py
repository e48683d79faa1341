"""The colours and textures of a 3MF model, as its Materials and Properties Extension gives them.

A triangle names a group, and a place in it for each corner or for all three.
"""

import math
from typing import NamedTuple

import numpy as np

from renderer.formats.models.faults import InvalidError
from renderer.formats.models.model_files import ModelFiles
from renderer.formats.three_mf.markup import MarkupElement, listed
from renderer.geometry.vectors import Floats, Indices
from renderer.scene.color import linear_from_srgb, srgb_from_linear
from renderer.scene.material import Material

_MAX_INGREDIENTS = 32  # layers, or materials that are mixed
_PLAIN = np.append(srgb_from_linear(np.array(Material.diffuse)), 1)


class TextureUse(NamedTuple):
    """A texture, as a group uses it."""

    texture: str  # the id of a <texture2d>
    backdrop: tuple[float, ...] | None = None  # the linear colour that shows through its alpha


class _PropertyGroup(NamedTuple):
    colors: Floats  # sRGB and alpha, a row for each place
    uvs: Floats | None = None
    paint: TextureUse | None = None


class Palette:
    """The places of all the groups, one after another. The first is for what has no colour."""

    def __init__(self, model: MarkupElement, files: ModelFiles) -> None:
        self._report = files.report
        self._groups: dict[float, _PropertyGroup] = {}  # by id
        for resources in model.all("resources"):
            for given in resources.children:
                if (group := self._group(given)) and (id_ := listed(given, "id")):
                    self._groups[id_[0]] = group
        groups = [_PropertyGroup(_PLAIN[None]), *self._groups.values()]
        sizes = [len(group.colors) for group in groups]
        ends = np.cumsum(sizes).tolist()
        self._spans = dict(zip(self._groups, map(range, ends, ends[1:]), strict=True))
        self.colors = np.concatenate([group.colors[:, :3] for group in groups], dtype=np.float32)
        self.uvs = np.concatenate(
            [np.zeros((len(own.colors), 2)) if own.uvs is None else own.uvs for own in groups],
            dtype=np.float32,
        )
        self.paints = list(dict.fromkeys(group.paint for group in groups))
        numbers = {paint: number for number, paint in enumerate(self.paints)}
        self.paint_numbers = np.repeat([numbers[group.paint] for group in groups], sizes)

    def of_corners(self, triangles: Floats, default: tuple[float, float]) -> Indices:
        """Return triangles x 3 places in the palette.

        `default` is their object's group, and its place there.
        """
        given = triangles[:, 3:] if triangles.shape[1] > 3 else np.full((1, 4), np.nan)
        groups = np.where(np.isnan(given[:, 0]), default[0], given[:, 0])
        first = np.where(np.isnan(given[:, 1]), default[1], given[:, 1])
        places = np.where(np.isnan(given[:, 1:]), first[:, None], given[:, 1:])

        ids, group_of = np.unique(groups, return_inverse=True)
        spans = [self._spans.get(group, range(0)) for group in ids.tolist()]
        starts, lengths = np.array([(span.start, len(span)) for span in spans]).T[:, group_of, None]
        is_known = (places >= 0) & (places < lengths)
        if not is_known[~np.isnan(groups)].all():
            self._report("faulty", "some triangles name colours that it lacks")
        in_palette = np.where(is_known, starts + places, 0).astype(np.uint32)
        return np.broadcast_to(in_palette, (len(triangles), 3))

    def _group(self, given: MarkupElement) -> _PropertyGroup | None:
        if given.tag.endswith("displayproperties"):
            self._report(
                "ignored", "ignored its display properties, such as metal and translucency"
            )
        if given.rows is not None and given.tag in ("basematerials", "colorgroup"):
            return _PropertyGroup(_unpacked(given.rows[:, 0]))
        if given.rows is not None and given.tag == "texture2dgroup":
            paint = TextureUse(given.attributes.get("texid", ""))
            return _PropertyGroup(np.ones((len(given.rows), 4)), given.rows, paint)
        if given.tag == "compositematerials":
            return self._mixtures(given)
        return self._layers(given) if given.tag == "multiproperties" else None

    def _mixtures(self, given: MarkupElement) -> _PropertyGroup | None:
        bases = self._groups.get([*listed(given, "matid"), math.nan][0])
        chosen = np.array(listed(given, "matindices"))
        if not bases or not len(chosen) or not _within(chosen, bases):
            return None
        shares = _padded(given, "composite", "values", len(chosen))
        shares[shares.sum(axis=1) <= 0] = 1
        return _PropertyGroup(
            shares / shares.sum(axis=1, keepdims=True) @ bases.colors[chosen.astype(int)]
        )

    def _layers(self, given: MarkupElement) -> _PropertyGroup | None:
        """Lay each layer over those before it, in linear light. Only one texture can be kept."""
        ids = listed(given, "pids")
        places = _padded(given, "multi", "pindices", len(ids))
        methods = ["mix", *given.attributes.get("blendmethods", "").split(), *["mix"] * len(ids)]
        color, uvs, paint = np.ones((len(places), 3)), None, None
        for depth, id_ in enumerate(ids):
            layer = self._groups.get(id_)
            if not layer or not len(places) or not _within(places[:, depth], layer):
                return None
            own = places[:, depth].astype(int)
            mixes = methods[depth] != "multiply"
            if paint and (layer.paint or mixes):
                self._report("ignored", "simplified its layers of textures")
            if layer.paint and layer.uvs is not None:
                uvs, paint = layer.uvs[own], layer.paint
                if mixes and depth:
                    paint = paint._replace(backdrop=tuple(color.mean(axis=0).tolist()))
                    color = np.ones_like(color)
            else:
                tint = linear_from_srgb(layer.colors[own, :3])
                alpha = layer.colors[own, 3:] if depth else 1
                color = color + alpha * (tint - color) if mixes else color * tint
        return _PropertyGroup(
            np.column_stack([srgb_from_linear(color), np.ones(len(color))]), uvs, paint
        )


def _unpacked(numbers: Floats) -> Floats:
    colors = np.nan_to_num(numbers).astype(">u4").view(np.uint8).reshape(-1, 4) / np.float32(255)
    colors[np.isnan(numbers)] = _PLAIN
    return colors


def _padded(group: MarkupElement, tag: str, attribute: str, width: int) -> Floats:
    """Return a row for each of a group's entries. Numbers that one lacks are 0."""
    if width > _MAX_INGREDIENTS:
        raise InvalidError(f"a <{group.tag}> is over the limit of {_MAX_INGREDIENTS} ingredients")
    rows = [listed(entry, attribute)[:width] for entry in group.all(tag)]
    table = np.zeros((len(rows), width), np.float32)
    for padded, row in zip(table, rows, strict=True):
        padded[: len(row)] = row
    return table


def _within(places: Floats, group: _PropertyGroup) -> bool:
    return bool(((places >= 0) & (places < len(group.colors))).all())
