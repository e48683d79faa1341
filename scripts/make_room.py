"""Write the bundled room, after the Cornell box: python scripts/make_room.py [FOLDER]."""

import sys
from pathlib import Path

import numpy as np

MATERIALS = {
    "plaster": "Kd 0.74 0.72 0.68",
    "red": "Kd 0.62 0.07 0.05",
    "green": "Kd 0.12 0.46 0.11",
    "lamp": "Kd 0 0 0\nKe 17 14.5 11",
}
X, Y, Z = np.eye(3)


def quad(center: np.ndarray, right: np.ndarray, up: np.ndarray) -> list[np.ndarray]:
    """Its front is the side from which `right` and `up` point that way."""
    return [center - right - up, center + right - up, center + right + up, center - right + up]


def block(
    x: float, z: float, width: float, height: float, degrees: float
) -> list[list[np.ndarray]]:
    """Four sides and a top, standing on the floor."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    a, b, up = width / 2 * (cos * X - sin * Z), width / 2 * (sin * X + cos * Z), height / 2 * Y
    center = x * X + z * Z + up
    sides = [quad(center + out, right, up) for out, right in ((b, a), (a, -b), (-b, -a), (-a, b))]
    return [*sides, quad(center + up, a, -b)]


def frame(outer: list[np.ndarray], inner: list[np.ndarray]) -> list[list[np.ndarray]]:
    return [[outer[k - 1], outer[k], inner[k], inner[k - 1]] for k in range(4)]


LAMP = quad(2 * Y, X / 4, Z / 5)  # it glows from both sides, so it is set into the ceiling
PARTS = [
    ("floor", "plaster", [quad(0 * Y, X, -Z)]),
    ("ceiling", "plaster", frame(quad(2 * Y, X, Z), LAMP)),
    ("back", "plaster", [quad(Y - Z, X, Y)]),
    ("tall_block", "plaster", block(-0.36, -0.32, 0.58, 1.2, 20)),
    ("short_block", "plaster", block(0.38, 0.34, 0.58, 0.58, -17)),
    ("left", "red", [quad(Y - X, -Z, Y)]),
    ("right", "green", [quad(Y + X, Z, Y)]),
    ("lamp", "lamp", [LAMP]),
]


def files() -> dict[str, str]:
    lines = ["mtllib room.mtl", "s off"]
    for name, material, quads in PARTS:
        lines += [f"o {name}", f"usemtl {material}"]
        for corners in quads:
            lines += [
                *("v {:g} {:g} {:g}".format(*np.round(corner, 4) + 0.0) for corner in corners),
                "f -4 -3 -2 -1",
            ]
    library = [f"newmtl {name}\n{values}\nKs 0 0 0\n" for name, values in MATERIALS.items()]
    return {"room.obj": "\n".join(lines) + "\n", "room.mtl": "\n".join(library)}


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent.parent / "assets"
    for name, text in files().items():
        (folder / name).write_text(text, newline="\n")
