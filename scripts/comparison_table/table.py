"""Print, as Markdown, which planted changes each comparison misses and which unchanged pictures it
fails.
"""

import argparse
import functools
import json
import subprocess
from pathlib import Path

import numpy as np
from changes import IN_THE_PICTURE, IN_THE_SCENE

from renderer.testing.comparison import compare, read_picture

# Levels of 255, in any one pixel. A change that leaves a model's picture within this is not
# counted.
VISIBLE = 4

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path, help="holds a folder that draw.py wrote for each driver")
parser.add_argument("--peers", type=Path, metavar="PYTHON", help="one that has pyvista and f3d")
parser.add_argument("--list", action="store_true", help="also name each pair that we judge wrongly")
args = parser.parse_args()
read = functools.lru_cache(128)(read_picture)

drivers = sorted(path for path in args.folder.iterdir() if path.is_dir())
home = next(driver for driver in drivers if any(driver.glob("*/planted")))
others = [driver for driver in drivers if driver != home]
rows = {}  # by label: the pairs on one driver, and across two
for kind in (*IN_THE_SCENE, *IN_THE_PICTURE):
    pairs = [
        (model / "still life.png", model / "planted" / f"{kind}.png")
        for model in sorted(home.iterdir())
    ]
    same = [pair for pair in pairs if compare(*map(read, pair), exact=True).levels.max() >= VISIBLE]
    rows[kind] = (
        same,
        [(other / before.relative_to(home), after) for before, after in same for other in others],
    )
unchanged = {
    other.name: [(home / path.relative_to(other), path) for path in sorted(other.glob("*/*.png"))]
    for other in others
}

for_peers = [
    pair for pairs in (*(same for same, _ in rows.values()), *unchanged.values()) for pair in pairs
]
peers = {}
if args.peers:
    command, listed = (
        [args.peers, Path(__file__).with_name("peers.py")],
        json.dumps(for_peers, default=str),
    )
    verdicts = json.loads(
        subprocess.check_output(command, input=listed, text=True).splitlines()[-1]
    )
    peers = {tool: dict(zip(for_peers, fails, strict=True)) for tool, fails in verdicts.items()}


def wrong(pairs, should_fail, same_driver=False):
    found = [
        pair
        for pair in pairs
        if compare(*map(read, pair), same_driver=same_driver).passed == should_fail
    ]
    for pair in found if args.list else ():
        print(
            "<!--",
            *(path.relative_to(args.folder) for path in pair),
            compare(*map(read, pair)).count,
            "-->",
        )
    return len(found)


def print_table(headings, counts):
    print(f"\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    for label, numbers in (counts | {"**all**": np.sum([*counts.values()], axis=0)}).items():
        print(f"| {label} | {' | '.join(map(str, numbers))} |")


missed = {
    kind: [
        *(len(same), wrong(same, True, same_driver=True)),
        *(sum(not fails[pair] for pair in same) for fails in peers.values()),
        *(len(across), wrong(across, True)),
    ]
    for kind, (same, across) in rows.items()
}
print_table(
    [
        "planted change",
        "models",
        "we miss",
        *(f"{it} misses" for it in peers),
        "across drivers",
        "we miss",
    ],
    missed,
)
alarms = {
    name: [
        len(pairs),
        wrong(pairs, False),
        *(sum(fails[pair] for pair in pairs) for fails in peers.values()),
    ]
    for name, pairs in unchanged.items()
}
print_table(
    [f"unchanged, from {home.name} to", "pictures", "we fail", *(f"{it} fails" for it in peers)],
    alarms,
)
