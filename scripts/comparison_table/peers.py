"""Judge pairs of pictures as pytest-pyvista and F3D do by default.

It runs in the benchmark's environment of peers.

Standard input is a JSON list of pairs of paths, and standard output says for each tool which of
them fail.
"""

import json
import sys

import f3d
import pyvista

PYVISTA_ERROR = 500  # pytest-pyvista's `error_value`, on `pyvista.compare_images`
F3D_THRESHOLD = 0.04  # F3D's `--reference-threshold`

pairs = json.load(sys.stdin)
verdicts = {
    "pytest-pyvista": [
        pyvista.compare_images(actual, expected) > PYVISTA_ERROR for expected, actual in pairs
    ],
    "F3D": [
        f3d.Image(actual).compare(f3d.Image(expected)) > F3D_THRESHOLD for expected, actual in pairs
    ],
}
print(json.dumps(verdicts))
