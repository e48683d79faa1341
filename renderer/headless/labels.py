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
    labels, namesakes = dict.fromkeys(paths, ""), defaultdict(list)
    for path in labels:
        namesakes[path.name].append(path)
    for name, group in namesakes.items():
        ways = [Path(os.path.normpath(path.absolute())).parent.parts for path in group]
        first = _shared(ways)
        last = _shared([way[first:][::-1] for way in ways])
        for path, way in zip(group, ways, strict=True):
            own = way[first : len(way) - last]
            labels[path] = "/".join(own if own and len(namesakes) == 1 else [*own, name])
    return labels


def _shared(ways: Sequence[Sequence[str]]) -> int:
    """Count the steps with which all of them start."""
    return len(
        list(itertools.takewhile(lambda names: len(set(names)) == 1, zip(*ways, strict=False)))
    )
