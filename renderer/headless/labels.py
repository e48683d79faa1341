"""Naming files by what tells them apart."""

import itertools
import os
from collections import Counter, defaultdict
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
        for path, steps in zip(group, _differing_folders(group), strict=True):
            labels[path] = "/".join(steps if steps and len(namesakes) == 1 else [*steps, name])
    return labels


def labels_by_folder(paths: Sequence[Path]) -> dict[Path, str]:
    """Label each file by the folders in which it differs, and by its name if those do not tell."""
    folders = _differing_folders(paths)
    files_in = Counter(folders)
    return {
        path: "/".join(steps if steps and files_in[steps] == 1 else [*steps, path.name])
        for path, steps in zip(paths, folders, strict=True)
    }


def _differing_folders(paths: Sequence[Path]) -> list[tuple[str, ...]]:
    """Return each file's folders, less those with which all of them start or end."""
    folders = [Path(os.path.normpath(path.absolute())).parent.parts for path in paths]
    first = common_prefix_length(folders)
    last = common_prefix_length([steps[first:][::-1] for steps in folders])
    return [steps[first : len(steps) - last] for steps in folders]


def common_prefix_length(folders: Sequence[Sequence[str]]) -> int:
    """Count the steps with which all of them start."""
    levels = zip(*folders, strict=False)
    shared = itertools.takewhile(lambda names: len(set(names)) == 1, levels)
    return len(list(shared))
