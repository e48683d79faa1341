"""Depth peeling at a cost that follows the number of fragments.

Each layer draws every surface, so peeling n layers costs n squared. Once a picture proves deep, the
surfaces are peeled a few at a time, their fragments are read back, and NumPy sorts and blends them.
"""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from renderer.gpu.targets import Rect, color_of, read
from renderer.render.cache import cached
from renderer.render.draw_list import DrawCall
from renderer.render.passes.translucency import DepthPeeling
from renderer.render.speedups.sorting import Fragments, blend_in_order

# In software the box shrinks, so sorting must begin before peeling moves to float targets, which
# are empty outside it.
DEEP = {"software": 12, "hardware": 256}  # layers, past which sorting is the quicker
FRAGMENTS_AT_ONCE = 1 << 24  # about 450 MB; more are collected a band of the picture at a time
_SORTED_AT_ONCE = 1 << 17  # which fit the processor's cache
_FEW, _MANY, _TOO_MANY = 2, 4, 16  # layers in one group of surfaces


def peel_or_sort(peeling: DepthPeeling, in_software: bool) -> None:
    """In software reading a layer back is cheap, and empty pixels are not.

    A GPU just counts its fragments.
    """
    box: Rect | None = peeling.box
    while box and peeling.wants_more:
        if peeling.layers == DEEP["software" if in_software else "hardware"]:
            _sort(peeling, box)
            return
        layer = peeling.next_target()
        found = peeling.peel(peeling.calls, peeling.front, layer, box, count=not in_software)
        if in_software:
            box = _around(_depths(layer, box) <= 1, box)
        elif not found:
            box = None
        if box:
            peeling.keep(layer)


def _depths(layer: moderngl.Framebuffer, box: Rect) -> NDArray[Any]:
    return read(layer, box, index=1, channels=1)[:, :, 0]


def _around(found: NDArray[np.bool], box: Rect) -> Rect | None:
    """Return the part of a box in which a layer found a surface.

    No deeper layer can lie outside it.
    """
    columns, rows = (np.flatnonzero(found.any(axis=axis)).tolist() for axis in (0, 1))
    if not rows:
        return None
    width = columns[-1] - columns[0] + 1
    height = rows[-1] - rows[0] + 1
    return Rect(box.x + columns[0], box.y + rows[0], width, height)


def _sort(peeling: DepthPeeling, box: Rect) -> None:
    """Lay all the remaining fragments in a box under the layers so far."""
    collected, count = [], 0
    for fragments, share_done in _collect(peeling, box):
        collected.append(fragments)
        count += len(fragments.pixels)
        expected = count / share_done / FRAGMENTS_AT_ONCE
        if expected > 1 and count > FRAGMENTS_AT_ONCE / 8 and box.height > 1:
            collected.clear()
            for band in _bands(box, min(math.ceil(1.2 * expected), 16)):
                _sort(peeling, band)
            return
    if collected:
        behind = np.zeros((box.width * box.height, 4), np.float32)
        for fragments in _by_pixel(collected, len(behind), count // _SORTED_AT_ONCE + 1):
            blend_in_order(fragments, behind)
        front, texture = read(peeling.front, box), color_of(peeling.front)
        front += (1 - front[:, :, 3:]) * behind.reshape(front.shape)
        texture.write(front.astype(texture.dtype), box)


def _bands(box: Rect, count: int) -> list[Rect]:
    edges = sorted({box.height * number // count for number in range(count + 1)})
    return [
        box._replace(y=box.y + low, height=high - low) for low, high in itertools.pairwise(edges)
    ]


def _collect(peeling: DepthPeeling, box: Rect) -> Iterator[tuple[Fragments, float]]:
    """Yield every fragment, with the share of the surfaces that is done.

    Groups are sized to be a few layers deep.
    """
    programs = peeling.frame.gpu.programs
    whole = [programs.traits_of(call.shaders).counts_primitives for call in peeling.calls]
    ends = np.cumsum(
        [1 if kept else call.submesh.size for call, kept in zip(peeling.calls, whole, strict=True)]
    )
    total, first = int(ends[-1]), 0
    size = max(total // 64, 1)
    while first < total:
        last = min(first + size, total)
        group = _group(peeling.calls, whole, ends, first, last)
        most = _TOO_MANY if size > 1 else None
        layers = list(itertools.islice(_layers(peeling, group, box), most))
        if len(layers) < _TOO_MANY or size == 1:
            yield from ((fragments, last / total) for fragments in layers)
            first = last
        if len(layers) <= _FEW:
            size *= 2
        elif len(layers) > _MANY:
            size = max(size // 2, 1)


def _group(
    calls: list[DrawCall], whole: list[bool], ends: NDArray[Any], first: int, last: int
) -> list[DrawCall]:
    """Return calls for a range of elements, numbered through all the calls.

    One that must stay whole counts as one.
    """
    group = []
    for number in range(ends.searchsorted(first, "right"), ends.searchsorted(last) + 1):
        call, end = calls[number], int(ends[number])
        if not whole[number]:
            start = end - call.submesh.size
            low, high = max(first, start), min(last, end)
            part = call.submesh._replace(first=call.submesh.first + low - start, size=high - low)
            call = replace(call, submesh=part)
        group.append(call)
    return group


def _layers(peeling: DepthPeeling, calls: list[DrawCall], whole: Rect) -> Iterator[Fragments]:
    """Peel some surfaces alone, each layer in its own colours."""
    nothing = peeling.targets.get("no layers", "bytes")
    _fill_with_zeros(nothing)
    before, box = peeling.front, whole
    for number in itertools.count():
        layer = peeling.targets.get(f"fragments {number % 2}", "float", "two floats", depth=True)
        peeling.peel(calls, before, layer, box, under=nothing)
        depths = read(layer, box, index=1, channels=2)
        found = depths[:, :, 0] <= 1
        if not (deeper := _around(found, box)):
            return
        at = np.flatnonzero(found)
        row_starts = (np.arange(box.height) + box.y - whole.y) * whole.width + box.x - whole.x
        pixels = np.add.outer(row_starts, np.arange(box.width), dtype=np.int32).take(at)
        yield Fragments(
            pixels,
            depths.reshape(-1, 2).take(at, axis=0),
            read(layer, box).reshape(-1, 4).take(at, axis=0),
        )
        before, box = layer, deeper


@cached
def _fill_with_zeros(target: moderngl.Framebuffer) -> None:
    """On softpipe, a clear may not last."""
    color_of(target).write(bytes(4 * target.width * target.height))


def _by_pixel(layers: list[Fragments], pixel_count: int, parts: int) -> Iterator[Fragments]:
    """Yield the fragments of all the layers, for one run of pixels after another."""
    edges = np.linspace(0, pixel_count, parts + 1).astype(np.int32)
    cuts = np.array([layer.pixels.searchsorted(edges) for layer in layers])
    for firsts, lasts in itertools.pairwise(cuts.T.tolist()):
        if firsts == lasts:
            continue
        runs = list(zip(layers, map(slice, firsts, lasts), strict=True))
        yield Fragments(
            pixels=np.concatenate([layer.pixels[run] for layer, run in runs]),
            depths=np.concatenate([layer.depths[run] for layer, run in runs]),
            colors=np.concatenate([layer.colors[run] for layer, run in runs]),
        )
