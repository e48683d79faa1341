"""Write colour, depth and a mask from several cameras, each with its OpenCV matrices."""

import numpy as np

import renderer as r

scene = r.Scene(r.load("shape:sphere:64"))  # its radius is 1

with r.Offscreen(size=(320, 240)) as offscreen:
    for number, distance in enumerate([4, 6, 8]):
        scene.camera = r.Camera(eye=(0, 0, distance), target=(0, 0, 0))
        offscreen.render(scene, passes=["depth", "id"]).save(f"views/{number}.npz")

view = np.load("views/0.npz")
mask = view["id"] == 1
print(f"the nearest point is {view['depth'][mask].min():.2f} away")
print(view["intrinsics"], view["camera_from_world"], sep="\n")
