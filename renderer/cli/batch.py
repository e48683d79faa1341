"""`renderer render` into a folder: a picture for each input."""

import argparse
import os
import sys
from pathlib import Path

from renderer.cli.options import apply_options
from renderer.headless.frame import SUFFIXES

# What has no part in how a picture looks, and so may differ when a batch is resumed.
_NOT_DRAWN = ("parser", "inputs", "output", "scene", "format", "sheet", "jobs", "resume", "verbose")


def add_batch_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(
        "batch", "OUT is a folder, such as out/, and gets a picture of each INPUT; an INPUT may be a folder of meshes"
    ).add_argument
    add("--format", choices=[suffix[1:] for suffix in SUFFIXES], help="of the files in the folder (default png)")
    add("--scene", type=Path, metavar="FILE", help="a scene file to put each mesh in")
    add("--sheet", type=Path, metavar="FILE", help="also write a labelled contact sheet")
    add("-j", "--jobs", type=int, metavar="N", help="worker processes (default one for each core, up to 8)")
    add(
        "--resume",
        action="store_true",
        help="keep the pictures that were made from the same files and options",
    )


def is_folder(args: argparse.Namespace) -> bool:
    """Tell whether OUT is a folder. A bare name is one only for many inputs; for one it is likelier a slip."""
    output = Path(args.output)
    many = len(args.inputs) > 1 or args.inputs[0].is_dir() or args.format or args.turntable or args.time_range
    return bool(args.output.endswith(("/", os.sep)) or output.is_dir() or (many and not output.suffix))


def run_batch(args: argparse.Namespace) -> int:
    from renderer.headless.batch import render_batch
    from renderer.headless.batch_job import OptionsEdit

    options = {name: value for name, value in vars(args).items() if name not in _NOT_DRAWN}
    batch = render_batch(
        args.inputs,
        args.output,
        format=args.format or "png",
        pass_name=args.pass_name,
        scene=args.scene,
        edit=OptionsEdit(apply_options, options),
        sheet=args.sheet,
        resume=args.resume,
        jobs=args.jobs,
        device=args.device,
        on_failure=_report,
        **{"assets": args.assets} if args.assets else {},
    )
    if batch.failures:
        print(f"{len(batch.failures)} of {len(batch.failures) + len(batch.pictures)} failed", file=sys.stderr)
    return int(bool(batch.failures))


def _report(message: str) -> None:
    from tqdm import tqdm

    tqdm.write(message, sys.stderr)  # above the bar
