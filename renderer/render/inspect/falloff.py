"""Reflection against the angle of the light, or of the eye.

It is drawn as a picture, so that the real lighting file and its parameters make it.
"""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderer.bundled import SHADERS
from renderer.glsl.stage import PASSES
from renderer.gpu.targets import RenderTargets
from renderer.render.output.readback import read_picture
from renderer.render.resolved import Renderer, resolve
from renderer.scene.camera import Camera
from renderer.scene.material import Material
from renderer.scene.mesh import Mesh
from renderer.scene.placement import Array
from renderer.scene.scene import Object, Scene

_COUNT = 721  # columns, a quarter of a degree apart
_SURFACE = Mesh([[-1, -1, 0], [1, -1, 0], [0, 1, 0]], [[0, 1, 2]], uvs=np.zeros((3, 2))).freeze()
_ANGLES = np.linspace(-90, 90, _COUNT)


class Falloff(NamedTuple):
    """What a white light of strength 1 sends to the eye, as the light sweeps over a surface.

    Attributes:
        angles: The light's, in degrees from the normal. The eye's side is positive.
        diffuse: Linear RGB for each angle.
        specular: Linear RGB for each angle.
    """

    angles: NDArray[np.float64]
    diffuse: NDArray[np.float32]
    specular: NDArray[np.float32]


class Lobe(NamedTuple):
    """What one white light of strength 1 sends each way, and what that was worked out from."""

    sweep: Falloff  # here the angles are the eye's, and the side of `way` is positive
    diffuse: Array  # for the one eye that was given
    specular: Array
    Kd: Array  # the material there, with its maps
    Ks: Array
    shininess: float
    roughness: float
    metallic: float


def read_lobe(
    renderer: Renderer,
    targets: RenderTargets,
    scene: Scene,
    obj: Object,
    material: Material,
    *,
    uv: Array,
    L: Array,
    V: Array,
    way: Array,
) -> Lobe:
    """The surface faces +Z. The eye sweeps over it along `way`, a unit vector of X and Y."""
    plot = _plot(scene, obj, material, eye_angle=0, frag=SHADERS / "guides" / "lobe.frag")
    given = {"lobe_Light": L, "lobe_Eye": V, "lobe_Way": way, "lobe_Uv": uv}
    plot.parameters |= {name: vector.tolist() for name, vector in given.items()}
    rows = read_picture(resolve(renderer, plot, (_COUNT, 7)), targets, linear=True)[::-1, :, :3]
    diffuse, specular, Kd, Ks, numbers = rows[2:, 0].astype(float)
    shininess, roughness, metallic = numbers.tolist()
    return Lobe(
        sweep=Falloff(_ANGLES, diffuse=rows[0], specular=rows[1]),
        diffuse=diffuse,
        specular=specular,
        Kd=Kd,
        Ks=Ks,
        shininess=shininess,
        roughness=roughness,
        metallic=metallic,
    )


def read_falloff(
    renderer: Renderer,
    targets: RenderTargets,
    scene: Scene,
    obj: Object | None,
    material: Material,
    eye_angle: float,
) -> Falloff:
    """Use the lighting of `obj`, or of the scene, and the material's constants without its maps."""
    constants = material.replace(**dict.fromkeys(material.maps()))
    plot = _plot(scene, obj, constants, eye_angle, frag=PASSES / "falloff.frag")
    rows = read_picture(resolve(renderer, plot, (_COUNT, 2)), targets, linear=True)[::-1, :, :3]
    return Falloff(_ANGLES.copy(), diffuse=rows[0], specular=rows[1])


def _plot(
    scene: Scene, obj: Object | None, material: Material, eye_angle: float, frag: Path
) -> Scene:
    own = obj or scene
    eye = math.sin(math.radians(eye_angle)), 0, math.cos(math.radians(eye_angle))
    return Scene(
        Object(_SURFACE, material=material.replace(opacity=1, transmission=0, alpha_mode="opaque")),
        # So narrow a view that the surface fills it.
        camera=Camera(eye=eye, target=(0, 0, 0), fov=0.01, pixel_aspect=1 / _COUNT),
        frag=frag,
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
