"""`renderer diff`: the comparison that render tests make."""

import argparse
import tempfile
from pathlib import Path

from renderer.errors import RendererError, printable
from renderer.formats.images.writer import PICTURE_SUFFIXES, save_picture
from renderer.formats.overwriting import InputFiles
from renderer.headless.frame import Frame
from renderer.testing.comparison import RTOL, TOLERANCE
from renderer.testing.origins import about_origins
from renderer.testing.stored import Limits, compare_frames, origin_of, read_frame


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "expected", type=Path, metavar="A", help="the expected picture, or passes as .npz or .npy"
    )
    parser.add_argument("actual", type=Path, metavar="B", help="the actual one")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        help="a picture of the difference, or a .html page",
    )
    parser.add_argument(
        "--tolerance",
        type=int,
        default=TOLERANCE,
        metavar="N",
        help="levels of 255 to ignore (default %(default)s)",
    )
    parser.add_argument(
        "--rtol",
        type=float,
        default=RTOL,
        metavar="N",
        help="the same for a pass, relatively (default %(default)s)",
    )
    parser.add_argument(
        "--max-pixels", type=int, default=0, metavar="N", help="changed pixels to allow (default 0)"
    )
    parser.add_argument(
        "--exact", action="store_true", help="count every difference, noise included"
    )


def run(args: argparse.Namespace) -> int:
    output = args.output
    if output and output.suffix.lower() not in (*PICTURE_SUFFIXES, ".html"):
        args.parser.error(
            f"-o {output}: the name must end in one of {', '.join(PICTURE_SUFFIXES)}, .html"
        )
    if output and InputFiles([args.expected, args.actual]).replaced_by(output):
        args.parser.error(f"-o {output}: that is one of the pictures being compared")
    expected, actual = read_frame(args.expected), read_frame(args.actual)
    _keep_the_finest_in_common(expected, actual, args.exact)
    if vars(expected).keys() != vars(actual).keys():
        held = [
            f"{args.expected} holds {', '.join(vars(expected))}",
            f"{args.actual} holds {', '.join(vars(actual))}",
        ]
        raise RendererError(", and ".join(held))
    limits = Limits(args.tolerance, args.rtol, args.max_pixels, args.exact)
    comparisons = compare_frames(expected, actual, limits)
    origins = about_origins(origin_of(expected), origin_of(actual))
    print(*comparisons.values(), *map(printable, origins), sep="\n")
    comparison = min(comparisons.values(), key=bool)  # the first that failed, if any did
    if output and output.suffix.lower() == ".html":
        from renderer.testing.report import Failure, save_pictures, write_report

        with tempfile.TemporaryDirectory() as folder:
            stem = Path(folder, "diff")
            save_pictures(comparison, stem)
            failure = Failure(f"{args.expected} and {args.actual}", str(comparison), str(stem))
            write_report([failure], output)
    elif output:
        save_picture(comparison.difference(), output)
    return int(not comparison.passed)


def _keep_the_finest_in_common(expected: Frame, actual: Frame, exact: bool) -> None:
    """A picture of more than 8 bits has `values`, beside an `image` to which they are rounded."""
    both_have_values = all("values" in vars(frame) for frame in (expected, actual))
    for frame in (expected, actual):
        if both_have_values:
            vars(frame).pop("image", None)
        elif "image" in vars(frame) and not exact:
            vars(frame).pop("values", None)
