"""Finding how bright a light a shader wants, and how it dims one with distance."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from renderer.glsl.feeding.options import Options
from renderer.glsl.inputs import Feed, Feeds, Level
from renderer.render.measuring.ball import DIFFUSE, DISTANCE, Ball, Pose, lambert
from renderer.scene.placement import Array

_DIM = 0.4  # of the right level; a shader that has more, and is not burnt out, is left as it is
_DISTANCES = (DISTANCE, 4 * DISTANCE, 16 * DISTANCE, 256 * DISTANCE)
_FADED = 0.7  # a light that keeps less of its level over those distances has to be made up for
_UNSEEN = 0.1
_WHITE = 0.95
_BURNT_OUT = 1.5  # the level at which most of the lit side is white
_MOST_AMBIENT = 0.35
_LEAST = 1e-12
_BOOST = 32
_CARRIERS = ("light_color", "light_diffuse_product", "light_specular_product")
_REFLECTORS = ("diffuse", "specular")


class Brightness(NamedTuple):
    floor: float  # of the side that faces away
    share: float  # how much of Kd N.L is added to that on the lit side

    @property
    def lit(self) -> float:
        """Of the lit side, where N.L is about 0.8."""
        return self.floor + 0.8 * DIFFUSE * self.share


def with_levels(
    ball: Ball, feeds: Feeds, light_types: Sequence[str | None], options: Options
) -> Feeds:
    """Give each type of light its level. What carries the gain is the light's colour, if it can."""
    adjustable = {name: feed for name, feed in feeds.items() if name not in options.fixed}
    reflectors = [name for name, feed in adjustable.items() if feed.input in _REFLECTORS]
    ambients = [name for name, feed in adjustable.items() if feed.input == "material_ambient"]
    bearer = _type_that_the_material_serves(feeds, light_types)
    for light_type in light_types:
        own = {
            name: feed
            for name, feed in adjustable.items()
            if feed.lamp and feed.light_type == light_type
        }
        fades = any(feed.lamp in options.fading for feed in own.values())
        colors = [name for name, feed in own.items() if _carries_the_light(feed)]
        is_up_to_the_material = own and light_type == bearer and not colors
        carriers = reflectors if is_up_to_the_material else colors
        meter = _Meter(ball, feeds, Pose(light_type=light_type), carriers)
        level = meter.level(fades) if carriers else Level()
        if is_up_to_the_material and level.gain < 1:  # a bright constant is in every term
            carriers = carriers + ambients
            level = _Meter(ball, feeds, Pose(light_type=light_type), carriers).level(fades)
        if not colors:
            level = meter.as_it_fades(level.gain) if fades else level
        if fades and level.gain == 1:
            level = level._replace(remoteness=meter.remoteness())
        if level.gain != 1 or level.falloff or level.remoteness != 1:
            feeds = feeds | _at_a_level(own, {name: feeds[name] for name in carriers}, level)
    return feeds


def _type_that_the_material_serves(feeds: Feeds, light_types: Sequence[str | None]) -> str | None:
    """All the lights share the material, so it can make up for only one type of them."""
    has_colors = any(feed.lamp and _carries_the_light(feed) for feed in feeds.values())
    if has_colors and len(light_types) > 1:
        return "unused"
    return "point" if "point" in light_types else light_types[0]


def _at_a_level(of_the_lamps: Feeds, carriers: Feeds, level: Level) -> Feeds:
    affected = ["light_position", "light_target"]
    if not level.falloff:  # it is dim at any distance, so it counts in other units, as 0 to 255
        affected.append("ambient_light")
    feeds = {name: feed for name, feed in of_the_lamps.items() if feed.input in affected}
    for name, feed in carriers.items():
        is_found = level.gain != 1 and feed.how != "bound"
        feeds[name] = feed._replace(how="use") if is_found else feed
    return {name: feed._replace(level=level) for name, feed in feeds.items()}


def exposure_fault(ball: Ball, feeds: Feeds, light_type: str | None) -> str:
    """Say whether no level could be found."""
    brightness = _Meter(ball, feeds, Pose(light_type=light_type), []).read(DISTANCE, 1)
    if brightness.floor > 0.98 or brightness.lit > _BURNT_OUT:
        return "the model is burnt out"
    return "the light is too dim to see" if brightness.share < _UNSEEN else ""


def _carries_the_light(feed: Feed) -> bool:
    return feed.input in _CARRIERS or (feed.input == "light_intensity" and "alone" in feed.notes)


class _Meter:
    def __init__(self, ball: Ball, feeds: Feeds, pose: Pose, carriers: list[str]) -> None:
        self._ball, self._feeds, self._pose, self._carriers = ball, feeds, pose, carriers

    def as_it_fades(self, gain: float) -> Level:
        """For a light that has no colour, there is only the distance to choose."""
        shares = [self.read(distance, gain).share for distance in _DISTANCES]
        return Level(gain, falloff=_falloff(shares), is_adjustable=False)

    def remoteness(self) -> float:
        """Where nothing can dim a light that burns the ball out, it has to stand farther off."""
        if self.read(DISTANCE, 1).lit <= _BURNT_OUT:
            return 1
        steps = (_two_figures(1.5**power) for power in range(1, 18))
        return next((step for step in steps if self.read(step * DISTANCE, 1).lit < _WHITE), 1)

    def level(self, fades: bool) -> Level:
        plain = self.read(DISTANCE, 1)
        is_burnt_out = plain.lit > _WHITE
        if not (fades or is_burnt_out or plain.share < _DIM):
            return Level()
        # Some shaders take their ambient term from the light's colour, and do not dim it.
        far = _DISTANCES[-1] if fades else DISTANCE
        ambient = self.read(far, 1).floor - self.read(far, 0).floor
        most = _two_figures(max(_MOST_AMBIENT / max(ambient, _LEAST), 1))
        needed = [self._dimmed() if is_burnt_out else self._needed(DISTANCE, 1)]
        gain = min(needed[0], most) if is_burnt_out or plain.share < _DIM else 1
        if plain.share < _DIM and not is_burnt_out:  # a high floor leaves less room below white
            room = (_WHITE - plain.floor) / (0.8 * DIFFUSE)
            gain *= np.clip(room, _DIM, 1)
        for distance in _DISTANCES[1:] if fades else ():
            needed.append(self._needed(distance, needed[-1]))
        return Level(_two_figures(gain), most, _falloff([1 / each for each in needed]))

    def _needed(self, distance: float, intensity: float) -> float:
        """Return the intensity that gives the right level, by the secant method.

        A shader that encodes or tone-maps its colour does not answer in proportion.
        """
        share, power = self.read(distance, intensity).share, 1.0
        if share == _LEAST:  # it may be lost under a floor
            intensity *= _BOOST
            share = self.read(distance, intensity).share
        if share == _LEAST:  # it does not reach so far
            return _BOOST * intensity
        for _ in range(4):
            if 0.85 < share < 1.2:
                break
            step = min(share ** (-1 / power), 1e6)
            found = self.read(distance, intensity * step).share
            power = math.log(found / share) / math.log(step)
            if power < 0.1:  # it gets no brighter
                break
            intensity, share, power = intensity * step, found, min(max(power, 0.4), 1)
        return intensity

    def _dimmed(self) -> float:
        """Halve the light until the ball is short of white, where the shader may cut it off."""
        for intensity in (0.7 * 0.5**halvings for halvings in range(12)):
            brightness = self.read(DISTANCE, intensity)
            if brightness.lit < min(max(0.8, brightness.floor + 0.2), 0.99):
                return intensity
        return 1  # it is not the light that does it

    def read(self, distance: float, intensity: float) -> Brightness:
        pose, level = self._pose._replace(distance=distance), Level(gain=intensity)
        feeds = self._feeds | {
            name: self._feeds[name]._replace(level=level) for name in self._carriers
        }
        cosines = lambert(pose)
        picture = self._ball.colors(feeds, pose).max(axis=1)  # a pure red is not a third as bright
        picture = np.where(np.isfinite(picture), picture, 0)
        lit, floor = cosines > 0.5, _median(picture[cosines == 0])
        share = _median((picture[lit] - floor) / (DIFFUSE * cosines[lit]))
        return Brightness(floor, max(share, _LEAST))


def _falloff(shares: list[float]) -> tuple[tuple[float, float], ...]:
    if len(shares) < len(_DISTANCES) or shares[-1] > _FADED * shares[0]:
        return ()
    return tuple(zip(_DISTANCES, map(_two_figures, shares), strict=True))


def _median(values: Array) -> float:
    """NumPy's own loads its masked arrays, which takes longer than all the measuring."""
    return float(np.sort(values)[len(values) // 2])


def _two_figures(number: float) -> float:
    """Drivers differ in the figures after these."""
    return float(f"{number:.2g}")
