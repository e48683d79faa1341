"""The benchmark's OBJ files: `python scripts/benchmark/meshes.py FOLDER [NAME ...]`.

Each is a tube round a trefoil knot, within 1.5 of the origin, written as some kind of exporter
would.
"""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_OBJECTS, _MATERIALS = 2000, 50


class Knot(NamedTuple):
    positions: Array
    uvs: Array
    normals: Array
    quads: Array  # counting from 1

    def triangles(self) -> Array:
        return self.quads[:, [0, 1, 2, 2, 3, 0]].reshape(-1, 3)


def knot(triangles: int) -> Knot:
    """Return a closed, rippled tube of about this many triangles."""
    around = round((triangles / 20) ** 0.5)
    along = triangles // (2 * around)
    u, v = np.mgrid[:along, :around] / np.array([along, around])[:, None, None]
    t, angle = 2 * np.pi * u, 2 * np.pi * v[..., None]
    centre = 0.41 * np.dstack(
        [np.sin(t) + 2 * np.sin(2 * t), np.cos(t) - 2 * np.cos(2 * t), -np.sin(3 * t)]
    )
    ahead = _unit(_slope(centre, 0))
    side = _unit(np.cross(ahead, [0, 0, 1]))
    radius = 0.19 + 0.015 * np.sin(24 * t[..., None] + 3 * angle)
    positions = centre + radius * (np.cos(angle) * side + np.sin(angle) * np.cross(ahead, side))
    normals = _unit(np.cross(_slope(positions, 1), _slope(positions, 0)))
    numbers = np.arange(1, along * around + 1).reshape(along, around)
    quads = np.dstack(
        [np.roll(numbers, shift, (0, 1)) for shift in ((0, 0), (0, -1), (-1, -1), (-1, 0))]
    )
    return Knot(
        *(
            array.reshape(along * around, -1)
            for array in (positions, np.dstack([u, v]), normals, quads)
        )
    )


def _slope(grid: Array, axis: int) -> Array:
    return np.roll(grid, -1, axis) - np.roll(grid, 1, axis)


def _unit(vectors: Array) -> Array:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def _lines(template: str, rows: Array) -> Iterator[str]:
    for batch in np.array_split(rows, len(rows) // 65536 + 1):
        yield f"{template}\n" * len(batch) % tuple(batch.ravel().tolist())


def scanned(triangles: int) -> Iterator[str]:
    """Positions and triangles alone."""
    shape = knot(triangles)
    yield from _lines("v %f %f %f", shape.positions)
    yield from _lines("f %d %d %d", shape.triangles())


def modelled(triangles: int, quads: bool = False, objects: int = 1) -> Iterator[str]:
    """Positions, texture coordinates and normals, each numbered in its own way."""
    shape = knot(triangles)
    count = len(shape.positions)
    faces = shape.quads if quads else shape.triangles()
    if objects > 1:
        yield "mtllib parts.mtl\n"
    yield from _lines("v %f %f %f", shape.positions)
    yield from _lines("vt %f %f", np.roll(shape.uvs, count // 3, axis=0))
    yield from _lines("vn %.4f %.4f %.4f", shape.normals[::-1])
    corners = np.dstack([faces, (faces - 1 + count // 3) % count + 1, count + 1 - faces]).reshape(
        len(faces), -1
    )
    for number, rows in enumerate(np.array_split(corners, objects)):
        if objects > 1:
            yield f"o piece_{number}\nusemtl paint_{number % _MATERIALS}\n"
        yield from _lines("f" + " %d/%d/%d" * faces.shape[1], rows)


def rough_scan() -> Iterator[str]:
    """Noise, holes, a tenth of the triangles wound the wrong way, and faces in no order."""
    random = np.random.default_rng(0)
    shape = knot(1_050_000)
    triangles = shape.triangles()
    in_hole = np.sin(17 * shape.positions).prod(axis=1) > 0.6
    triangles = random.permutation(triangles[~in_hole[triangles - 1].any(axis=1)])
    triangles[::10] = triangles[::10, ::-1]
    yield from _lines(
        "v %.7g %.7g %.7g", shape.positions + random.normal(0, 3e-4, shape.positions.shape)
    )
    yield from _lines("f %d %d %d", triangles)


def colored() -> Iterator[str]:
    """Vertex colours, each normal on the line before its vertex, and Windows line ends."""
    shape = knot(500_000)
    vertices = np.hstack([shape.normals, shape.positions, 0.55 + 0.4 * np.sin(4 * shape.positions)])
    yield from _lines("vn %f %f %f\r\nv %f %f %f %f %f %f\r", vertices)
    yield from _lines("f %d//%d %d//%d %d//%d\r", shape.triangles().repeat(2, axis=1))


def cad() -> Iterator[str]:
    """Gears along the knot: concave caps, smoothing groups, and indices that count back."""
    corners = 32
    angle = np.arange(corners) * 2 * np.pi / corners
    radius = np.where(np.arange(corners) % 4 < 2, 0.03, 0.022)
    outline = np.stack([radius * np.cos(angle), radius * np.sin(angle), np.zeros(corners)], axis=1)
    gear = np.concatenate([outline, outline + np.array([0, 0, 0.015])])
    bottom = np.arange(-2 * corners, -corners)
    walls = np.stack(
        [bottom, np.roll(bottom, -1), np.roll(bottom, -1) + corners, bottom + corners], axis=1
    )
    caps = np.stack([bottom[::-1], bottom + corners])
    faces = "".join(
        ["s off\n", *_lines("f" + " %d" * corners, caps), "s 1\n", *_lines("f %d %d %d %d", walls)]
    )
    for number, centre in enumerate(knot(8000).positions):
        yield f"g gear_{number}\n"
        yield from _lines("v %.9g %.9g %.9g", gear + centre)
        yield faces


MESHES: dict[str, Callable[[], Iterator[str]]] = {
    "small": partial(modelled, 6_000),
    "medium": partial(modelled, 100_000),
    "scan": partial(scanned, 1_000_000),
    "full": partial(modelled, 1_000_000),
    "quads": partial(modelled, 1_000_000, quads=True),
    "parts": partial(modelled, 250_000, objects=_OBJECTS),
    "huge": partial(scanned, 10_000_000),
    "rough-scan": rough_scan,
    "colored": colored,
    "cad": cad,
}


def mesh_path(name: str, folder: str | Path) -> Path:
    """Return the path of one of MESHES in `folder`, first writing the file if it is missing."""
    path = Path(folder) / f"{name}.obj"
    if path.exists():
        return path
    text = MESHES[name]()
    path.parent.mkdir(parents=True, exist_ok=True)
    if name == "parts":
        paints = np.column_stack(
            [range(_MATERIALS), np.random.default_rng(0).uniform(0.1, 0.9, (_MATERIALS, 3))]
        )
        path.with_suffix(".mtl").write_text(
            "".join(_lines("newmtl paint_%d\nKd %.3f %.3f %.3f", paints))
        )
    unfinished = path.with_suffix(".partial")
    with unfinished.open("w", newline="") as file:
        file.writelines(text)
    return unfinished.replace(path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "names", nargs="*", metavar="name", help=f"{', '.join(MESHES)}; by default all but huge"
    )
    args = parser.parse_args()
    if unknown := set(args.names) - set(MESHES):
        parser.error(f"no mesh is called {', '.join(sorted(unknown))}")
    for name in args.names or [name for name in MESHES if name != "huge"]:
        print(mesh_path(name, args.folder))
