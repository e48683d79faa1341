"""Make a rippled surface from NumPy arrays, and light it with a spot light."""

import numpy as np

import renderer as r

SIDE = 80  # vertices along each edge

x, z = np.meshgrid(np.linspace(-2, 2, SIDE), np.linspace(-2, 2, SIDE))
y = 0.1 * np.cos(8 * np.hypot(x, z))
positions = np.column_stack([x.ravel(), y.ravel(), z.ravel()])

# Each square of the grid is two triangles, counter-clockwise when seen from above.
corners = np.arange(SIDE * SIDE).reshape(SIDE, SIDE)[:-1, :-1].reshape(-1, 1)
triangles = np.vstack([corners + np.array([0, SIDE, 1]), corners + np.array([1, SIDE, SIDE + 1])])

surface = r.Object(r.Mesh(positions, triangles), material=r.Material(diffuse="#1fa39a"))
spot = r.SpotLight(position=(0, 3, 1), direction=(0, -3, -1), angle=30, softness=0.4)
scene = r.Scene(surface, lights=[spot], camera=r.Camera(orbit=(30, 35)))

with r.Offscreen(size=(640, 360)) as offscreen:
    offscreen.render(scene).save("ripples.png")
