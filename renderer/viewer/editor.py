"""Opening the user's editor at a line."""

import contextlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import threading
from pathlib import Path

from renderer.errors import RendererError
from renderer.glsl.source import file_of, shown
from renderer.scene.placement import Array
from renderer.viewer.viewport import Viewport

# By the program's name. Most others take vi's form.
_ARGUMENTS = {
    "code code-insiders codium cursor": "--goto {file}:{line}",
    "subl zed hx": "{file}:{line}",
    "kate kwrite mate idea clion pycharm": "--line {line} {file}",
    "notepad++": "-n{line} {file}",
    "notepad open xdg-open": "{file}",
}
_IN_A_TERMINAL = {"vi", "vim", "nvim", "nano", "pico", "micro", "hx", "kak", "joe", "ed"}
_SYSTEMS = {"darwin": "open -t", "win32": "notepad"}

_in_the_terminal = threading.Lock()


def open_at(path: Path, line: int) -> str:
    """Start the editor, and return what to tell."""
    path, line = (path, line) if file_of(path) == path else (file_of(path), 1)
    command = command_for(path, line)
    name = Path(command[0]).stem.lower()
    if name in _IN_A_TERMINAL and not (sys.stdin and sys.stdin.isatty()):
        raise RendererError(f"{name} needs a terminal; set VISUAL to an editor with a window")
    if name in _IN_A_TERMINAL and _in_the_terminal.locked():
        return f"{name} is already open in the terminal"
    if not (program := shutil.which(command[0])):
        raise RendererError(f"cannot find the editor '{command[0]}'; set VISUAL to yours")
    # Windows hands the arguments of such a program to its shell.
    if program.lower().endswith((".cmd", ".bat")) and re.search(r"[&|<>^%!]", str(path)):
        raise RendererError(f"{shown(path)}: {name} cannot be given a name with such signs in it")
    process = subprocess.Popen([program, *command[1:]])
    held = _in_the_terminal if name in _IN_A_TERMINAL else contextlib.nullcontext()
    threading.Thread(target=_wait, args=(process, held), daemon=True).start()
    return f"opened {path.name}:{line} in {name}"


def _wait(
    process: "subprocess.Popen[bytes]", held: contextlib.AbstractContextManager[object]
) -> None:
    with held:
        process.wait()


def command_for(path: Path, line: int) -> list[str]:
    usual = "code" if shutil.which("code") else _SYSTEMS.get(sys.platform, "xdg-open")
    chosen = (os.environ.get("VISUAL") or os.environ.get("EDITOR") or "").strip() or usual
    try:
        words = [word.strip('"') for word in shlex.split(chosen, posix=os.name != "nt")]
    except ValueError as error:
        raise RendererError(f"cannot read the editor's command, {chosen}: {error}") from None
    name = Path(words[0]).stem.lower()
    forms = (form for names, form in _ARGUMENTS.items() if name in names.split())
    arguments = next(forms, "+{line} {file}").split()
    return [*words, *(word.format(file=path.absolute(), line=line) for word in arguments)]


def place_of_error(viewport: Viewport, position: Array) -> tuple[Path, int] | None:
    """Return the file and line of the error that is shown at a position in the window."""
    x, y = position
    for (left, top, right, bottom), text in viewport.state.error_boxes:
        if left <= x < right and top <= y < bottom:
            places = re.findall(r"(?m)^(\S.*?):(\d+):", text)
            files = ((Path(name), int(line)) for name, line in reversed(places))
            return next((place for place in files if os.path.isfile(place[0])), None)  # noqa: PTH113
    return None
