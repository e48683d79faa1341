"""Measures that need no peer: `own.py python|objects MESH` prints one line of JSON."""

import json
import statistics
import sys
import time

import numpy as np
from tools import FOV, eye_at

import renderer as r


def frame_seconds(scene: r.Scene, size: tuple[int, int], frames: int) -> float:
    scene.camera = r.Camera(target=(0, 0, 0), fov=FOV)
    times = []
    with r.Offscreen(size, samples=0) as offscreen:
        for number in range(frames):
            start = time.perf_counter()
            scene.camera.eye = eye_at(360 * number / frames)
            offscreen.render(scene)
            times.append(time.perf_counter() - start)
    return statistics.median(times)


def python(_: r.Mesh) -> dict[str, object]:
    """A frame so small that the driver has next to nothing to do. Its share is counted all the same."""
    return {"value": 1000 * frame_seconds(r.Scene(r.Mesh(np.eye(3), [[0, 1, 2]])), (8, 8), 2000), "unit": "ms"}


def objects(mesh: r.Mesh) -> dict[str, object]:
    """Each part as an object with its own mesh and material, against all of them as one mesh."""
    separate = []
    for part in mesh.parts:
        used, triangles = np.unique(mesh.triangles[part.triangles], return_inverse=True)
        own = r.Mesh(mesh.positions[used], triangles, mesh.normals[used])
        separate.append(r.Object(own, material=mesh.materials[part.material].replace()))
    many, one = (
        frame_seconds(r.Scene(what), (1280, 720), 36)
        for what in (separate, r.Mesh(mesh.positions, mesh.triangles, mesh.normals))
    )
    return {"value": many / one, "unit": "x"}


if __name__ == "__main__":
    print(json.dumps({"python": python, "objects": objects}[sys.argv[1]](r.load(sys.argv[2]))))
