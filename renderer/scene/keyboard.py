"""The keys that are pressed while a shader runs, frame by frame."""

import re
import string
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderer.errors import suggest

# A browser's, which is what Shadertoy's shaders test.
KEY_CODES = {
    **{letter.lower(): ord(letter) for letter in string.ascii_uppercase + string.digits},
    **{"backspace": 8, "tab": 9, "enter": 13, "shift": 16, "control": 17, "alt": 18},
    **{"escape": 27, "space": 32, "page_up": 33, "page_down": 34, "end": 35, "home": 36},
    **{"left": 37, "up": 38, "right": 39, "down": 40, "insert": 45, "delete": 46},
    **{"semicolon": 186, "equal": 187, "comma": 188, "minus": 189, "period": 190, "slash": 191},
}
_PRESS = re.compile(r"(\w+)(?:@(\d+)(?:(-)(\d*))?)?")
_NEVER = 2**31


class HeldKey(NamedTuple):
    code: int
    first: int  # of the frames in which it is down
    last: int


class KeyPresses(NamedTuple):
    """Texts such as "left", which is held throughout, "space@10", "w@10-20" and "w@10-"."""

    def parse(self, value: object) -> tuple[str, ...]:
        words = value if isinstance(value, list | tuple) else str(value).split(",")
        texts = tuple(str(word).strip().lower() for word in words)
        for text in texts:
            press_in(text)
        return texts


def press_in(text: str) -> HeldKey:
    if not (match := _PRESS.fullmatch(text)):
        raise ValueError("expected KEY, KEY@FRAME or KEY@FIRST-LAST")
    name, first, dash, last = match.groups()
    if name not in KEY_CODES:
        raise ValueError(f"there is no key '{name}'{suggest(name, KEY_CODES)}")
    if first is None:
        return HeldKey(KEY_CODES[name], 0, _NEVER)
    return HeldKey(KEY_CODES[name], int(first), int(last or _NEVER) if dash else int(first))


def key_states(keys: Sequence[str], frame: int) -> NDArray[np.uint8]:
    """Return 4 rows of 256 key codes: held, just pressed, toggled, and just released."""
    states = np.zeros((4, 256), bool)
    held, pressed, toggled, released = states
    for code, first, last in map(press_in, keys):
        held[code] |= first <= frame <= last
        pressed[code] |= frame == first
        toggled[code] ^= frame >= first
        released[code] |= frame == last + 1
    return states * np.uint8(255)
