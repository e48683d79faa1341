"""The `renderer` command. Only the module of the command that runs is imported."""

import argparse
import atexit
import contextlib
import gc
import io
import os
import re
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from renderer.cli.operands import expand_wildcards, join_negative_values, split_at_dashes
from renderer.cli.supervisor import supervise
from renderer.errors import RendererError, RendererWarning, printable, suggest

COMMANDS = {
    "view": "open the window; the default, and with no input a bundled scene",
    "render": "write a picture, an animation or a folder of them, with no window",
    "info": "counts, bounds, materials and problems of a mesh",
    "check": "compile and link shaders",
    "new": "write a starter shader",
    "diff": "compare two pictures",
    "doctor": "say what OpenGL is here, and how to get it if none",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if unknown := re.match(r"unrecognized arguments: (--[\w-]+)", message):
            message = (
                f"unknown option {unknown[1]}{suggest(unknown[1], self._option_string_actions)}"
            )
        self.exit(2, f"{self.prog}: {printable(message)}\n")


def command() -> NoReturn:
    """Run as a process of our own, which may be set up for a quick start and end."""
    # Our matrices are small, and its threads spin while idle.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(200_000)  # imports make many objects and no garbage
    sys.excepthook = _show_traceback  # a library's error may quote a file too
    status = None

    @atexit.register  # first, so that it runs after every other
    def skip_teardown() -> None:
        """Unloading the modules and the driver would take a tenth of a small picture's time."""
        with contextlib.suppress(OSError, ValueError):  # Python's own flush will report it
            if status is not None and sys.stdout and sys.stderr:
                sys.stdout.flush()
                sys.stderr.flush()
                os._exit(status)

    try:
        # A render has nothing to save, and may be slow to unwind.
        supervise(patient=sys.argv[1:2] != ["render"])
        status = main()
    except KeyboardInterrupt:
        sys.exit(130)
    sys.exit(status)


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A model's names may not fit the terminal's code page.
        sys.stdout.reconfigure(errors="backslashreplace")
    words, files = split_at_dashes(sys.argv[1:] if argv is None else argv)
    words = join_negative_values(words)
    if words[:1] in (["-h"], ["--help"], ["help"], ["--version"]):
        print(_version() if words[0] == "--version" else _overview())
        return 0
    verbose = "--verbose" in words
    words = [word for word in words if word != "--verbose"]
    if words and words[0] not in COMMANDS and words[0].isalpha() and not os.path.exists(words[0]):  # noqa: PTH110
        Parser(prog="renderer").error(
            f"'{words[0]}' is neither a command nor a file{suggest(words[0], COMMANDS)}"
        )
    name = words.pop(0) if words and words[0] in COMMANDS else "view"
    module = import_module(f"renderer.cli.{name}")
    parser = Parser(prog=f"renderer {name}", description=COMMANDS[name], allow_abbrev=False)
    module.add_arguments(parser)
    parser.add_argument("--verbose", action="store_true", help="show a traceback on an error")
    # A flag between the two keeps the last option from taking a file as its value.
    args = parser.parse_intermixed_args(
        [*words, "--verbose", *files], argparse.Namespace(parser=parser)
    )
    args.verbose = verbose

    with warnings.catch_warnings():
        warnings.simplefilter("default", RendererWarning)
        warnings.showwarning = _show_warning
        try:
            for key in {"inputs", "shaders"} & vars(args).keys():
                setattr(args, key, expand_wildcards(getattr(args, key)))
            status: int = module.run(args)
            return status
        except KeyboardInterrupt:
            return 130
        except Exception as error:
            if verbose:
                raise
            print(_explain(error), file=sys.stderr)
            return 1


def _explain(error: Exception) -> str:
    if isinstance(error, RendererError):
        return str(error)
    if isinstance(error, OSError):
        return printable(error)
    return printable(f"renderer: {error!r}; --verbose shows where")


def _show_traceback(_: object, error: BaseException, __: object) -> None:
    import traceback

    lines = "".join(traceback.format_exception(error)).rstrip().split("\n")
    print(*map(printable, lines), sep="\n", file=sys.stderr)


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    print(f"warning: {printable(message)}", file=sys.stderr)


def _overview() -> str:
    commands = "".join(f"  {name:8}{purpose}\n" for name, purpose in COMMANDS.items())
    return (
        f"usage: renderer [COMMAND] [INPUT...] [OPTIONS]\n\n{commands}\n"
        "`renderer COMMAND --help` says more."
    )


def _version() -> str:
    from importlib.metadata import version

    return f"renderer {version('glsl-renderer')}"
