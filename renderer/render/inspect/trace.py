"""Every value that a shader computed for one pixel.

The GPU runs it again for each, beside the last.
"""

import copy
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderer.gpu.targets import Rect, RenderTargets, clear, read
from renderer.render.draw_list import DrawCall
from renderer.render.draw_meshes import layout_of
from renderer.render.frame import light_frame
from renderer.render.inspect.picking import BLOCK, nearest_fragment
from renderer.render.inspect.subjects import SURFACES, PreparedPass, subjects_of
from renderer.render.resolved import ResolvedFrame
from renderer.scene.watch import Site, Watch

MAX_TURNS = 256  # that are listed for one line
_AT_ONCE = 256  # draws between two reads
_TYPES = float, int, bool  # as passes/watch.glsl numbers them
_LAST_CORNER = 2
_LAST_TURN = -1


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


class _Request(NamedTuple):
    site: int  # its number; -1 for none
    turn: int = _LAST_TURN
    corner: int = _LAST_CORNER


class _Reading(NamedTuple):
    """What passes/write_watch.glsl wrote for one request."""

    value: NDArray[np.float32]  # padded to four numbers
    runs: int
    width: int
    type: int  # an index of _TYPES
    first_nan: int  # a site's number; -1 for none

    def typed(self) -> NDArray[Any]:
        # A larger whole number has been rounded to a float.
        is_exact = np.abs(self.value).max() <= 2**24
        return self.value[: self.width].astype(_TYPES[self.type] if is_exact else float)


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
    if not (debugger := debugger_at(frame, targets, x, y, pass_name)):
        return None
    first_nan = debugger.first_nan()
    sites = debugger.sites()
    fragments_first = sorted(sites, key=lambda site: site.in_vertex_shader)
    files = list(dict.fromkeys(site.path for site in fragments_first))
    values = _traced_values(debugger, set(choose_files(files)), turns_of)
    return Trace(
        pass_name=debugger.name,
        pass_names=debugger.pass_names,
        files=files,
        values=values,
        first_nan=first_nan,
    )


def _traced_values(
    debugger: "PixelDebugger", files: set[Path], turns_of: Callable[[Site, int], int]
) -> list[TracedValue]:
    """Read each site's last value, and then the turns of those that ran more than once."""
    sites = debugger.sites()
    requests = [
        _Request(number, corner=corner)
        for number, site in enumerate(sites)
        if site.path in files
        for corner in (debugger.corners if site.in_vertex_shader else [_LAST_CORNER])
    ]
    lasts = dict(zip(requests, debugger.read(requests), strict=True))

    turn_requests = []
    for request, last in lasts.items():
        site = sites[request.site]
        if last.runs > 1 and site.expression:
            count = min(turns_of(site, last.runs), MAX_TURNS)
            turn_requests += [request._replace(turn=turn) for turn in range(count)]
    turns = defaultdict(list)
    for request, reading in zip(turn_requests, debugger.read(turn_requests), strict=True):
        turns[request._replace(turn=_LAST_TURN)].append(reading.typed())

    values = []
    for request, last in lasts.items():
        site = sites[request.site]
        value = last.typed() if last.runs and site.expression else None
        traced = TracedValue(
            path=site.path,
            lines=site.lines,
            expression=site.expression,
            corner=request.corner if site.in_vertex_shader else None,
            runs=last.runs,
            value=value,
            turns=[value] if last.runs == 1 and value is not None else turns[request],
        )
        values.append(traced)
    return values


def debugger_at(
    frame: ResolvedFrame,
    targets: RenderTargets,
    x: int,
    y: int,
    pass_name: str | None,
    texel: tuple[int, int] | None = None,
) -> "PixelDebugger | None":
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
        return PixelDebugger(name, list(subjects), setup, targets, hit.call, hit.element, texel)
    return PixelDebugger(name, list(subjects), setup, targets, subjects[name].calls[0], None, texel)


class PixelDebugger:
    """Reads the values at one pixel, by drawing only its triangle.

    Each corner goes last in turn, since a flat varying is the last one's.
    """

    def __init__(
        self,
        name: str,
        pass_names: list[str],
        setup: PreparedPass,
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
        self._calls[_LAST_CORNER] = _one_triangle(call, first)
        if layout != "flat":  # where the other corners are not this face's
            a, b, c = call.mesh.indices("triangles", layout)[first]
            rotated = setup.frame.gpu.ctx.buffer(np.array([[b, c, a], [c, a, b]]))
            for corner in range(2):
                self._calls[corner] = replace(_one_triangle(call, corner), indices=rotated)

    @property
    def corners(self) -> list[int]:
        return sorted(self._calls)

    @property
    def pixel_in_picture(self) -> tuple[int, int]:
        """From the top left."""
        x, y = np.ceil(np.multiply(self._pixel, self.frame.size) / self._setup.size).astype(int)
        return min(int(x), self.frame.size[0] - 1), max(self.frame.size[1] - 1 - int(y), 0)

    def first_nan(self) -> Site | None:
        readings = self.read([_Request(site=-1, corner=corner) for corner in self.corners])
        sites = [self.sites()[each.first_nan] for each in readings if each.first_nan >= 0]
        return min(sites, key=lambda site: not site.in_vertex_shader, default=None)

    def turns_of(self, site: Site, expression: str) -> list[NDArray[np.float32]]:
        """Return an expression's value after each time that a statement ran."""
        watched = self.shaders._replace(watch=Watch(site.path, site.lines[-1], expression))
        watcher = copy.copy(self)
        watcher._calls = {_LAST_CORNER: replace(self._calls[_LAST_CORNER], shaders=watched)}
        (last,) = watcher.read([_Request(site=0)])
        requests = [_Request(site=0, turn=turn) for turn in range(min(last.runs, MAX_TURNS))]
        return [reading.value for reading in watcher.read(requests)]

    def sites(self) -> tuple[Site, ...]:
        """Every program that traces one choice of shaders has the same."""
        programs = self._programs.version_of(self._calls[_LAST_CORNER].shaders).programs
        return [program.sites for (output, _), program in programs.items() if output == "watch"][-1]

    def read(self, requests: list[_Request]) -> list[_Reading]:
        readings = []
        for start in range(0, len(requests), _AT_ONCE):
            readings += self._read_row(requests[start : start + _AT_ONCE])
        return readings

    def _read_row(self, requests: list[_Request]) -> list[_Reading]:
        """Draw the pixel's block once for each request, side by side."""
        x, y = self._pixel
        block = Rect(x - x % BLOCK, y - y % BLOCK, BLOCK, BLOCK)
        size = _AT_ONCE * BLOCK, BLOCK
        target = self._targets.get("trace", "float", "float", depth=True, size=size)
        clear(target, (0, 0, 0, -1))
        for place, (site, turn, corner) in enumerate(requests):
            self._setup.draw([self._calls[corner]], target, block, (site, turn), at=place * BLOCK)
        row = Rect(0, y % BLOCK, len(requests) * BLOCK, 1)
        values, notes = (read(target, row, index)[0, x % BLOCK :: BLOCK] for index in range(2))
        return [
            _Reading(value, runs=runs, width=width, type=type_, first_nan=first_nan)
            for value, (runs, width, type_, first_nan) in zip(
                values, notes.astype(int).tolist(), strict=True
            )
        ]


def _one_triangle(call: DrawCall, number: int) -> DrawCall:
    return replace(call, submesh=call.submesh._replace(first=number, size=1))
