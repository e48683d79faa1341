"""A map statement: a file name, which may hold blanks, with options before or after it."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from renderer.formats.models.names import unquoted

_NUMBER = r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?"
_OPTION = re.compile(
    rf"""(?<!\S)-(?:
        (?P<numeric>s|o|t|mm|bm|boost|texres) (?P<numbers>(?:\s+{_NUMBER}(?!\S)){{1,3}})
      | (?P<worded>clamp|blendu|blendv|cc|imfchan|type|colorspace) \s+(?P<word>\S+)
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_MOST_NUMBERS = {"mm": 2, "bm": 1, "boost": 1, "texres": 1}
_CHANNELS = {"r": 0, "g": 1, "b": 2, "m": 3}


class MapStatement(NamedTuple):
    name: str
    folder: Path  # of the file that names it
    where: str  # that file and line
    settings: dict[str, Any]  # for its Texture
    channel: int | None = None  # the one that `-imfchan` picks: red, green, blue or alpha
    base: float = 0  # `-mm base gain` makes each value base + gain * value
    gain: float = 1


def parse_map(text: str, folder: Path, where: str) -> MapStatement:
    options: dict[str, Any] = {}

    def take(match: re.Match[str]) -> str:
        if match["worded"]:
            options[match["worded"].lower()] = match["word"].lower()
            return ""
        option = match["numeric"].lower()
        words = match["numbers"].split(maxsplit=_MOST_NUMBERS.get(option, 3))
        # The start of "2 bricks.png".
        surplus = words.pop() if len(words) > _MOST_NUMBERS.get(option, 3) else ""
        options[option] = [number(word) for word in words]
        return surplus

    name = unquoted(_OPTION.sub(take, text).strip())
    settings: dict[str, Any] = {}
    if "s" in options:
        settings["scale"] = (*options["s"], 1)[:2]
    if "o" in options:
        settings["offset"] = (*options["o"], 0)[:2]
    if "bm" in options:
        settings["strength"] = options["bm"][0]
    if "clamp" in options:
        settings["clamp"] = options["clamp"] in ("on", "1", "true")
    channel = _CHANNELS.get(options.get("imfchan", ""))
    base, gain = (*options.get("mm", [0]), 1)[:2]
    return MapStatement(name, folder, where, settings, channel=channel, base=base, gain=gain)


def number(word: str) -> float:
    """Return a number of MTL's, within what a shader can hold, or raise ValueError."""
    if not re.fullmatch(_NUMBER, word, re.IGNORECASE):
        raise ValueError(f"expected a number, found {word[:40]!r}")
    return max(-1e30, min(float(word.replace(",", ".")), 1e30))
