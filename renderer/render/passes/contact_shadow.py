"""The soft shadow where a model sits on the ground: the share of the sky that it hides from each
point of the floor.
"""

import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from renderer.gpu.targets import RenderTargets, aim, clamped
from renderer.render.draw_meshes import draw_meshes
from renderer.render.passes.shadows import geometry_key
from renderer.render.state import FrameState, Pass, ShaderInputs
from renderer.scene.view import View

_SIDE = 128  # texels
_SLICES = 12
_REACH = 2  # radii of the scene, from its centre to the edge of the shadow


def draw_contact_shadow(frame: FrameState, targets: RenderTargets) -> ShaderInputs:
    if not (frame.environment and frame.scene.ground):
        return ShaderInputs()
    bounds, key = frame.bounds, geometry_key(frame)
    half_width, height = (
        _REACH * bounds.radius,
        max(bounds.high[1] - bounds.low[1], 1e-3 * bounds.radius),
    )
    held: Any = targets.contents.get("contact shadow")
    if not held or held[0] != key:
        low, high = (
            _heights(frame, targets, half_width, height, looks_up) for looks_up in (True, False)
        )
        hidden = _hidden_share(low, high, height / (2 * half_width) * _SIDE)
        texture = clamped(
            frame.gpu.ctx.texture((_SIDE, _SIDE), 1, hidden.astype(np.float32), dtype="f4")
        )
        held = targets.contents["contact shadow"] = key, texture
    uniforms = {
        "u_ContactShadow": held[1],
        "u_ContactSquare": (bounds.center[0], bounds.center[2], 2 * half_width),
    }
    return ShaderInputs(uniforms)


def _heights(
    frame: FrameState, targets: RenderTargets, half_width: float, height: float, looks_up: bool
) -> NDArray[Any]:
    """Return the lowest or the highest surface over each texel, as a share of the height.

    Rows go along Z.
    """
    way, floor = (1 if looks_up else -1), frame.bounds.low[1]
    eye = np.array(
        [frame.bounds.center[0], floor + height / 2 - way * height, frame.bounds.center[2]]
    )
    view_from_world = np.eye(4)
    view_from_world[:3, :3] = [[way, 0, 0], [0, 0, 1], [0, -way, 0]]
    view_from_world[:3, 3] = -view_from_world[:3, :3] @ eye
    clip_from_view = np.diag([1 / half_width, 1 / half_width, -1 / height, 1])
    clip_from_view[2, 3] = -1
    target = targets.get("heights", depth=True, size=(_SIDE, _SIDE))
    target.clear()
    aim(target, (0, 0, _SIDE, _SIDE))
    view = View(
        eye, frame.bounds.center, view_from_world, clip_from_view, 0, 2 * height, perspective=False
    )
    draw_meshes(frame, frame.calls, Pass("shadow", view))
    depths = np.frombuffer(target.depth_attachment.read(), np.float32).reshape(_SIDE, _SIDE)  # type: ignore[union-attr]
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
        spread = np.fft.irfft2(
            np.fft.rfft2(solid, (padded, padded)) * np.sqrt(1 + 2 * w) * np.exp(-w)
        )
        hidden = np.maximum(hidden, spread[:_SIDE, :_SIDE])
    from_centre = np.hypot(*np.meshgrid(*[np.linspace(-1, 1, _SIDE)] * 2))
    # So that it has no edge.
    return np.asarray(np.clip(hidden, 0, 1) * np.clip(2.5 * (1 - from_centre), 0, 1))
