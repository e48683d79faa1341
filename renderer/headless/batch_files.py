"""What the pictures of a batch are called, and its contact sheet."""

import math
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from renderer.formats.images.writer import save_picture
from renderer.formats.overwriting import folded
from renderer.geometry.chunks import in_threads
from renderer.headless.labels import common_prefix_length

_CELL, _MAX_SHEET = 256, 8192  # pixels a side
_MAX_STEM = 200  # bytes; file systems allow 255


def plan_files(
    inputs: Iterable[str | os.PathLike[str]], folder: Path, suffix: str, sheet: Path | None = None
) -> dict[Path, Path]:
    """Map each input to a picture of its own, whatever the order that they are given in."""
    distinct: dict[Path, Path] = {}
    for path in map(Path, inputs):
        distinct.setdefault(Path(os.path.normpath(path.absolute())), path)
    namesakes = defaultdict(list)
    for whole in sorted(distinct):
        namesakes[folded(whole.stem)].append(whole)

    names: dict[Path, str] = {}
    taken = {folded(sheet.name)} if sheet and sheet.parent.resolve() == folder.resolve() else set()
    # A name that is alone has the first claim to itself.
    for group in sorted(namesakes.values(), key=len):
        for whole, stem in zip(group, _told_apart(group), strict=True):
            stem = os.fsencode(stem)[-_MAX_STEM:].decode(errors="ignore")
            name, number = stem + suffix, 1
            while folded(name) in taken:
                number += 1
                name = f"{stem}-{number}{suffix}"
            taken.add(folded(name))
            names[whole] = name
    return {path: folder / names[whole] for whole, path in distinct.items()}


def save_contact_sheet(tiles: Sequence[tuple[str, Path | str]], path: Path) -> None:
    """Each tile is a label, and a picture's file or the error that took its place."""
    from PIL import Image

    from renderer.formats.images.reader import allow_large_pictures
    from renderer.formats.images.sheet import labelled_sheet

    columns = math.ceil(math.sqrt(len(tiles)))
    side = max(1, min(_CELL, _MAX_SHEET // columns))

    def thumbnail(picture: Path | str) -> NDArray[np.uint8] | str:
        if isinstance(picture, str):
            return picture
        with Image.open(picture) as image:
            image.thumbnail((side, side))
            return np.asarray(image.convert("RGBA"))

    allow_large_pictures()
    labels, pictures = zip(*tiles, strict=True)
    save_picture(labelled_sheet(list(in_threads(thumbnail, pictures)), labels, columns), path)


def _told_apart(group: list[Path]) -> list[str]:
    """Name files of one stem by the folders, and any suffixes, in which they differ."""
    folders = [whole.parent.parts[1:] for whole in group]  # without the root or the drive
    shared = common_prefix_length(folders)
    has_mixed_suffixes = len({whole.suffix for whole in group}) > 1
    return [
        "-".join([*steps[shared:], whole.name if has_mixed_suffixes else whole.stem])
        for whole, steps in zip(group, folders, strict=True)
    ]
