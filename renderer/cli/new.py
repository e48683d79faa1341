"""`renderer new`: write a starter shader."""

import argparse
import shlex
from pathlib import Path

from renderer.bundled import SHADERS
from renderer.cli.operands import as_operand
from renderer.errors import RendererError, printable
from renderer.formats.files.atomic import replacing
from renderer.scene.shaders import STAGES

_FILES = {  # kind: the option that takes each file, and its starter
    "lighting": {"lighting": "lighting.glsl"},
    "frag": {"frag": "alone.frag"},
    "vert": {"vert": "alone.vert"},
    "pair": {"vert": "pair.vert", "frag": "pair.frag"},
    "geom": {"vert": "trio.vert", "geom": "trio.geom", "frag": "trio.frag"},
}
_KIND_OF_SUFFIX = {".glsl": "lighting"} | {f".{kind}": kind for kind in _FILES if kind in STAGES}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", type=Path, metavar="NAME", help="such as toon.glsl, mine.frag, mine.vert or mine.geom")
    parser.add_argument(
        "--kind",
        choices=list(_FILES),
        help="pair is a .vert and a .frag; by default the suffix decides, or else lighting",
    )


def run(args: argparse.Namespace) -> int:
    suffix = args.name.suffix.lower()
    stem = args.name.with_suffix("") if suffix in _KIND_OF_SUFFIX else args.name
    starters = _FILES[args.kind or _KIND_OF_SUFFIX.get(suffix, "lighting")]
    paths = {option: Path(f"{stem}{Path(starter).suffix}") for option, starter in starters.items()}
    for path in paths.values():
        if path.exists() or path.is_symlink():
            raise RendererError(f"{path}: already exists, and was left as it is")
    for option, path in paths.items():
        with replacing(path) as scratch:
            scratch.write_bytes((SHADERS / "starters" / starters[option]).read_bytes())
    options = shlex.join(word for option, path in paths.items() for word in (f"--{option}", as_operand(path)))
    print(f"wrote {', '.join(map(printable, paths.values()))}; see it with:\n  renderer {printable(options)}")
    return 0
