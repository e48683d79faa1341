"""`renderer check`: compile shaders, say what feeds them, and look for mistakes in them."""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from renderer.cli.options import add_shader_options
from renderer.glsl.roles import role_of, with_partners
from renderer.glsl.source import shown
from renderer.scene.shaders import STAGES

if TYPE_CHECKING:
    from renderer.gpu.device import Gpu
    from renderer.headless.check import Checked


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "shaders",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="shaders, or scene files; stages with one name are linked together",
    )
    add("--json", action="store_true", help="print a line of JSON for each program")
    add("--strict", action="store_true", help="exit with 1 on a warning too")
    add("-o", "--output", type=Path, metavar="OUT", help="write the evidence, as a picture")
    add_shader_options(parser)


def run(args: argparse.Namespace) -> int:
    from renderer.headless.offscreen import Offscreen

    every = []
    with Offscreen() as offscreen, offscreen.current() as gpu:
        for checked in _checked(gpu, args):
            every.append(checked)
            if args.json:
                print(json.dumps(checked.as_json()))
            else:
                _print(checked)
        read = gpu.programs.files()
    if args.output:
        _save_evidence(every, args.output, [*args.shaders, *read])
    failing = ("error", "warning") if args.strict else ("error",)
    return int(any(it.severity in failing for each in every for it in each.diagnostics))


def _checked(gpu: "Gpu", args: argparse.Namespace) -> Iterator["Checked"]:
    from renderer.headless.check import check_files, check_scene
    from renderer.headless.opening import as_scene

    include, defines, bind = args.include, dict(args.define), dict(args.bind)
    scenes = [path for path in args.shaders if path.suffix.lower() == ".toml"]
    for first, files in _programs([path for path in args.shaders if path not in scenes]):
        yield check_files(gpu, first, files, include=include, defines=defines, bind=bind)
    for scene in map(as_scene, scenes):
        scene.update(
            include=[*scene.include, *include],
            defines=scene.defines | defines,
            bind=scene.bind | bind,
        )
        yield from check_scene(gpu, scene)


def _print(checked: "Checked") -> None:
    if not any(each.severity == "error" for each in checked.diagnostics):
        verdict = "runs, with warnings" if checked.problems else "ok"
        print(f"{' + '.join(map(shown, checked.files))}: {verdict}")
        columns = "kind", "type", "name", "gets"
        _print_table([tuple(str(each[column]) for column in columns) for each in checked.inputs])
        if checked.summary:
            print(f"  {checked.summary}")
    sys.stdout.flush()
    for diagnostic in checked.diagnostics:
        print(diagnostic, file=sys.stderr)


def _save_evidence(every: list["Checked"], path: Path, read: list[Path]) -> None:
    """Write a row for each finding, with two pictures that should be alike."""
    import numpy as np

    from renderer.formats.images.sheet import labelled_sheet
    from renderer.formats.images.writer import save_picture
    from renderer.formats.overwriting import InputFiles

    InputFiles(read).check(path)
    tiles, labels = [], []
    for found in (found for each in every for found in each.diagnostics):
        for caption, picture in found.evidence.items():
            rgba = np.dstack([picture, np.ones(picture.shape[:2])]).repeat(4, 0).repeat(4, 1)
            tiles.append(np.round(255 * rgba).astype(np.uint8))
            labels.append(f"{found.code}: {caption}")
    if tiles:
        save_picture(labelled_sheet(tiles, labels, 2), path)
    else:
        print(f"{shown(path)} was not written: no finding has a picture", file=sys.stderr)


def _print_table(rows: list[tuple[str, ...]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (cell.ljust(width) for cell, width in zip(row, widths, strict=True))
        print("  " + "  ".join(cells).rstrip())


def _programs(paths: list[Path]) -> list[tuple[Path, dict[str, Path]]]:
    """Return the first file of each program among some, and all its files by stage."""
    roles = [role_of(path) or "include" for path in paths]
    are_distinct = len(set(roles)) == len(roles)
    if are_distinct and {"vert", "frag"} <= set(roles) <= set(STAGES):
        # One of each, whatever their names.
        return [(paths[0], dict(zip(roles, paths, strict=True)))]
    groups = {
        frozenset(with_partners(path).values()) or path: (path, with_partners(path))
        for path in paths
    }
    return list(groups.values())
