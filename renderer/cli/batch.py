"""`renderer render` into a folder: a picture for each input."""

import argparse
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from renderer.cli.options import apply_options
from renderer.errors import plural, printable
from renderer.formats.images.writer import PICTURE_SUFFIXES
from renderer.glsl.roles import holds_shaders
from renderer.headless.frame import SUFFIXES

if TYPE_CHECKING:
    from renderer.headless.batch import Batch

# What has no part in how a picture looks, and so may differ when a batch is resumed.
_NOT_DRAWN = "parser inputs output scene format sheet reference report timeout jobs resume verbose"
_MOST_NAMED = 10


def add_batch_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(
        "batch",
        "OUT is a folder, such as out/, and gets a picture of each mesh, "
        "or of each shader on the meshes; "
        "an INPUT may be a folder of either",
    ).add_argument
    add(
        "--format",
        choices=[suffix[1:] for suffix in SUFFIXES],
        help="of the files in the folder (default png)",
    )
    add("--scene", type=Path, metavar="FILE", help="a scene file to put each mesh in")
    add("--sheet", type=Path, metavar="FILE", help="also write a labelled contact sheet")
    add(
        "--reference",
        type=Path,
        metavar="FILE",
        help="a picture or a shader; list each picture's distance from it",
    )
    add(
        "--report",
        action="append",
        type=Path,
        metavar="FILE",
        help="write that list as .json or .csv, or as a .html page",
    )
    add(
        "--timeout",
        type=float,
        metavar="S",
        help="stop an input after S seconds (default 30 for a shader, else never)",
    )
    add(
        "-j",
        "--jobs",
        type=int,
        metavar="N",
        help="worker processes (default one for each core, up to 8)",
    )
    add(
        "--resume",
        action="store_true",
        help="keep the pictures that were made from the same files and options",
    )


def is_folder(args: argparse.Namespace) -> bool:
    """Tell whether OUT is a folder.

    A bare name is one only for many inputs; for one it is likelier a slip.
    """
    output = Path(args.output)
    has_many_inputs = len(args.inputs) > 1 or args.inputs[0].is_dir()
    many = has_many_inputs or args.format or args.turntable or args.time_range
    if args.output.endswith(("/", os.sep)) or output.is_dir():
        return True
    return bool(many and not output.suffix)


def run_batch(args: argparse.Namespace) -> int:
    from renderer.formats.images.reader import read_pixels
    from renderer.formats.models.model_files import listing
    from renderer.headless.batch import render_batch
    from renderer.headless.batch_job import OptionsEdit

    for report in args.report or ():
        is_of_pictures = f".{args.format or 'png'}" in PICTURE_SUFFIXES
        if not (is_of_pictures and report.suffix.lower() in (".json", ".csv", ".html")):
            args.parser.error(
                f"--report {report}: a report is a .json, .csv or .html file, about pictures"
            )
    if args.reference and not holds_shaders(args.reference):
        read_pixels(args.reference)  # so that a bad one is named before the work, and not after it
    options = {name: value for name, value in vars(args).items() if name not in _NOT_DRAWN.split()}
    batch = render_batch(
        args.inputs,
        args.output,
        format=args.format or "png",
        pass_name=args.pass_name,
        scene=args.scene,
        edit=OptionsEdit(apply_options, options),
        sheet=args.sheet,
        reference=args.reference,
        timeout=args.timeout,
        resume=args.resume,
        jobs=args.jobs,
        device=args.device,
        on_failure=_report,
        **{"assets": args.assets} if args.assets else {},
    )
    if args.reference or args.report:
        _list_distances(batch, args)
    if count := len(batch.passed_over):
        named = listing([str(path) for path in batch.passed_over], _MOST_NAMED)
        print(printable(f"passed over {count} {plural(count, 'file')}: {named}"), file=sys.stderr)
    if batch.failures:
        total = len(batch.failures) + len(batch.pictures)
        print(f"{len(batch.failures)} of {total} failed", file=sys.stderr)
    return int(bool(batch.failures))


def _list_distances(batch: "Batch", args: argparse.Namespace) -> None:
    from renderer.testing.distances import as_text, distances, save_report

    rows = distances(batch)
    if args.reference:
        print(as_text(rows))
    for report in args.report or ():
        batch.sources.check(report)
        save_report(batch, rows, report)


def _report(message: str) -> None:
    from tqdm import tqdm

    tqdm.write(message, sys.stderr)  # above the bar
