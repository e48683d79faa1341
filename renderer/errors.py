"""What the product raises. Each message is written for the person who can fix the cause."""

import re
from collections.abc import Iterable, Mapping

# Control characters, what breaks or reorders a line, and the bytes of a file's name that are not
# text.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class RendererError(Exception):
    """Bad input or a missing capability. The command line prints it without a traceback.

    Each argument is a line of the message, and is made printable: it may quote any name from any
    file.
    """

    def __init__(self, *lines: str) -> None:
        super().__init__(*map(printable, lines))

    def __str__(self) -> str:
        return "\n".join(self.args)


class SettingError(RendererError, ValueError):
    """A setting with an unknown name or an unusable value."""


class ShaderError(RendererError):
    """A shader that cannot be read, compiled, linked or fed."""

    columns: Mapping[str, int] = {}  # by "file:line", where the driver gives them


class OpenGLError(RendererError):
    """No usable OpenGL, or a request beyond the driver's limits."""


class RendererWarning(UserWarning):
    """Something was missing or ignored, and the picture was made without it."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))


def printable(text: object) -> str:
    """Return text as one line with nothing that a terminal would obey.

    Such a character is written as in Python.
    """
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], str(text))


def plural(count: int, noun: str) -> str:
    return noun if count == 1 else f"{noun}s"


def excerpt(line: str) -> str:
    """Return a line of a user's file, cut short and safe to print on a terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in line.strip()[:200])


def suggest(name: str, known: Iterable[str]) -> str:
    """Return "; did you mean 'x'?" for the nearest known name, or "" if none are known."""
    from difflib import get_close_matches

    spellings = {option.lower(): option for option in known}
    nearest = get_close_matches(name.lower(), spellings, n=1, cutoff=0)
    return f"; did you mean '{spellings[nearest[0]]}'?" if nearest else ""
