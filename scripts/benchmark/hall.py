"""Write a closed, textured hall of 249,216 triangles for `window.py fly`: python hall.py FOLDER"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

import renderer as r
from renderer.scene.combine import transformed
from renderer.scene.placement import world_from_object

COLORS = {
    "floor": "tan",
    "wall": "wheat",
    "roof": "peru",
    "column": "linen",
    "arch": "silver",
    "vase": "teal",
}


def pieces() -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Yield the material, the shape and the placement of each."""
    yield "floor", "cube", {"scale": (16, 0.1, 7), "translate": (0, -0.1, 0)}
    yield "roof", "cube", {"scale": (16, 0.1, 7), "translate": (0, 9.1, 0)}
    for side in (-1, 1):
        yield "wall", "cube", {"scale": (16, 4.5, 0.1), "translate": (0, 4.5, 7 * side)}
        yield "wall", "cube", {"scale": (0.1, 4.5, 7), "translate": (16 * side, 4.5, 0)}
        yield "roof", "cube", {"scale": (16, 0.1, 2), "translate": (0, 5.6, 5 * side)}
        for x, z in ((x, 3 * side) for x in range(-14, 15, 2)):
            yield "column", "cylinder:48", {"scale": (0.25, 2, 0.25), "translate": (x, 2, z)}
            yield "column", "cylinder:36", {"scale": (0.15, 1.7, 0.15), "translate": (x, 7.3, z)}
            yield (
                "arch",
                "torus:56",
                {"scale": (1.1, 0.7, 1.1), "rotate": (90, 0, 0), "translate": (x + 1, 4.5, z)},
            )
            yield "vase", "sphere:52", {"scale": (0.3, 0.4, 0.3), "translate": (x + 1, 0.4, z)}


def write(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    grain = np.random.default_rng(0).uniform(0.6, 1, (64, 64, 1)).repeat(16, 0).repeat(16, 1)
    for name, color in COLORS.items():
        Image.fromarray(np.uint8(grain * Image.new("RGB", (1024, 1024), color))).save(
            folder / f"{name}.png"
        )
    (folder / "hall.mtl").write_text(
        "".join(f"newmtl {name}\nKs 0.05\nmap_Kd {name}.png\n" for name in COLORS)
    )
    with (folder / "hall.obj").open("w") as file:
        file.write("mtllib hall.mtl\n")
        first = 1
        for number, (material, shape, placement) in enumerate(pieces()):
            piece = r.Object(r.load(f"shape:{shape}"), **placement)
            mesh = transformed(piece.mesh, world_from_object(piece))
            file.write(f"o {material}_{number}\nusemtl {material}\n")
            np.savetxt(file, mesh.positions, "v %.4f %.4f %.4f")
            np.savetxt(file, mesh.uvs * (4 if shape == "cube" else 1), "vt %.4f %.4f")
            np.savetxt(file, mesh.normals, "vn %.3f %.3f %.3f")
            np.savetxt(file, (mesh.triangles + first).repeat(3, axis=1), "f" + " %d/%d/%d" * 3)
            first += len(mesh.positions)


if __name__ == "__main__":
    write(Path(sys.argv[1]))
