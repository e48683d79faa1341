"""`renderer render --compare`: variants of one scene on a labelled sheet."""

import argparse
import sys
from pathlib import Path

from renderer.cli.options import scene_from
from renderer.formats.images.writer import PICTURE_SUFFIXES


def run_compare(args: argparse.Namespace) -> int:
    from renderer.headless.compare import compare
    from renderer.headless.offscreen import Offscreen

    if Path(args.output).suffix.lower() not in PICTURE_SUFFIXES or args.pass_name != "color":
        args.parser.error(
            f"--compare writes a picture: one of {', '.join(PICTURE_SUFFIXES)}, with no --pass"
        )
    scene = scene_from(args, args.inputs)
    failures: list[str] = []
    with Offscreen(device=args.device) as offscreen:
        compare(scene, args.compare, offscreen=offscreen, on_failure=failures.append).save(
            args.output
        )
    for failure in failures:
        print(failure, file=sys.stderr)
    return int(bool(failures))
