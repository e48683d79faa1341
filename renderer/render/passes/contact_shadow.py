"""The soft shadow where a model sits on the ground: the share of the sky that it hides."""

import itertools
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from renderer.gpu.targets import RenderTargets, aim, clamped, clear
from renderer.render.cache import cached
from renderer.render.draw_meshes import Draws
from renderer.render.pass_inputs import Pass, ShaderInputs
from renderer.render.resolved import ResolvedFrame
from renderer.scene.placement import Bounds
from renderer.scene.view import View

_SIDE = 128  # texels
_SLICES = 12
_REACH = 2  # radii of the scene, from its centre to the edge of the shadow


def draw_contact_shadow(frame: ResolvedFrame, targets: RenderTargets) -> ShaderInputs:
    if not (frame.environment and frame.scene.ground):
        return ShaderInputs()
    bounds = frame.bounds
    width = 2 * _REACH * bounds.radius
    height = max(bounds.high[1] - bounds.low[1], 1e-3 * bounds.radius)
    from_below, from_above = (
        Draws(frame, frame.calls, Pass("shadow", _view(bounds, width, height, way), culls=False))
        for way in (1, -1)
    )
    uniforms = {
        "u_ContactShadow": _shadow(targets, from_below, from_above, height / width * _SIDE),
        "u_ContactSquare": (bounds.center[0], bounds.center[2], width),
    }
    return ShaderInputs(uniforms)


def _view(bounds: Bounds, width: float, height: float, way: int) -> View:
    """Look straight up if `way` is 1, and straight down if it is -1. Rows go along Z."""
    middle = bounds.low[1] + height / 2
    eye = np.array([bounds.center[0], middle - way * height, bounds.center[2]])
    view_from_world = np.eye(4)
    view_from_world[:3, :3] = [[way, 0, 0], [0, 0, 1], [0, -way, 0]]
    view_from_world[:3, 3] = -view_from_world[:3, :3] @ eye
    clip_from_view = np.diag([2 / width, 2 / width, -1 / height, 1])
    clip_from_view[2, 3] = -1
    near, far = 0, 2 * height
    return View(eye, bounds.center, view_from_world, clip_from_view, near, far, perspective=False)


@cached
def _shadow(
    targets: RenderTargets, from_below: Draws, from_above: Draws, height: float
) -> moderngl.Texture:
    """`height` is the scene's, in texels."""
    low = _heights(targets, from_below, way=1)
    high = _heights(targets, from_above, way=-1)
    hidden = _hidden_share(low, high, height).astype(np.float32)
    return clamped(from_below.gpu.ctx.texture((_SIDE, _SIDE), 1, hidden, dtype="f4"))


def _heights(targets: RenderTargets, draws: Draws, way: int) -> NDArray[Any]:
    """Return the first surface that is met over each texel, as a share of the scene's height."""
    target = targets.get("heights", depth=True, size=(_SIDE, _SIDE))
    clear(target)
    aim(target, (0, 0, _SIDE, _SIDE))
    draws.draw()
    stored = target.depth_attachment.read()  # type: ignore[union-attr]
    depths = np.frombuffer(stored, np.float32).reshape(_SIDE, _SIDE)
    return 0.5 + way * (2 * depths[:, ::way] - 1)


def _hidden_share(low: NDArray[Any], high: NDArray[Any], height: float) -> NDArray[Any]:
    """Cut the model into level slices, and take the one that hides the most. `height` is in texels.

    A patch at height h and distance d hides h^2 / (pi (h^2 + d^2)^2) of the light from an even sky.
    The Fourier transform of that is near enough sqrt(1 + 2 w) exp(-w), where w is h times the
    angular frequency.
    """
    padded = 2 * _SIDE
    frequencies = 2 * np.pi * np.hypot(np.fft.fftfreq(padded)[:, None], np.fft.rfftfreq(padded))
    hidden = np.zeros((_SIDE, _SIDE))
    for bottom, top in itertools.pairwise(np.linspace(0, 1, _SLICES + 1) ** 2):
        solid = ((low <= top + 1e-4) & (high >= bottom - 1e-4)).astype(np.float32)
        w = frequencies * max(height * (bottom + top) / 2, 0.7)
        blur = np.sqrt(1 + 2 * w) * np.exp(-w)
        blurred = np.fft.irfft2(np.fft.rfft2(solid, (padded, padded)) * blur)
        hidden = np.maximum(hidden, blurred[:_SIDE, :_SIDE])
    across = np.linspace(-1, 1, _SIDE)
    from_centre = np.hypot(across, across[:, None])
    fade = np.clip(2.5 * (1 - from_centre), 0, 1)  # so that it has no edge
    return np.asarray(np.clip(hidden, 0, 1) * fade)
