"""Write the bundled models and textures: python scripts/make_assets.py [FOLDER]."""

import sys
from pathlib import Path

import numpy as np
from make_environments import environments
from PIL import Image

TAU = 2 * np.pi


class Obj:
    """An OBJ file in the making."""

    def __init__(self, library: str | None = None) -> None:
        self.lines = [f"mtllib {library}"] if library else []
        self.count = 0

    def rows(self, keyword: str, values: np.ndarray) -> None:
        rounded = np.round(values.reshape(-1, values.shape[-1]), 4) + 0.0
        self.lines += [" ".join([keyword, *(f"{x:g}" for x in row)]) for row in rounded]

    def sheet(
        self, points: np.ndarray, material: str | None = None, normals: np.ndarray | None = None
    ) -> "Obj":
        """Add a grid of quads, given rows x columns x 3 points.

        Rows go up and columns go right, seen from outside.
        """
        rows, columns, _ = points.shape
        self.rows("v", points)
        self.rows("vt", np.dstack(np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows))))
        if normals is not None:
            self.rows("vn", normals)
        self.lines += [f"o {material}", f"usemtl {material}"] if material else []
        flat = np.round(points.reshape(-1, 3), 4)
        for row, column in np.ndindex(rows - 1, columns - 1):
            quad = row * columns + column + np.array([0, 1, columns + 1, columns])
            # A pole has triangles.
            corners = quad[(flat[quad] != flat[np.roll(quad, 1)]).any(axis=1)] + self.count + 1
            self.lines.append(
                "f " + " ".join("/".join([str(k)] * (2 if normals is None else 3)) for k in corners)
            )
        self.count += rows * columns
        return self

    def text(self) -> str:
        return "\n".join(self.lines) + "\n"


def lathe(profile: np.ndarray, sides: int) -> np.ndarray:
    """Turn (radius, height) pairs about Y."""
    radius, height = np.transpose(profile)[:, :, None]
    angle = np.linspace(-TAU / 2, TAU / 2, sides + 1)
    return np.dstack(np.broadcast_arrays(radius * np.sin(angle), height, radius * np.cos(angle)))


def arc(center: tuple[float, float], radius: float, steps: int, turn: float = TAU) -> np.ndarray:
    angle = np.linspace(0, turn, steps + 1)
    return np.add(center, radius * np.transpose([np.sin(angle), -np.cos(angle)]))


def sphere(sides: int) -> str:
    points = lathe(arc((0, 0), 1, sides // 2, TAU / 2), sides)
    return Obj().sheet(points, normals=points).text()


def gem() -> str:
    obj = Obj()
    obj.lines.append("s off")
    return obj.sheet(
        lathe([(0, 0), (0.7, 0.5), (1, 0.95), (1, 1.03), (0.85, 1.25), (0.55, 1.42), (0, 1.42)], 8)
    ).text()


def knot() -> str:
    """A tube along a trefoil."""

    def curve(t: np.ndarray) -> np.ndarray:
        return (
            np.transpose(
                [np.sin(t) + 2 * np.sin(2 * t), np.cos(t) - 2 * np.cos(2 * t), -1.2 * np.sin(3 * t)]
            )
            / 3.4
        )

    t = np.linspace(0, TAU, 145)
    along = curve(t + 1e-4) - curve(t - 1e-4)
    across = np.cross(along, (0, 0, 1))
    across, other = (
        v / np.linalg.norm(v, axis=1, keepdims=True) for v in (across, np.cross(along, across))
    )
    angle = np.linspace(0, TAU, 21)[:, None, None]
    return Obj().sheet(curve(t) + 0.19 * (np.cos(angle) * across - np.sin(angle) * other)).text()


def vase() -> str:
    s = np.linspace(0, 1, 29)
    body = np.transpose(
        [0.26 + 0.36 * np.sin(np.pi * s**1.25 * 1.32) * (1 - 0.55 * s), 0.12 + 1.55 * s]
    )
    body[:, 0] += 0.17 * s**6
    lip = tuple(body[-1])
    stand = [(0, 0), (0.44, 0), (0.46, 0.06), (0.36, 0.12), (0, 0.12)]
    obj = Obj("vase.mtl").sheet(lathe(body, 36), "glaze")
    return (
        obj.sheet(lathe(arc(lip, 0.035, 10), 36), "gilding").sheet(lathe(stand, 36), "wood").text()
    )


def square(material: str) -> str:
    """A square of side 2 that faces up."""
    return (
        Obj("squares.mtl")
        .sheet(np.array([[[-1, 0, 1], [1, 0, 1]], [[-1, 0, -1], [1, 0, -1]]]), material)
        .text()
    )


def ramp(distance: np.ndarray, width: float = 0.004) -> np.ndarray:
    """Return 1 where a distance is negative, with an edge about a texel wide."""
    return np.clip(0.5 - distance / width, 0, 1)


def textures() -> dict[str, np.ndarray]:
    u, v = np.meshgrid((np.arange(256) + 0.5) / 256, (np.arange(256)[::-1] + 0.5) / 256)

    x, y = (u - 0.5) * 0.62, v - 0.42
    flower = ramp(np.hypot(x, y) - 0.13 - 0.06 * np.cos(8 * np.arctan2(y, x))) - ramp(
        np.abs(np.hypot(x, y) - 0.04) - 0.012
    )
    waves = sum(ramp(np.abs(v - at - 0.02 * np.cos(3 * TAU * u)) - 0.008) for at in (0.13, 0.7))
    bands = ramp(v - 0.07) + ramp(np.abs(v - 0.83) - 0.05)
    blue = np.clip(flower + waves + bands, 0, 1)[:, :, None]

    half_width = (
        0.3
        * np.sin(np.pi * np.clip((v - 0.12) / 0.86, 0, 1) ** 0.8)
        * (1 + 0.12 * np.sin(14 * TAU * v))
    )
    stem = ramp(np.abs(u - 0.5) - 0.008) * (v < 0.9)
    veins = np.maximum(stem, ramp(np.abs((v - np.abs(u - 0.5)) * 8 % 1 - 0.5) / 8 - 0.003))[
        :, :, None
    ]
    leaf = np.dstack(
        [
            (0.25, 0.55, 0.16) + veins * (0.35, 0.25, 0.2),
            np.maximum(ramp(np.abs(u - 0.5) - half_width + 0.003), stem),
        ]
    )

    to_joint = np.minimum(
        np.abs((2 * u + np.floor(4 * v) / 2 + 0.5) % 1 - 0.5) / 2,
        np.abs((4 * v + 0.5) % 1 - 0.5) / 4,
    )
    height = np.sin(np.clip((to_joint - 0.006) / 0.03, 0, 1) * np.pi / 2)
    slope_down, slope_right = np.gradient(height * 0.015, 1 / 256)
    normal = np.dstack([-slope_right, slope_down, np.ones_like(u)])
    normal /= np.linalg.norm(normal, axis=2, keepdims=True)

    # Redder to the right and greener upwards, with squares, and a ring that shows any stretch.
    squares = ((np.floor(8 * u) + np.floor(8 * v)) % 2)[:, :, None]
    ring = ramp(np.abs(np.hypot(u - 0.5, v - 0.5) - 0.3) - 0.02)[:, :, None]
    test_picture = np.dstack([0.15 + 0.8 * u, 0.15 + 0.8 * v, 0.9 - 0.4 * (u + v)]) * (
        0.65 + 0.35 * squares
    )

    return {
        "test_picture": test_picture + ring * (1 - test_picture),
        "glaze": (1 - blue) * (0.95, 0.94, 0.9) + blue * (0.1, 0.22, 0.6),
        "leaf": leaf,
        "brick_height": height,
        "brick_normal": (normal * 127 + 128) / 255,
    }


VASE_MATERIALS = """\
newmtl glaze
Kd 0.85 0.85 0.85
Ks 0.5 0.5 0.5
Ns 160
map_Kd -s 3 1 ../textures/glaze.png

newmtl gilding
Kd 0.75 0.48 0.1
Ks 0.9 0.7 0.3
Ns 60
Pm 1
Pr 0.35

newmtl wood
Kd 0.12 0.045 0.02
Ks 0.1 0.1 0.1
Ns 20
"""
SQUARE_MATERIALS = """\
newmtl leaf
Kd 1 1 1
Ks 0.1 0.1 0.1
map_Kd ../textures/leaf.png

newmtl bricks
Kd 0.55 0.25 0.15
Ks 0.3 0.3 0.3
Ns 40
norm -s 2 2 ../textures/brick_normal.png

newmtl plain
Kd 0.6 0.6 0.6
Ks 0 0 0
"""


def main(folder: Path) -> None:
    models = {
        "sphere.obj": sphere(12),
        "ball.obj": sphere(40),
        "gem.obj": gem(),
        "knot.obj": knot(),
        "vase.obj": vase(),
        "vase.mtl": VASE_MATERIALS,
        "leaf.obj": square("leaf"),
        "bricks.obj": square("bricks"),
        "floor.obj": square("plain"),
        "squares.mtl": SQUARE_MATERIALS,
    }
    for name in ("models", "textures", "environments"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    for name, text in models.items():
        (folder / "models" / name).write_text(text, newline="\n")
    for name, data in environments().items():
        (folder / "environments" / name).write_bytes(data)
    for name, values in textures().items():
        Image.fromarray(np.round(values * 255).astype(np.uint8)).save(
            folder / "textures" / f"{name}.png", optimize=True
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent.parent / "assets")
