"""`renderer render` with `--turntable` or `--time-range`."""

import argparse
from pathlib import Path

from renderer.cli.options import scene_from
from renderer.errors import SettingError
from renderer.scene.kinds import numbers


def add_sequence_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(
        "sequence", "OUT is a .gif, .webp or .mp4 file, a name such as spin_###.png, or a folder"
    ).add_argument
    add("--turntable", type=int, metavar="N", help="N frames, in which the camera goes once round")
    add("--time-range", type=_range, metavar="A,B", help="run u_Time from A up to B, in seconds")
    add("--fps", type=float, metavar="N", help="frames a second (default 30)")


def is_sequence(args: argparse.Namespace) -> bool:
    return args.turntable is not None or args.time_range is not None


def run_sequence(args: argparse.Namespace, into_folder: bool) -> int:
    from renderer.headless.offscreen import Offscreen
    from renderer.headless.sequence import FPS, Animation

    scene = scene_from(args, args.inputs)
    fps = FPS if args.fps is None else args.fps
    output = Path(args.output)
    if into_folder:
        output /= f"frame_####.{args.format or 'png'}"
    try:
        if args.turntable is None:
            animation = Animation.over_time(scene, args.time_range[0], args.time_range[1], fps)
        else:
            animation = Animation.turntable(scene, args.turntable, fps, args.time_range)
    except SettingError as error:
        args.parser.error(str(error))
    with Offscreen(device=args.device) as offscreen:
        animation.save(output, args.pass_name, offscreen=offscreen, resume=args.resume)
    return 0


def _range(text: str) -> tuple[float, ...]:
    found = numbers(text.replace("..", ",").replace(":", ","))
    if len(found) != 2:
        raise argparse.ArgumentTypeError(f"{text!r}: expected START,END")
    return found
