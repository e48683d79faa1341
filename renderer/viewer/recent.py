"""The files that were last opened, as a list in the user's state folder."""

import contextlib
import json
from pathlib import Path

import platformdirs

from renderer.bundled import ASSETS
from renderer.errors import RendererError
from renderer.formats.files.atomic import replacing

_KEPT = 8


def recent_files() -> list[Path]:
    """Return those that are still there, newest first.

    A list that cannot be read is an empty one.
    """
    try:
        paths = map(Path, json.loads(_list_file().read_bytes()))
        return [path for path in paths if path.is_file()]
    except (OSError, RuntimeError, ValueError, TypeError):
        return []


def remember(path: Path) -> None:
    if path.is_relative_to(ASSETS):
        return
    # The window works without the list.
    with contextlib.suppress(OSError, RuntimeError, RendererError):
        if path.is_file():
            names = [str(each) for each in dict.fromkeys([path, *recent_files()])]
            _list_file().parent.mkdir(parents=True, exist_ok=True)
            with replacing(_list_file()) as scratch:
                scratch.write_text(json.dumps(names[:_KEPT]))


def _list_file() -> Path:
    return platformdirs.user_state_path("glsl-renderer", appauthor=False) / "recent.json"
