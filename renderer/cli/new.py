"""`renderer new`: write a starter shader."""

import argparse
import json
from pathlib import Path
from string import ascii_lowercase

from renderer.bundled import SHADERS
from renderer.cli.operands import as_operand
from renderer.errors import RendererError, printable
from renderer.formats.files.atomic import replacing
from renderer.viewer.commands import command_line

# kind: each starter in shaders/, and the option that takes it. "" is an input, and None is named by
# another file.
_FILES: dict[str, dict[str, str | None]] = {
    "lighting": {"starters/lighting.glsl": "--lighting"},
    "frag": {"starters/alone.frag": "--frag"},
    "vert": {"starters/alone.vert": "--vert"},
    "pair": {"starters/pair.vert": "--vert", "starters/pair.frag": "--frag"},
    "geom": {
        "starters/trio.vert": "--vert",
        "starters/trio.geom": "--geom",
        "starters/trio.frag": "--frag",
    },
    "tessellation": {"workbench/ripples.tesc": "--tesc", "workbench/ripples.tese": "--tese"},
    "instances": {"workbench/ring.vert": "--instances=8 --vert"},
    "canvas": {"workbench/clouds.frag": ""},
    "post": {"workbench/outline.frag": "--post"},
    "buffer": {
        "workbench/reaction.toml": "",
        "workbench/reaction_step.frag": None,
        "workbench/reaction_show.frag": None,
    },
}
_KIND_OF_SUFFIX = {
    ".glsl": "lighting",
    ".frag": "frag",
    ".vert": "vert",
    ".geom": "geom",
    ".tesc": "tessellation",
    ".tese": "tessellation",
    ".toml": "buffer",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name",
        type=Path,
        metavar="NAME",
        help="such as toon.glsl, mine.frag, mine.vert or mine.tese",
    )
    parser.add_argument(
        "--kind",
        choices=list(_FILES),
        help="pair is a .vert and a .frag; by default the suffix decides, or else lighting",
    )


def run(args: argparse.Namespace) -> int:
    suffix = args.name.suffix.lower()
    stem = args.name.with_suffix("") if suffix in _KIND_OF_SUFFIX else args.name
    kind = args.kind or _KIND_OF_SUFFIX.get(suffix, "lighting")
    options = {SHADERS / name: option for name, option in _FILES[kind].items()}
    paths = {starter: Path(f"{stem}{starter.name.lstrip(ascii_lowercase)}") for starter in options}
    for path in paths.values():
        if path.exists() or path.is_symlink():
            raise RendererError(f"{path}: already exists, and was left as it is")
    for starter, path in paths.items():
        text = starter.read_text("utf-8")
        for named, new in paths.items():  # a scene file names its shaders
            text = text.replace(f'"{named.name}"', json.dumps(new.name, ensure_ascii=False))
        with replacing(path) as scratch:
            scratch.write_bytes(text.encode())
    given = [(option, paths[starter]) for starter, option in options.items() if option is not None]
    words = command_line(
        word for option, path in given for word in (*option.split(), as_operand(path))
    )
    print(
        f"wrote {', '.join(map(printable, paths.values()))}; see it with:\n"
        f"  renderer {printable(words)}"
    )
    return 0
