"""What the product raises. Each message is written for the person who can fix the cause."""

from collections.abc import Iterable


class RendererError(Exception):
    """Bad input or a missing capability. The command line prints it without a traceback."""


class SettingError(RendererError, ValueError):
    """A setting with an unknown name or an unusable value."""


class ShaderError(RendererError):
    """A shader that cannot be read, compiled, linked or fed."""


class OpenGLError(RendererError):
    """No usable OpenGL, or a request beyond the driver's limits."""


class RendererWarning(UserWarning):
    """Something was missing or ignored, and the picture was made without it."""


def excerpt(line: str) -> str:
    """Return a line of a user's file as it may be printed: short, and with nothing that a terminal would obey."""
    return "".join(letter if letter.isprintable() else " " for letter in line.strip()[:200])


def suggest(name: str, known: Iterable[str]) -> str:
    """Return "; did you mean 'x'?" for the known name nearest to `name`, or "" if none are known."""
    from difflib import get_close_matches

    spellings = {option.lower(): option for option in known}
    nearest = get_close_matches(name.lower(), spellings, n=1, cutoff=0)
    return f"; did you mean '{spellings[nearest[0]]}'?" if nearest else ""
