"""Models with textures and materials of their own: `python content.py FOLDER [MODEL ...]`.

Prints each one's path and the orbit that frames it, as JSON. Without MODELs, it writes some that
are like real ones.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import hall
import numpy as np
from meshes import Array, knot
from PIL import Image
from tools import FOV, Orbit

import renderer as r
from renderer.bundled import ASSETS

LEAVES = 3000
INSIDE_THE_HALL = Orbit(target=(0, 2, 0), distance=2.5, fov=60)


def blotches(
    side: int, seed: int, low: tuple[int, ...] = (0, 0, 0), high: tuple[int, ...] = (250,) * 3
) -> Image.Image:
    """With a little grain, these pack about as well as a painted texture does."""
    random = np.random.default_rng(seed)
    smooth = Image.fromarray(random.integers(low, high, (64, 64, 3), np.uint8)).resize(
        (side, side), Image.BILINEAR
    )
    return Image.fromarray(np.asarray(smooth) + random.integers(0, 3, (side, side, 1), np.uint8))


def write_obj(path: Path, positions: Array, triangles: Array, uvs: Array | None = None) -> None:
    """One with texture coordinates gets the picture of the same name."""
    with path.open("w") as file:
        if uvs is not None:
            path.with_suffix(".mtl").write_text(f"newmtl paint\nKd 1 1 1\nmap_Kd {path.stem}.png\n")
            file.write(f"mtllib {path.stem}.mtl\nusemtl paint\n")
            np.savetxt(file, uvs, "vt %f %f")
        np.savetxt(file, positions, "v %f %f %f")
        corner = " %d" if uvs is None else " %d/%d"
        np.savetxt(file, triangles.repeat(corner.count("%"), axis=1), "f" + corner * 3)


def leaves(path: Path) -> None:
    """A crown of cards. The leaf on each has a soft edge, as one cut out of a photograph has."""
    random = np.random.default_rng(0)
    x, y = np.meshgrid(*[np.linspace(-1, 1, 256)] * 2)
    leaf = blotches(256, 0, (20, 90, 10), (90, 180, 60))
    leaf.putalpha(
        Image.fromarray(np.uint8(255 * np.clip(60 * (0.6 * (0.95 - y * y) - abs(x)), 0, 1)))
    )
    leaf.save(path.with_suffix(".png"))
    centres, along, aside = random.normal(size=(3, LEAVES, 1, 3))
    centres *= random.uniform(0, 1, (LEAVES, 1, 1)) ** (1 / 3) / np.linalg.norm(
        centres, axis=2, keepdims=True
    )
    sides = [
        0.08 * side / np.linalg.norm(side, axis=2, keepdims=True)
        for side in (along, np.cross(along, aside))
    ]
    uvs = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    corners = centres + (2 * uvs[:, :1] - 1) * sides[0] + (2 * uvs[:, 1:] - 1) * sides[1]
    triangles = 4 * np.arange(LEAVES)[:, None] + [1, 2, 3, 3, 4, 1]
    write_obj(path, corners.reshape(-1, 3), triangles.reshape(-1, 3), np.tile(uvs, (LEAVES, 1)))


def painted(path: Path) -> None:
    shape = knot(6000)
    blotches(1024, 0).save(path.with_suffix(".png"))
    write_obj(path, shape.positions, shape.triangles(), _even_uvs(shape.uvs))


def holes(path: Path) -> None:
    shape = knot(72_000)
    in_hole = np.sin(9 * shape.positions).prod(axis=1) > 0.8
    write_obj(path, shape.positions, shape.triangles()[~in_hole[shape.triangles() - 1].any(axis=1)])


def five_maps(path: Path) -> None:
    """A game's asset: few triangles, and five JPEG maps of 2048 x 2048."""
    shape = knot(15_000)
    arrays = [np.float32(each) for each in (shape.positions, shape.normals, _even_uvs(shape.uvs))]
    arrays.append(np.uint32(shape.triangles() - 1).reshape(-1, 1))
    path.with_suffix(".bin").write_bytes(b"".join(array.tobytes() for array in arrays))
    ends = np.cumsum([array.nbytes for array in arrays]).tolist()
    maps = {
        "baseColor": ((0, 0, 0), (250, 250, 250)),
        "metallicRoughness": ((0, 60, 0), (1, 250, 250)),
        "normal": ((90, 90, 230), (160, 160, 250)),
        "occlusion": ((150, 150, 150), (250, 250, 250)),
        "emissive": ((0, 0, 0), (30, 30, 60)),
    }
    for seed, (name, levels) in enumerate(maps.items()):
        blotches(2048, seed, *levels).save(path.with_name(f"{name}.jpg"), quality=90)
    references = [(f"{name}Texture", {"index": number}) for number, name in enumerate(maps)]
    attributes = {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}
    file = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": attributes, "indices": 3, "material": 0}]}],
        "materials": [
            dict(
                references[2:], pbrMetallicRoughness=dict(references[:2]), emissiveFactor=[1, 1, 1]
            )
        ],
        "textures": [{"source": number} for number in range(len(maps))],
        "images": [{"uri": f"{name}.jpg"} for name in maps],
        "buffers": [{"uri": f"{path.stem}.bin", "byteLength": ends[-1]}],
        "bufferViews": [
            {"buffer": 0, "byteOffset": end - array.nbytes, "byteLength": array.nbytes}
            for array, end in zip(arrays, ends, strict=True)
        ],
        "accessors": [_accessor(number, array) for number, array in enumerate(arrays)],
    }
    path.write_text(json.dumps(file))


def _accessor(view: int, array: Array) -> dict:
    kind = (5125, "SCALAR") if array.shape[1] == 1 else (5126, f"VEC{array.shape[1]}")
    limits = {"min": array.min(0).tolist(), "max": array.max(0).tolist()}
    return {
        "bufferView": view,
        "componentType": kind[0],
        "type": kind[1],
        "count": len(array),
        **limits,
    }


def _even_uvs(uvs: Array) -> Array:
    """The knot is ten times as long as it is round.

    Go there and back each way, so that there is no seam.
    """
    return abs(2 * uvs - 1) * [1.5, 0.15]


def framing(path: Path) -> Orbit:
    """Fit the sphere round a model to the picture's height."""
    positions = r.load(path).positions.astype(float)
    centre = (positions.min(axis=0) + positions.max(axis=0)) / 2
    radius = np.linalg.norm(positions - centre, axis=1).max()
    return Orbit(centre.tolist(), radius / np.sin(np.radians(FOV / 2)))


def generated(folder: Path) -> Iterator[tuple[Path, Orbit]]:
    folder.mkdir(parents=True, exist_ok=True)
    writers = {
        "leaves.obj": leaves,
        "five-maps.gltf": five_maps,
        "painted.obj": painted,
        "holes.obj": holes,
    }
    for name, write in writers.items():
        if not (folder / name).exists():
            write(folder / name)
        yield folder / name, framing(folder / name)
    yield ASSETS / "models" / "vase.obj", framing(ASSETS / "models" / "vase.obj")
    if not (folder / "hall.obj").exists():
        hall.write(folder)
    yield folder / "hall.obj", INSIDE_THE_HALL


if __name__ == "__main__":
    folder, *models = map(Path, sys.argv[1:])
    found = [(path, framing(path)) for path in models] or generated(folder)
    print(json.dumps({str(path.absolute()): orbit for path, orbit in found}))
