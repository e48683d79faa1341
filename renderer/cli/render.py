"""`renderer render`: one picture, with no window."""

import argparse
from pathlib import Path

from renderer.cli.options import add_scene_options, scene_from
from renderer.formats.pictures import PICTURE_SUFFIXES
from renderer.headless.frame import PASSES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", type=Path, metavar="INPUT", help="meshes, and at most one scene file")
    parser.add_argument("-o", "--output", required=True, metavar="OUT", help="a .png, .jpg, .webp or .npy file")
    parser.add_argument(
        "--pass", dest="pass_name", choices=("color", *PASSES), default="color", help="what to write (default color)"
    )
    parser.add_argument("--device", type=int, metavar="N", help="a GPU's number, from `renderer doctor`")
    add_scene_options(parser)


def run(args: argparse.Namespace) -> int:
    output = Path(args.output)
    suffixes = (*PICTURE_SUFFIXES, ".npy")
    if output.suffix.lower() not in suffixes:
        args.parser.error(f"-o {output}: the name must end in one of {', '.join(suffixes)}")
    name = args.pass_name
    if name == "color":
        name = "linear" if output.suffix.lower() == ".npy" else "image"

    from renderer.headless.offscreen import Offscreen

    scene = scene_from(args, args.inputs)
    with Offscreen(device=args.device) as offscreen:
        frame = offscreen.render(scene, [name] if name in PASSES else [], image=name == "image")
    frame.save(output, name)
    return 0
