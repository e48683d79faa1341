"""Colour, depth and id for 100 poses of a model beside a second one: `data_set.py TOOL MESH`.

Only the loop is timed, after a few poses to warm up. Both tools take 4 samples for colour, as
pyrender always does.
"""

import math
import os
import sys
import time

import numpy as np
from tools import FOV, ORBIT

POSES, SIZE = 100, (640, 480)
BESIDE = (1.4, 0.0, -1.5)


def pose(number: int) -> np.ndarray:
    """Return world-from-object: a turn about Y."""
    cos, sin = math.cos(math.tau * number / POSES), math.sin(math.tau * number / POSES)
    return np.array([[cos, 0, sin, 0], [0, 1, 0, 0], [-sin, 0, cos, 0], [0, 0, 0, 1]])


def with_renderer(path: str):
    import renderer as r

    mesh, offscreen = r.load(path), r.Offscreen(SIZE, 4)
    camera = r.Camera(eye=(0, 0, ORBIT.distance), target=(0, 0, 0), fov=FOV)
    scene = r.Scene(mesh, r.Object(mesh, translate=BESIDE), camera=camera)

    def draw(number: int):
        scene.objects[0].matrix = pose(number)
        frame = offscreen.render(scene, ["depth", "id"])
        return frame.image, frame.depth, frame.id

    return draw


def with_pyrender(path: str):
    os.environ["PYOPENGL_PLATFORM"] = "egl"
    import pyrender
    import trimesh

    mesh = pyrender.Mesh.from_trimesh(
        list(trimesh.load_scene(path, process=False).geometry.values())
    )
    scene, offscreen = (
        pyrender.Scene(ambient_light=(0.1, 0.1, 0.1)),
        pyrender.OffscreenRenderer(*SIZE),
    )
    nodes = [pyrender.Node(mesh=mesh), pyrender.Node(mesh=mesh, translation=BESIDE)]
    for node in (
        *nodes,
        pyrender.Node(
            camera=pyrender.PerspectiveCamera(math.radians(FOV)), translation=(0, 0, ORBIT.distance)
        ),
    ):
        scene.add_node(node)
    scene.add(pyrender.DirectionalLight(intensity=3))
    ids = {node: (number, 0, 0) for number, node in enumerate(nodes, 1)}

    def draw(number: int):
        scene.set_pose(nodes[0], pose(number))
        color, depth = offscreen.render(scene)
        return color, depth, offscreen.render(scene, pyrender.RenderFlags.SEG, ids)[0][:, :, 0]

    return draw


if __name__ == "__main__":
    draw = {"renderer": with_renderer, "pyrender": with_pyrender}[sys.argv[1]](sys.argv[2])
    for number in range(-3, 0):
        assert {1, 2} <= set(np.unique(draw(number)[2]))
    start = time.perf_counter()
    for number in range(POSES):
        draw(number)
    print(f'{{"seconds": {time.perf_counter() - start}}}')
