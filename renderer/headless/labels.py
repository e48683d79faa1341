"""Naming files by what tells them apart."""

import itertools
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path


def labels_for(paths: Iterable[Path]) -> dict[Path, str]:
    """Label each file by its name.

    Namesakes get the folders in which they differ, and if all are, only those.
    """
    labels = dict.fromkeys(paths, "")
    namesakes = defaultdict(list)
    for path in labels:
        namesakes[path.name].append(path)
    for name, group in namesakes.items():
        folders = [Path(os.path.normpath(path.absolute())).parent.parts for path in group]
        first = common_prefix_length(folders)
        last = common_prefix_length([steps[first:][::-1] for steps in folders])
        for path, steps in zip(group, folders, strict=True):
            own = steps[first : len(steps) - last]
            labels[path] = "/".join(own if own and len(namesakes) == 1 else [*own, name])
    return labels


def common_prefix_length(folders: Sequence[Sequence[str]]) -> int:
    """Count the steps with which all of them start."""
    levels = zip(*folders, strict=False)
    shared = itertools.takewhile(lambda names: len(set(names)) == 1, levels)
    return len(list(shared))
