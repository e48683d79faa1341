"""`renderer check`: compile and link shaders, with no mesh of the user's."""

import argparse
import sys
from pathlib import Path
from typing import Any

from renderer.cli.options import add_shader_options
from renderer.errors import ShaderError
from renderer.glsl.roles import role_of, with_partners
from renderer.glsl.source import shown
from renderer.scene.scene import SHADINGS, Scene
from renderer.scene.shaders import STAGES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "shaders",
        nargs="+",
        type=Path,
        metavar="SHADER",
        help="stages with one name are linked together",
    )
    add_shader_options(parser)


def run(args: argparse.Namespace) -> int:
    from renderer.headless.offscreen import Offscreen
    from renderer.render.inspect.check import check_include, check_shaders
    from renderer.render.inspect.inputs import inputs_of, source_of

    failed = False
    with Offscreen() as offscreen, offscreen.current() as gpu:
        for first, files in _programs(args.shaders):
            scene = Scene(include=args.include, defines=dict(args.define), bind=dict(args.bind))
            for stage, path in files.items():
                setattr(scene, stage, path)
            try:
                shadings: Any = SHADINGS if "lighting" in files else ["phong"] if files else []
                programs = [
                    own
                    for shading in shadings
                    for own in check_shaders(gpu, scene.replace(shading=shading))
                ]
                if not files:
                    check_include(gpu, scene, first.absolute())
                print(f"{' + '.join(map(shown, dict.fromkeys(files.values()) or [first]))}: ok")
                _print_table(
                    [
                        (each.kind, each.type, each.name, source_of(each))
                        for each in inputs_of(programs)
                    ]
                )
            except ShaderError as error:
                print(error, file=sys.stderr)
                failed = True
    return int(failed)


def _print_table(rows: list[tuple[str, ...]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print(
            "  "
            + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        )


def _programs(paths: list[Path]) -> list[tuple[Path, dict[str, Path]]]:
    roles = [role_of(path) or "include" for path in paths]
    if (
        len(paths) > 1
        and len(set(roles)) == len(roles)
        and {"vert", "frag"} <= set(roles) <= set(STAGES)
    ):
        # One of each, whatever their names.
        return [(paths[0], dict(zip(roles, paths, strict=True)))]
    groups = {
        frozenset(with_partners(path).values()) or path: (path, with_partners(path))
        for path in paths
    }
    return list(groups.values())
