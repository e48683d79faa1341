"""The textures for a user's samplers that nobody has set."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from renderer.bundled import TEST_PICTURE
from renderer.glsl.inputs import Feed
from renderer.gpu.cube_maps import cube_parameter
from renderer.gpu.device import Gpu
from renderer.gpu.material_values import map_role, members_of
from renderer.gpu.samplers import set_texture
from renderer.render.draw_list import DrawCall
from renderer.scene.material import Texture, frozen
from renderer.scene.shaders import SCREENS

_FLAT_NORMAL = 128 / 255, 128 / 255, 1.0
_RAMP = Texture(pixels=frozen(np.arange(256, dtype=np.uint8)[None]), wrap="clamp")
_WHITE = np.full((1, 1, 1, 4), 255, np.uint8)
_WITHOUT_A_MAP = {"normal_map": _FLAT_NORMAL, "height_map": (0, 0, 0), "occlusion_map": (1, 1, 1)}


def texture_for(gpu: Gpu, call: DrawCall, feed: Feed, type_: str, linear: bool) -> Any:
    input_ = feed.input
    if type_ == "samplerCube" and input_ == "picture":
        return cube_parameter(gpu.textures, _picture(call), decode=False)
    if type_ in ("sampler1D", "sampler3D", "sampler2DArray"):
        if input_ == "picture":
            return set_texture(gpu.textures, input_, type_, _picture(call), "data", time=0)
        texels = _volume_of_noise() if input_ == "noise" else _WHITE
        texels = texels[0, 0] if type_ == "sampler1D" else texels
        return set_texture(gpu.textures, input_, type_, texels, "data", time=0)
    if type_ != "sampler2D":
        return gpu.textures.stand_in(type_)
    if input_ == "white":
        return gpu.textures.white
    if input_ == "black":
        return gpu.textures.plain((0, 0, 0))
    if input_ == "ramp":
        return gpu.textures.parameter(_RAMP, "data")
    if input_ == "diffuse_map" and call.shaders.shading in SCREENS:  # which have no material
        input_ = "picture"
    if input_ in ("picture", "noise"):
        role = "color" if input_ == "picture" and linear else "data"
        return gpu.textures.parameter(_picture(call) if input_ == "picture" else _noise(), role)
    kind = input_.removesuffix("_map")
    if texture := getattr(call.material, input_):
        role = map_role(call.material, input_, linear)
        return gpu.textures.parameter(call.material.sampled(texture), role)
    if "or white" in feed.notes:
        return gpu.textures.white
    constant = _WITHOUT_A_MAP.get(input_) or members_of(call.material)[kind]
    return gpu.textures.plain(tuple(np.broadcast_to(constant, 3).tolist()))


def _picture(call: DrawCall) -> Texture:
    """Return the colour texture of this part of the mesh, or of any part, or else a test
    picture.
    """
    return call.material.sampled(
        call.material.diffuse_map or call.any_diffuse_map or Texture(path=TEST_PICTURE)
    )


@functools.cache
def _volume_of_noise() -> NDArray[np.uint8]:
    """Random bytes, 32 a side, as Shadertoy's two volumes are."""
    return np.random.default_rng(0).integers(256, size=(32, 32, 32, 4), dtype=np.uint8)


@functools.cache
def _noise() -> Texture:
    """Smooth noise that tiles, with each channel twice as fine as the one before."""
    random, frequencies = (
        np.random.default_rng(0),
        np.hypot(*np.meshgrid(*[np.fft.fftfreq(128, 1 / 128)] * 2)),
    )
    spectra = np.fft.fft2(random.normal(size=(4, 128, 128))) * [
        np.exp(-((frequencies / top) ** 2)) for top in (4, 8, 16, 32)
    ]
    noise = np.fft.ifft2(spectra).real
    noise = 0.5 + 0.15 * noise / noise.std(axis=(1, 2), keepdims=True)
    return Texture(pixels=frozen(np.dstack(list(np.clip(noise, 0, 1) * 255)).astype(np.uint8)))
