"""Reflection against angle.

It is drawn as a picture, so that the real lighting file and its parameters make it.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderer.glsl.stage import PASSES
from renderer.gpu.targets import RenderTargets
from renderer.render.output.readback import read_picture
from renderer.render.resolved import Renderer, resolve
from renderer.scene.camera import Camera
from renderer.scene.material import Material
from renderer.scene.mesh import Mesh
from renderer.scene.scene import Object, Scene

_COUNT = 721  # columns, a quarter of a degree apart
_SURFACE = Mesh(np.array([[-1.0, -1, 0], [1, -1, 0], [0, 1, 0]]), np.array([[0, 1, 2]])).freeze()


class Falloff(NamedTuple):
    """What a white light of strength 1 sends to the eye, as the light sweeps over a surface."""

    # Of the light, in degrees from the normal; the eye's side is positive.
    angles: NDArray[np.float64]
    diffuse: NDArray[np.float32]  # linear RGB for each angle
    specular: NDArray[np.float32]


def read_falloff(
    renderer: Renderer,
    targets: RenderTargets,
    scene: Scene,
    obj: Object | None,
    material: Material,
    eye_angle: float,
) -> Falloff:
    """Use the lighting of `obj`, or of the scene, and the material's constants without its maps."""
    own = obj or scene
    eye = math.sin(math.radians(eye_angle)), 0, math.cos(math.radians(eye_angle))
    plot = Scene(
        Object(_SURFACE, material=material.replace(opacity=1, **dict.fromkeys(material.maps()))),
        # So narrow a view that the surface fills it.
        camera=Camera(eye=eye, target=(0, 0, 0), fov=0.01, pixel_aspect=1 / _COUNT),
        frag=PASSES / "falloff.frag",
        lighting=own.lighting or scene.lighting,
        parameters=scene.parameters | own.parameters,
        defines=scene.defines | own.defines,
        bind=scene.bind | own.bind,
        include=scene.include,
        time=scene.with_time().time,
        frame=scene.frame,
        time_step=scene.time_step,
        samples=0,
    )
    specular, diffuse = read_picture(resolve(renderer, plot, (_COUNT, 2)), targets, linear=True)[
        :, :, :3
    ]
    return Falloff(np.linspace(-90, 90, _COUNT), diffuse, specular)
