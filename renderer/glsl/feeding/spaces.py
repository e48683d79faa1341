"""Which matrix is which, and so which space each light is wanted in."""

import itertools
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from renderer.glsl.flow.graph import Value
from renderer.glsl.flow.lamps import Geometry, Meeting
from renderer.glsl.flow.vectors import Origin, Step
from renderer.glsl.inputs import Feed
from renderer.glsl.meanings import MATRICES, SPACE_NAMES

OBJECT, WORLD, VIEW, CLIP = range(4)
_NORMAL_MATRICES = {"normal_matrix": (OBJECT, WORLD), "view_normal_matrix": (OBJECT, VIEW)}
_SPANS = MATRICES | _NORMAL_MATRICES | {"view_rotation": (WORLD, VIEW)}
_BY_SPAN = {span: name for name, span in MATRICES.items()}
_LONGEST_CHAIN = 6
_MOST_CHAINS = 3

Span = tuple[int, int]  # the spaces that a matrix leads from and to


class Layout(NamedTuple):
    matrices: dict[str, Feed]
    spaces: dict[str, str]  # of the vectors that meet the surface
    mismatches: int  # how many spaces meet in it, which should be one


class Spaces:
    """`named` is what the names say, which for those that are `fixed` is final.

    `starts` has the space of each varying that the renderer writes.
    """

    def __init__(
        self,
        geometry: Geometry,
        named: Mapping[str, Feed],
        fixed: Collection[str],
        starts: Mapping[str, str],
    ) -> None:
        self._geometry, self._named, self._fixed = geometry, named, fixed
        self._starts = {name: SPACE_NAMES.index(space) for name, space in starts.items()}
        self._by_name = {name: _SPANS[it.input] for name, it in named.items() if it.input in _SPANS}
        self._meetings = geometry.others | geometry.directions | geometry.axes
        self._meetings |= geometry.targets | geometry.points
        self._uses_rows = False  # it writes `v * M`, so wants each matrix transposed

    def layouts(self, position: Value | None, may_change_names: bool) -> list[Layout]:
        """Return each feeding of the matrices that places the vertices, the likeliest first."""
        chain = self._chain(position)
        self._uses_rows = bool(chain) and all(step.is_transposed for step in chain)
        names = [step.matrix for step in chain]
        found = [
            self._layout(spans, working)
            for spans in self._ways_to_clip_space(names, may_change_names)
            for working in self._working_spaces(spans)
        ]
        found.sort(key=lambda layout: (layout.mismatches, -self._agreement(layout)))
        found.append(self._past_own_matrices(found[0]))
        return [
            each for at, each in enumerate(found) if each[:2] not in (it[:2] for it in found[:at])
        ]

    def _past_own_matrices(self, layout: Layout) -> Layout:
        """A matrix that the shader builds may be a view, for a light that it leaves unmoved."""
        in_view = {
            name: "view"
            for name, meeting in self._meetings.items()
            if meeting.partner and not meeting.own.steps
            if any(not step.matrix for step in meeting.partner.steps)
        }
        return layout._replace(spaces=layout.spaces | in_view)

    def _chain(self, position: Value | None) -> list[Step]:
        """Return the matrices of `gl_Position = A * B * p`, the first to be applied first."""
        origins = self._geometry.origins[position] if position else ()
        chains = [each.steps for each in origins if each.kind == "positions"]
        longest = max(chains, key=len) if chains else ()
        # What the shader does before the first of them is part of its model.
        chain = list(itertools.dropwhile(lambda step: not step.matrix, longest))
        names = {step.matrix for step in chain if step.matrix and not step.is_inverted}
        return chain if len(names) == len(chain) <= _LONGEST_CHAIN else []

    def _ways_to_clip_space(
        self, chain: list[str], may_change_names: bool
    ) -> list[dict[str, Span]]:
        named = {name: self._by_name[name] for name in chain if name in self._by_name}
        # With more than three, those left over are the identity.
        choose = (
            itertools.combinations_with_replacement if len(chain) > 3 else itertools.combinations
        )
        stops = range(CLIP + 1) if len(chain) > 3 else (WORLD, VIEW)
        ways = [
            dict(zip(chain, itertools.pairwise((OBJECT, *cuts, CLIP)), strict=True))
            for cuts in (choose(stops, len(chain) - 1) if chain else ())
        ]
        ways = [
            way
            for way in ways
            if all(way[it] == named.get(it) for it in chain if it in self._fixed)
        ]
        ways.sort(key=lambda way: -sum(_likeness(way[name], named[name]) for name in named))
        if not ways or (len(named) == len(chain) and not may_change_names):
            return [named]
        return ways[:1] if ways[0] == named else ways[:_MOST_CHAINS]

    def _working_spaces(self, spans: Mapping[str, Span]) -> tuple[int, int]:
        stops_at_view = (OBJECT, VIEW) in spans.values() or any(
            feed.input == "model_view" for feed in self._named.values()
        )
        return (VIEW, WORLD) if stops_at_view else (WORLD, VIEW)

    def _layout(self, chain: Mapping[str, Span], working: int) -> Layout:
        spans = {name: span for name, span in self._by_name.items() if name in self._fixed}
        spans |= chain
        dotted = [each for dot in self._geometry.dots for each, _ in self._geometry.sides(dot)]
        surface = [each for origins in dotted for each in origins]
        surface += filter(None, (meeting.partner for meeting in self._meetings.values()))
        positions = [each for each in dict.fromkeys(surface) if each.kind == "positions"]
        normals = [each for each in dict.fromkeys(surface) if each.kind == "normals"]
        ends = [self._end(each, spans, working) for each in positions]
        of_points = set(spans)
        ends += [self._end(each, spans, ends[0] if ends else working) for each in normals]
        of_normals = set(spans) - of_points
        working = ends[-1] if ends else working
        spaces = {
            name: SPACE_NAMES[self._start(meeting, spans, working)]
            for name, meeting in self._meetings.items()
        }
        matrices = {
            name: self._feed(name, span, name in of_normals) for name, span in spans.items()
        }
        ends += [VIEW] if self._geometry.eye_is_the_origin else []
        return Layout(matrices, spaces, len(set(ends)))

    def _steps(self, origin: Origin) -> Iterator[tuple[str, bool]]:
        """Yield each matrix that moves a vector, and whether it is used backwards."""
        for step in origin.steps:
            is_normals = self._named.get(step.matrix, Feed("", "")).input in _NORMAL_MATRICES
            if step.matrix:
                yield step.matrix, step.leads_back != self._uses_rows and not is_normals

    def _end(self, origin: Origin, spans: dict[str, Span], goal: int, at: int = OBJECT) -> int:
        """Return the space that a vector ends in. Matrices not yet settled take it to the goal."""
        steps, at = list(self._steps(origin)), self._starts.get(origin.name, at)
        for number, (name, is_backwards) in enumerate(steps, 1):
            way = -1 if is_backwards else 1
            if name not in spans:
                end = goal
                if number < len(steps):
                    following, is_back = steps[number]
                    known = spans.get(following) or self._by_name.get(following)
                    end = known[is_back] if known else max(at, WORLD)
                spans[name] = (at, end) if way > 0 else (end, at)
            at = spans[name][::way][1]
        return at

    def _start(self, meeting: Meeting, spans: dict[str, Span], working: int) -> int:
        """Return the space in which a uniform must be given, to end in that of its partner."""
        partner = meeting.partner
        has_space = partner and partner.kind in ("positions", "normals")
        goal = self._end(partner, spans, working) if partner and has_space else working
        # No host gives a light in clip space. Beside unmoved positions, the normals say more.
        goal = {CLIP: WORLD, OBJECT: working}.get(goal, goal)
        for name, is_backwards in self._steps(meeting.own):
            is_eye = meeting.own.kind == "column"
            if name in self._by_name:
                spans.setdefault(name, self._by_name[name])
            self._end(meeting.own, spans, goal, at=VIEW if is_eye else WORLD)
            return spans[name][is_backwards]
        return goal

    def _feed(self, name: str, span: Span, moves_only_normals: bool) -> Feed:
        named = self._named.get(name)
        input_ = _BY_SPAN.get(span, "identity")
        # A model matrix that is used on normals stays one: that is the shader's own doing.
        if moves_only_normals and not (named and named.input in MATRICES):
            input_ = next((it for it, own in _NORMAL_MATRICES.items() if own == span), input_)
        if named and name in self._fixed:
            return named
        feed = named if named and named.input == input_ else Feed(input_, "use")
        if feed.how == "stand-in" and self._geometry.is_lit:  # measuring will bear it out
            feed = feed._replace(how="use")
        return feed._replace(notes=frozenset(["transposed"])) if self._uses_rows else feed

    def _agreement(self, layout: Layout) -> int:
        """A normal matrix's name seldom says its space, so only the others count."""
        return sum(
            feed.input in MATRICES and name in self._by_name and feed.how != "use"
            for name, feed in layout.matrices.items()
        )


def _likeness(span: Span, named: Span) -> int:
    return (
        (span == named) * 2 + (span[0] == named[0]) + (span[1] == named[1]) - (span[0] == span[1])
    )
