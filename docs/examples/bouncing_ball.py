"""Animate a scene with a function of the frame's number, and write a GIF."""

import math

import renderer as r

FRAMES = 12

ball = r.Object(r.load("shape:sphere:32"), scale=0.5, material=r.Material(diffuse="#e8632c"))
floor = r.Object(r.load("shape:plane"), scale=2)
camera = r.Camera(eye=(0, 3, 8), target=(0, 1, 0))


def scene_at(frame: float) -> r.Scene:
    height = 0.5 + 1.5 * abs(math.sin(math.pi * frame / FRAMES))
    raised = ball.replace(translate=(0, height, 0))
    return r.Scene(raised, floor, camera=camera, shadows=True, size=(320, 240))


r.Animation(scene_at, FRAMES, fps=15).save("bounce.gif")
