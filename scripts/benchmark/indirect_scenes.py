"""The scenes of indirect.py, as plain data from which each tool builds its own: `python
indirect_scenes.py FOLDER`.
"""

import json
import runpy
import sys
from pathlib import Path

import numpy as np
from meshes import knot

SIZE, BOUNCES = 256, 4
ROOT = Path(__file__).parent.parent.parent


def write_ply(
    path: Path, positions: np.ndarray, triangles: np.ndarray, normals: np.ndarray | None = None
) -> str:
    names = ["x", "y", "z", *(["nx", "ny", "nz"] if normals is not None else [])]
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(positions)}"]
    header += [*(f"property float {name}" for name in names), f"element face {len(triangles)}"]
    header += ["property list uchar int vertex_indices", "end_header", ""]
    faces = np.zeros(len(triangles), [("count", "u1"), ("corners", "<i4", 3)])
    faces["count"], faces["corners"] = 3, triangles
    vertices = positions if normals is None else np.hstack([positions, normals])
    path.write_bytes(
        "\n".join(header).encode() + vertices.astype("<f4").tobytes() + faces.tobytes()
    )
    return str(path)


def write_quads(path: Path, quads: list) -> str:
    corners = np.reshape(quads, (-1, 3))
    return write_ply(
        path, corners, np.arange(len(corners)).reshape(-1, 4)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    )


def write_knot(path: Path, triangles: int, scale: float, center: tuple[float, float, float]) -> str:
    tube = knot(triangles)
    corners = tube.triangles() - 1
    a, b, c = tube.positions[corners[0]]
    if np.cross(b - a, c - a) @ tube.normals[corners[0, 0]] < 0:
        corners = corners[:, ::-1]
    return write_ply(path, tube.positions * scale + center, corners, tube.normals)


def write_sky(path: Path) -> str:
    """A blue sky over a grey ground, with a wide bright glow, as a Radiance picture."""
    down, around = (np.mgrid[:128, :256] + 0.5) * np.pi / 128
    ways = np.dstack([-np.sin(down) * np.sin(around), np.cos(down), np.sin(down) * np.cos(around)])
    glow = np.exp(12 * (ways @ np.array([-0.48, 0.8, 0.36]) - 1))[..., None] * (6, 5.4, 4.4)
    sky = 0.15 + np.maximum(ways[..., 1:2], 0) ** 0.5 * (0.1, 0.25, 0.5) + glow
    exponents = np.frexp(sky.max(axis=2, keepdims=True))[1]
    pixels = np.dstack([sky * 2.0 ** (8 - exponents), exponents + 128]).astype(np.uint8)
    path.write_bytes(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 128 +X 256\n" + pixels.tobytes())
    return str(path)


def scenes(folder: Path) -> dict[str, dict]:
    made = runpy.run_path(str(ROOT / "scripts" / "make_room.py"))
    colors = {
        "plaster": (0.74, 0.72, 0.68),
        "red": (0.62, 0.07, 0.05),
        "green": (0.12, 0.46, 0.11),
        "lamp": (0, 0, 0),
    }
    room = {
        name: {
            "mesh": write_quads(folder / f"{name}.ply", quads),
            "diffuse": colors[material],
            "flat": True,
        }
        for name, material, quads in made["PARTS"]
    }
    room["lamp"]["emissive"] = 17, 14.5, 11
    walls = [part for name, part in room.items() if "block" not in name]
    inside = {"eye": (0, 1, 3.9), "target": (0, 1, 0), "fov": 38}
    x, y, z = np.eye(3)
    floor = {
        "mesh": write_quads(folder / "ground.ply", [made["quad"](0 * y, 3 * x, -3 * z)]),
        "flat": True,
    }
    large = write_knot(folder / "large.ply", 100_000, 1, (0, 1.42, 0))
    small = write_knot(folder / "small.ply", 20_000, 0.5, (0, 0.75, 0))
    outside = {
        "eye": (1.5, 3, 5.5),
        "target": (0, 1.1, 0),
        "fov": 38,
        "sky": write_sky(folder / "sky.hdr"),
    }
    return {
        "room": inside | {"objects": list(room.values())},
        "sky": outside
        | {
            "objects": [
                floor | {"diffuse": (0.5, 0.5, 0.5)},
                {"mesh": large, "diffuse": (0.7, 0.5, 0.3)},
            ]
        },
        "glossy": inside | {"objects": [*walls, {"mesh": small, "metal": 0.35}]},
        "glass": inside | {"objects": [*walls, {"mesh": small, "glass": 1.5}]},
    }


def eye_at(scene: dict, frame: int, frames: int) -> list[float]:
    """Return the eye of one frame of a turntable.

    The room is open on one side, so there it swings by 20 degrees.
    """
    turn = 2 * np.pi * frame / frames
    angle = turn if "sky" in scene else np.radians(10) * np.sin(turn)
    (x, y, z), cos, sin = np.subtract(scene["eye"], scene["target"]), np.cos(angle), np.sin(angle)
    return np.add(scene["target"], (cos * x + sin * z, y, cos * z - sin * x)).tolist()


if __name__ == "__main__":
    folder = Path(sys.argv[1]).absolute()
    folder.mkdir(parents=True, exist_ok=True)
    for name, scene in scenes(folder).items():
        scene |= {
            "size": SIZE,
            "bounces": BOUNCES,
            "turntable": [eye_at(scene, frame, 36) for frame in range(36)],
        }
        (folder / f"{name}.json").write_text(json.dumps(scene))
