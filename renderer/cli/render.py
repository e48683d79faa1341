"""`renderer render`: a picture, a sequence or a batch, with no window."""

import argparse
import sys
from pathlib import Path

from renderer.cli.batch import add_batch_options, is_folder, run_batch
from renderer.cli.options import add_scene_options, scene_from
from renderer.cli.sequence import add_sequence_options, is_sequence, run_sequence
from renderer.formats.images.writer import PICTURE_SUFFIXES
from renderer.gpu.choice import DEVICE_OPTION
from renderer.gpu.preload import preload_driver
from renderer.headless.frame import PASSES, SUFFIXES, pass_for


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="+",
        type=Path,
        metavar="INPUT",
        help="meshes, shaders, and at most one scene file",
    )
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        metavar="OUT",
        help="a .png, .jpg, .webp, .npy, .npz or .exr file, or a folder",
    )
    parser.add_argument(
        "--pass",
        dest="pass_name",
        choices=("color", *PASSES, "depth16"),
        default="color",
        help="what to write (default color)",
    )
    parser.add_argument("--device", **DEVICE_OPTION)
    add_scene_options(parser)
    add_sequence_options(parser)
    add_batch_options(parser)


def run(args: argparse.Namespace) -> int:
    output = Path(args.output)
    _refuse_idle_options(args)
    if is_folder(args) and not is_sequence(args):
        return run_batch(args)
    preload_driver()
    if is_sequence(args):
        return run_sequence(args, is_folder(args))
    if args.compare is not None:
        return _run_compare(args)
    if output.suffix.lower() not in SUFFIXES:
        animated = output.suffix.lower() in (".gif", ".mp4")
        advice = "; a .gif or .mp4 needs --turntable or --time-range" if animated else ""
        args.parser.error(
            f"-o {output}: the name must end in {', '.join(SUFFIXES)}, or / for a folder{advice}"
        )
    name = pass_for(output.suffix, args.pass_name)

    from renderer.headless.offscreen import Offscreen

    scene = scene_from(args, args.inputs)
    with Offscreen(device=args.device) as offscreen:
        frame = offscreen.render_only(scene, name)
    frame.save(output, name)
    return 0


def _refuse_idle_options(args: argparse.Namespace) -> None:
    sequence, folder = is_sequence(args), is_folder(args)
    is_batch = folder and not sequence
    uses = [
        ("scene sheet reference report timeout jobs", is_batch, "a batch: -o FOLDER/"),
        ("format", folder, "-o FOLDER/"),
        ("fps", sequence, "--turntable or --time-range"),
        ("resume", folder or sequence, "a batch or a sequence"),
        ("compare", not (folder or sequence), "a single picture"),
    ]
    for names, useful, purpose in uses:
        for name in names.split():
            if not useful and getattr(args, name, None) not in (None, False):
                args.parser.error(f"--{name} is for {purpose}")


def _run_compare(args: argparse.Namespace) -> int:
    """Write variants of one scene on a labelled sheet."""
    from renderer.headless.compare import compare
    from renderer.headless.offscreen import Offscreen

    if Path(args.output).suffix.lower() not in PICTURE_SUFFIXES or args.pass_name != "color":
        args.parser.error(
            f"--compare writes a picture: one of {', '.join(PICTURE_SUFFIXES)}, with no --pass"
        )
    scene = scene_from(args, args.inputs)
    failures: list[str] = []
    with Offscreen(device=args.device) as offscreen:
        sheet = compare(scene, args.compare, offscreen=offscreen, on_failure=failures.append)
        sheet.save(args.output)
    for failure in failures:
        print(failure, file=sys.stderr)
    return int(bool(failures))
