"""Trying feedings on the ball until one obeys the physics."""

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from renderer.glsl.feeding.options import FAR, Measured, Options
from renderer.glsl.inputs import Feeds, constant
from renderer.gpu.device import Gpu
from renderer.gpu.program_cache import ShaderVersion
from renderer.render.measuring.ball import (
    CLOSE,
    DISTANCE,
    FAR_AND_SPUN,
    FAR_OFF,
    NEAR_AND_SPUN,
    STILL,
    Ball,
    Pose,
    lambert,
)
from renderer.render.measuring.level import exposure_fault, with_levels
from renderer.scene.placement import Array

# Correlations with Lambert's law. Toon bands and strong highlights fall between the two.
_CLEARLY_LIT, _LIT = 0.85, 0.65
_MISSHAPEN = 0.5  # a whole picture has outlines and rims too, so less is asked of it
_GLINTING = 0.2  # for a shader that has nothing but a highlight
_MOST_DRAWS = 90  # a count, not a time, so that every machine gives one answer
_NOISE = 0.002  # of the brightest pixel; what rounding moves a picture by
_PLAIN_TO_SEE = 0.05  # likewise
_DARK = 0.15  # a grey that an ambient term alone may give
_DRIFTS = "the lighting changes when the model, the light and the camera are moved together"
_HAS_NO_NORMALS = "its normals come from a picture alone, which must be made for this model"
_PICTURES = ("picture", "noise", "environment", "prefiltered", "irradiance", "panorama")
_FAULTS = (
    "it does not draw the model where the camera sees it",
    "its colours are not finite numbers",
    "the model is dark",
    "the light makes no difference",
    "the model is not lit from where the light is",
)
# Each is a hurdle, and a feeding is judged by the first at which it falls.
_NOT_DRAWN, _NOT_FINITE, _TOO_DARK, _UNCHANGED, _NOT_LIT, _CLEAR = range(len(_FAULTS) + 1)


class Verdict(NamedTuple):
    """The greater is the better."""

    hurdles: int  # how many of _FAULTS it is clear of
    fit: float = 0.0

    @property
    def is_lit(self) -> bool:
        return self.hurdles == _CLEAR


def measure(gpu: Gpu, version: ShaderVersion) -> Measured:
    """All the draws that measure a shader are made from here."""
    ball, options = Ball(gpu, version), version.options
    found = _Search(ball, options).run()
    if not (options.lamps or options.fixed) and (found.fault or _is_flat(ball, found.feeds)):
        ball.forget()
        moved = _Search(ball, options.about_the_light()).run()
        found = found if moved.fault else moved
    if found.fault:
        return found
    hows = {"use": "measured", "guess": "name"}
    feeds = found.feeds.items()
    return Measured({name: feed._replace(how=hows.get(feed.how, feed.how)) for name, feed in feeds})


def _is_flat(ball: Ball, feeds: Feeds) -> bool:
    picture = _finite(ball.draw(feeds, Pose()))
    return bool(np.ptp(picture) <= _PLAIN_TO_SEE * picture.max())


class _Search:
    def __init__(self, ball: Ball, options: Options) -> None:
        self._ball, self._options = ball, options
        self._light_types = _light_types(options)
        self._verdicts: list[Verdict] = []  # of the best so far, for each type of light
        self._distance = DISTANCE  # of the light

    def run(self) -> Measured:
        changes = self._settle_choices()
        first = self._checked(changes)
        if not self._options.has_normals:
            return first._replace(fault=_HAS_NO_NORMALS)
        if not first.fault and self._is_plain(first.feeds):
            return first
        # A switch may have picked a branch that is right only at rest, ignores the light's colour,
        # or paints over the lighting. A small fault is not to be hidden by leaving a term out.
        if first.fault in ("", _DRIFTS):
            proposals: Iterable[Feeds] = (changes | mode for mode in self._options.modes)
        else:
            proposals = self._proposals(changes)
        for other in map(self._checked, self._those_lit(proposals)):
            if not other.fault and (first.fault or self._is_plain(other.feeds)):
                return other
        return first

    def _finished(self, changes: Feeds) -> Measured:
        """Go on from some choices to the spaces and the level."""
        feeds, verdict = self._settle_spaces(
            self._without_dead_lamps(self._options.feeds | changes)
        )
        # The spaces were settled for one type of light, and another may still be astray.
        astray = [each for each in self._verdicts if each.hurdles == _NOT_LIT]
        verdict = min([verdict, *astray])
        fault = "" if verdict.is_lit else _FAULTS[verdict.hurdles]
        best = max(self._verdicts)
        has_diffuse = self._options.has_diffuse or best.fit >= _CLEARLY_LIT
        if not (best.is_lit and has_diffuse and self._options.lamps):
            return Measured(feeds, fault)
        feeds = with_levels(self._ball, feeds, self._light_types, self._options)
        if fault or self._options.fixed & self._options.lamps.keys():
            return Measured(feeds, fault)
        faults = (exposure_fault(self._ball, feeds, each) for each in self._likeliest_types())
        return Measured(feeds, next(filter(None, faults), ""))

    def _likeliest_types(self) -> list[str | None]:
        """Return the first type of light, and the one that a plain scene has."""
        return list(
            dict.fromkeys([self._light_types[0], *{"point"}.intersection(self._light_types)])
        )

    def _checked(self, changes: Feeds) -> Measured:
        """Finish a feeding, and look for the faults that moving the light across does not show."""
        found = self._finished(changes)
        if found.fault:
            return found
        if self._is_misshapen(found.feeds):
            return found._replace(fault=_FAULTS[_NOT_LIT])
        if any(self._drifts(found.feeds, each) for each in self._light_types):
            return found._replace(fault=_DRIFTS)
        return found

    def _is_plain(self, feeds: Feeds) -> bool:
        return not self._options.has_diffuse or self._likeness(feeds) >= _CLEARLY_LIT

    def _is_misshapen(self, feeds: Feeds) -> bool:
        """Say whether the picture is far from Lambert's, though it changes rightly."""
        has_picture = any(feed.input in _PICTURES for feed in feeds.values())
        if has_picture or self._options.has_pattern:
            return False
        return self._likeness(feeds) < (_MISSHAPEN if self._options.has_diffuse else 0)

    def _likeness(self, feeds: Feeds) -> float:
        """Return the correlation of a whole picture with Lambert's law.

        Moving the light across cannot show whether it is too far forward or back.
        """
        if not self._options.lamps:
            return 1
        pose = self._pose(self._likeliest_types()[-1])
        picture = _finite(self._ball.draw(feeds, pose))
        return float(np.corrcoef(picture, lambert(pose))[0, 1]) if picture.std() else 0

    def _drifts(self, feeds: Feeds, light_type: str | None) -> bool:
        """Say whether the picture changes when the whole scene is moved, and should not."""
        if not self._options.lamps:
            return False
        still = self._pose(light_type)
        at_rest, before = self._judge(feeds, still)
        moved, after = self._judge(feeds, still._replace(motion=FAR_OFF))
        if self._options.has_pattern:  # which hides all but a gross change
            return at_rest.fit >= _CLEARLY_LIT and moved.hurdles == _NOT_LIT
        changed = np.abs(_finite(after) - _finite(before)) > _PLAIN_TO_SEE * np.abs(before).max()
        return bool(changed.mean() > 0.01)  # rounding may move the edge of a band by a pixel

    def _those_lit(self, proposals: Iterable[Feeds]) -> Iterator[Feeds]:
        for proposal in proposals:
            if self._ball.draws >= _MOST_DRAWS:
                return
            if self._light_types != _light_types(self._options):  # some were found to be dead
                self._light_types = _light_types(self._options)
                self._ball.forget()
            self._verdicts = self._judged(proposal)
            if self._is_settled(self._verdicts):
                yield proposal

    def _settle_choices(self) -> Feeds:
        """Return the fewest changes to switches, signs and numbers that light the ball."""
        changes: Feeds = {}
        self._verdicts = self._judged(changes)
        if self._options.fading and not self._is_settled(self._verdicts):
            # A faint light may be lost under a floor, as in max(ambient, diffuse).
            self._distance = CLOSE
            if not self._improves(changes):
                self._distance = DISTANCE
        while not self._is_settled(self._verdicts):
            better = next(filter(self._improves, self._proposals(changes)), None)
            if better is None:
                break
            changes = better
        for name in list(changes) if len(changes) > 1 else ():
            fewer = {other: feed for other, feed in changes.items() if other != name}
            if self._ball.draws < _MOST_DRAWS and _score(self._judged(fewer)) >= _score(
                self._verdicts
            ):
                changes = fewer
        return changes

    def _proposals(self, changes: Feeds) -> Iterator[Feeds]:
        """Yield one change at a time, and then many at once: two may each block the light."""
        choices = self._options.choices
        singles = [
            {name: feed}
            for feeds in itertools.zip_longest(*choices.values())
            for name, feed in zip(choices, feeds, strict=True)
            if feed
        ]
        together = [
            {name: feed for name in choices if (feed := constant(number)) in choices[name]}
            for number in (1, 0, FAR)
        ]
        pairs = (one | other for one, other in itertools.combinations(singles, 2))
        for change in itertools.chain(singles[:12], together, singles[12:], pairs):
            if self._ball.draws >= _MOST_DRAWS:
                return
            if changes | change != changes:
                yield changes | change

    def _improves(self, changes: Feeds) -> bool:
        verdicts = self._judged(changes)
        is_better = _score(verdicts) > _score(self._verdicts)
        self._verdicts = verdicts if is_better else self._verdicts
        return is_better

    def _is_settled(self, verdicts: list[Verdict]) -> bool:
        return all(verdict.fit >= _CLEARLY_LIT for verdict in verdicts)

    def _judged(self, changes: Feeds) -> list[Verdict]:
        feeds = self._options.feeds | changes
        return [self._judge(feeds, self._pose(each))[0] for each in self._light_types]

    def _pose(self, light_type: str | None) -> Pose:
        return Pose(light_type=light_type, distance=self._distance)

    def _judge(self, feeds: Feeds, left: Pose) -> tuple[Verdict, Array]:
        """Move the light across, and see what changes. Whatever ignores the light drops out."""
        picture = self._ball.draw(feeds, left)
        is_drawn = picture != -np.inf
        if is_drawn.mean() <= 0.5:
            return Verdict(_NOT_DRAWN), picture
        if np.isfinite(picture[is_drawn]).mean() <= 0.7:
            return Verdict(_NOT_FINITE), picture
        if not self._options.lamps:  # the shader places its own light
            # That stays behind when the scene is moved, so it is judged only at rest.
            is_seen = left.motion != STILL or _finite(picture).max() > _DARK
            return Verdict(_CLEAR, 1) if is_seen else Verdict(_TOO_DARK), picture
        right = left._replace(side="right")
        change = _finite(picture) - _finite(self._ball.draw(feeds, right))
        if not change.std():
            return Verdict(_UNCHANGED if _finite(picture).any() else _TOO_DARK), change
        fit = np.corrcoef(change, lambert(left) - lambert(right))[0, 1]
        least = _LIT if self._options.has_diffuse else _GLINTING
        return Verdict(_CLEAR, fit) if fit >= least else Verdict(_NOT_LIT), change

    def _without_dead_lamps(self, feeds: Feeds) -> Feeds:
        """A lamp that some switch shuts out would swallow the lights of its type."""
        pairs = list(zip(self._light_types, self._verdicts, strict=False))
        live = [light_type for light_type, verdict in pairs if verdict.hurdles > _UNCHANGED]
        if not live or len(live) == len(pairs):
            return feeds
        self._light_types = live
        self._ball.forget()
        return {
            name: feed._replace(light_type="unused")
            if feed.lamp and feed.light_type not in live
            else feed
            for name, feed in feeds.items()
        }

    def _settle_spaces(self, feeds: Feeds) -> tuple[Feeds, Verdict]:
        """Keep the matrices and spaces under which moving the whole scene changes the least.

        If all of them break that law, the mistake is the shader's, and the likeliest shows it.
        """
        first, still = self._options.feeds, self._pose(self._light_types[0])
        tried = []
        for other in self._options.feedings:
            laid_out = feeds | {name: other[name] for name in other if name not in first}
            for name in first.keys() & other.keys():
                if other[name].input != first[name].input:
                    laid_out[name] = other[name]
                elif other[name].space != first[name].space:
                    laid_out[name] = feeds[name]._replace(space=other[name].space, how="use")
            at_rest, before = self._judge(laid_out, still)
            moved, after = self._judge(laid_out, still._replace(motion=FAR_AND_SPUN))
            verdict = min(
                at_rest, moved, self._judge(laid_out, still._replace(motion=NEAR_AND_SPUN))[0]
            )
            drift = np.abs(_finite(after) - _finite(before)).mean() / (
                np.abs(_finite(before)).max() or 1
            )
            tried.append((laid_out, verdict, drift))
            if verdict.is_lit and (drift < _NOISE or not self._options.lamps):
                break
        best, verdict, least = tried[0]
        for laid_out, other_verdict, drift in tried[1:]:
            if other_verdict.is_lit and drift < (least / 2 if verdict.is_lit else 10 * _NOISE):
                best, verdict, least = laid_out, other_verdict, drift
        return best, verdict


def _light_types(options: Options) -> list[str | None]:
    return list(dict.fromkeys(options.lamps.values())) or [None]


def _score(verdicts: list[Verdict]) -> tuple[int, int, int]:
    """Only whole steps count, so that drivers that round differently still agree."""
    clear = sum(verdict.fit >= _CLEARLY_LIT for verdict in verdicts)
    return max(verdicts).hurdles, sum(verdict.hurdles for verdict in verdicts), clear


def _finite(picture: Array) -> Array:
    return np.where(np.isfinite(picture), picture, 0)
