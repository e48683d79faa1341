"""Measures that need no peer: `own.py python|objects MESH` prints one line of JSON."""

import json
import statistics
import sys
import time
from collections.abc import Callable

import moderngl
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
    """A frame of one triangle, less the time that the driver takes to draw it and hand it over."""
    frames, waits = 2000, []
    for owner, name in [(moderngl.VertexArray, "render"), (moderngl.Framebuffer, "read_into")]:
        waits.append([])
        setattr(owner, name, timed(getattr(owner, name), waits[-1]))
    whole = frame_seconds(r.Scene(r.Mesh(np.eye(3), [[0, 1, 2]])), (8, 8), frames)
    return {
        "value": 1000 * (whole - sum(statistics.median(own) * len(own) / frames for own in waits)),
        "unit": "ms",
    }


def timed(function: Callable[..., None], times: list[float]) -> Callable[..., None]:
    def call(*args: object, **options: object) -> None:
        start = time.perf_counter()
        function(*args, **options)
        times.append(time.perf_counter() - start)

    return call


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
