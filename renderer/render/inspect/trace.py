"""Every value that a shader computed for one pixel.

The GPU runs it again for each, beside the last.
"""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from renderer.gpu.targets import Rect, RenderTargets, clear, read
from renderer.render.draw_list import DrawCall
from renderer.render.draw_meshes import layout_of
from renderer.render.frame import light_frame
from renderer.render.inspect.picking import BLOCK, nearest_fragment
from renderer.render.inspect.subjects import SURFACES, Setup, subjects_of
from renderer.render.resolved import ResolvedFrame
from renderer.scene.watch import Site, Watch

MAX_TURNS = 256  # that are listed for one line
_AT_ONCE = 256  # draws between two reads
_TYPES = float, int, bool  # as passes/watch.glsl numbers them
_LAST_CORNER = 2


@dataclass(frozen=True)
class TracedValue:
    """What one statement gave to one scalar or vector.

    Attributes:
        path: The statement's file.
        lines: The statement's lines.
        expression: Such as "color.rgb" or "return". It is empty if nothing is assigned.
        corner: The triangle's corner, if a vertex shader computed it.
        runs: How often the statement ran.
        value: The last value, or None if it never ran.
        turns: Every value in order, as far as they were asked for.
    """

    path: Path
    lines: range
    expression: str
    corner: int | None
    runs: int
    value: NDArray[Any] | None
    turns: list[NDArray[Any]]


@dataclass(frozen=True)
class NanOrigin:
    """Where a NaN was made, which may be in a buffer that was read, and in an earlier frame."""

    site: Site
    pass_name: str
    pixel: tuple[int, int]  # of the picture, from its top left
    frame: int


@dataclass(frozen=True)
class Trace:
    """What each line of the shaders computed for one pixel.

    Attributes:
        pass_name: The pass that was traced.
        pass_names: The passes that could be traced at this pixel.
        files: The files whose code the pass runs.
        values: What each statement gave.
        first_nan: The `path`, `lines` and `expression` of the first statement that was given a NaN
            or made one, or None.
        nan_origin: The `site`, `pass_name`, `pixel` and `frame` where that NaN was made, which may
            be in a buffer and in an earlier frame.
    """

    pass_name: str
    pass_names: list[str]
    files: list[Path]
    values: list[TracedValue]
    first_nan: Site | None
    nan_origin: NanOrigin | None = None


def read_trace(
    frame: ResolvedFrame,
    targets: RenderTargets,
    x: int,
    y: int,
    pass_name: str | None = None,
    choose_files: Callable[[list[Path]], Sequence[Path]] = list,
    turns_of: Callable[[Site, int], int] = lambda site, runs: runs,
) -> Trace | None:
    """Return the trace of a pixel, counted from the top left, or None if no shader runs there.

    Each value costs a draw, so the caller may choose among the files, and how many of a site's
    turns are listed.
    """
    if not (tracer := tracer_at(frame, targets, x, y, pass_name)):
        return None
    first_nan = tracer.first_nan()
    sites = tracer.sites()
    files = list(
        dict.fromkeys(site.path for site in sorted(sites, key=lambda site: site.in_vertex_shader))
    )
    chosen = set(choose_files(files))
    asked = [
        (number, corner)
        for number, site in enumerate(sites)
        for corner in (tracer.corners if site.in_vertex_shader else [_LAST_CORNER])
        if site.path in chosen
    ]
    lasts = tracer.read([(number, -1, corner) for number, corner in asked])
    counts = [
        min(turns_of(sites[number], int(runs[0])), MAX_TURNS)
        if runs[0] > 1 and sites[number].expression
        else 0
        for (number, _), (_, runs) in zip(asked, lasts, strict=True)
    ]
    turns = iter(
        tracer.read(
            [
                (own[0], turn, own[1])
                for own, count in zip(asked, counts, strict=True)
                for turn in range(count)
            ]
        )
    )
    values = []
    for (number, corner), last, count in zip(asked, lasts, counts, strict=True):
        path, lines, expression, in_vertex_shader = sites[number]
        runs = int(last[1, 0])
        value = _typed(last) if runs and expression else None
        listed = (
            [value]
            if runs == 1 and value is not None
            else [_typed(next(turns)) for _ in range(count)]
        )
        values.append(
            TracedValue(
                path, lines, expression, corner if in_vertex_shader else None, runs, value, listed
            )
        )
    return Trace(tracer.name, tracer.pass_names, files, values, first_nan)


def tracer_at(
    frame: ResolvedFrame,
    targets: RenderTargets,
    x: int,
    y: int,
    pass_name: str | None,
    texel: tuple[int, int] | None = None,
) -> "Tracer | None":
    """A `texel` of the pass itself, from its bottom left, replaces the picture's x and y."""
    subjects = subjects_of(frame, targets)
    hit = None
    if (surfaces := subjects.get(SURFACES)) and not texel:
        hit = nearest_fragment(light_frame(targets, frame), targets, x, y, surfaces.calls)
    if hit is None:
        subjects.pop(SURFACES, None)
    if not subjects:
        return None
    name = pass_name if pass_name in subjects else next(iter(subjects))
    setup = subjects[name].set_up()
    texel = texel or (
        x * setup.size[0] // frame.size[0],
        (frame.size[1] - 1 - y) * setup.size[1] // frame.size[1],
    )
    if hit and name == SURFACES:
        return Tracer(name, list(subjects), setup, targets, hit.call, hit.element, texel)
    return Tracer(name, list(subjects), setup, targets, subjects[name].calls[0], None, texel)


def _typed(record: NDArray[np.float32]) -> NDArray[Any]:
    value, (_, width, type_, _) = record
    is_exact = np.abs(value).max() <= 2**24  # a larger whole number has been rounded to a float
    numbers: NDArray[Any] = value[: int(width)].astype(_TYPES[int(type_)] if is_exact else float)
    return numbers


class Tracer:
    """Draws only the pixel's triangle, with each corner last in turn, since a flat varying is the
    last one's.
    """

    def __init__(
        self,
        name: str,
        pass_names: list[str],
        setup: Setup,
        targets: RenderTargets,
        call: DrawCall,
        element: int | None,
        pixel: tuple[int, int],
    ) -> None:
        self.name, self.pass_names = name, pass_names
        self.frame, self.shaders = setup.frame, call.shaders
        self._setup, self._targets, self._pixel = setup, targets, pixel
        self._programs, self._calls = setup.frame.gpu.programs, {_LAST_CORNER: call}
        if element is None or self._programs.traits_of(call.shaders).counts_primitives:
            return
        program = next(iter(self._programs.version_of(call.shaders).programs.values()))
        layout, first = layout_of(call, program), call.submesh.first + element
        self._calls[_LAST_CORNER] = replace(
            call, submesh=call.submesh._replace(first=first, size=1)
        )
        if layout != "flat":  # where the other corners are not this face's
            triangle = call.mesh.indices("triangles", layout)[first]
            indices = setup.frame.gpu.ctx.buffer(triangle[[1, 2, 0, 2, 0, 1]])
            for corner in range(2):
                self._calls[corner] = replace(
                    call, submesh=call.submesh._replace(first=corner, size=1), indices=indices
                )

    @property
    def corners(self) -> list[int]:
        return sorted(self._calls)

    @property
    def pixel_in_picture(self) -> tuple[int, int]:
        """From the top left."""
        x, y = np.ceil(np.multiply(self._pixel, self.frame.size) / self._setup.size).astype(int)
        return min(int(x), self.frame.size[0] - 1), max(self.frame.size[1] - 1 - int(y), 0)

    def first_nan(self) -> Site | None:
        records = self.read([(-1, -1, corner) for corner in self.corners])
        sites = [self.sites()[int(runs[3])] for _, runs in records if runs[3] >= 0]
        return min(sites, key=lambda site: not site.in_vertex_shader, default=None)

    def turns_of(self, site: Site, expression: str) -> list[NDArray[np.float32]]:
        """Return an expression's value after each time that a statement ran."""
        watched = self.shaders._replace(watch=Watch(site.path, site.lines[-1], expression))
        watcher = copy.copy(self)
        watcher._calls = {_LAST_CORNER: replace(self._calls[_LAST_CORNER], shaders=watched)}
        _, runs = watcher.read([(0, -1, _LAST_CORNER)])[0]
        turns = range(min(int(runs[0]), MAX_TURNS))
        return [value for value, _ in watcher.read([(0, turn, _LAST_CORNER) for turn in turns])]

    def sites(self) -> tuple[Site, ...]:
        """Every program that traces one choice of shaders has the same."""
        programs = self._programs.version_of(self._calls[_LAST_CORNER].shaders).programs
        return [program.sites for (output, _), program in programs.items() if output == "watch"][-1]

    def read(self, requests: list[tuple[int, int, int]]) -> list[NDArray[np.float32]]:
        """Return the value and the runs of each site, turn and corner, as 2 x 4."""
        (x, y), records = self._pixel, list[NDArray[np.float32]]()
        block = Rect(x - x % BLOCK, y - y % BLOCK, BLOCK, BLOCK)
        for start in range(0, len(requests), _AT_ONCE):
            target = self._targets.get(
                "trace", "float", "float", depth=True, size=(_AT_ONCE * BLOCK, BLOCK)
            )
            clear(target, (0, 0, 0, -1))
            batch = requests[start : start + _AT_ONCE]
            for place, (site, turn, corner) in enumerate(batch):
                self._setup.draw(
                    [self._calls[corner]], target, block, (site, turn), at=place * BLOCK
                )
            row = Rect(0, y % BLOCK, len(batch) * BLOCK, 1)
            records += list(
                np.stack(
                    [read(target, row, index)[0, x % BLOCK :: BLOCK] for index in range(2)], axis=1
                )
            )
        return records
