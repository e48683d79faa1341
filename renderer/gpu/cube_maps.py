"""A `samplerCube` parameter as a texture."""

from collections.abc import Hashable
from pathlib import Path

import moderngl
import numpy as np

from renderer.errors import OpenGLError
from renderer.formats.images.cube_maps import Faces, face_files, faces_of, stacked
from renderer.formats.images.texture_files import with_pixels
from renderer.formats.images.volumes import read_array
from renderer.glsl.parameters import as_texture
from renderer.gpu.textures import SWIZZLES, Textures
from renderer.scene.changes import contents_key, file_key
from renderer.scene.color import linear_from_srgb
from renderer.scene.material import Texture

_SEAMLESS = 0x884F


def cube_parameter(
    textures: Textures, value: object, decode: bool, flip: bool = False
) -> moderngl.TextureCube:
    """`value` is a folder of six pictures, a list of them, or one picture.

    `decode` turns sRGB into linear light, and `flip` turns the cube upside down.
    """
    if isinstance(value, str | Path) and Path(value).suffix == ".npy":
        value = read_array(Path(value))
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim == 4):
        pictures, is_six = [as_texture(each) for each in value], True
    else:
        pictures, is_six = [as_texture(value)], False
    if not is_six and (folder := pictures[0].path) and folder.is_dir():
        pictures, is_six = [Texture(path=path) for path in face_files(folder)], True

    def make() -> moderngl.TextureCube:
        pixels = [with_pixels(picture).pixels for picture in pictures]
        faces = stacked(pixels) if is_six else faces_of(pixels[0])
        if flip:  # +Y and -Y change places
            faces = faces[[0, 1, 3, 2, 4, 5], ::-1]
        return upload_cube(textures.ctx, faces, decode)

    return textures.for_this_frame(("cube", decode, flip, *map(_key, pictures)), make)


def upload_cube(ctx: moderngl.Context, faces: Faces, decode: bool = False) -> moderngl.TextureCube:
    side, channels = faces.shape[2:]
    if side > (limit := ctx.info["GL_MAX_CUBE_MAP_TEXTURE_SIZE"]):
        raise OpenGLError(
            f"a cube map of {side} pixels a side is over this driver's limit of {limit}"
        )
    if decode and faces.dtype.kind == "u":
        top = np.iinfo(faces.dtype).max
        colors = 3 if channels > 2 else 1
        table = linear_from_srgb(np.arange(top + 1) / top).astype(np.float32)
        linear = table[faces[..., :colors]]
        faces = np.concatenate([linear, faces[..., colors:] / np.float32(top)], axis=3)
    dtype = {"uint8": "f1", "uint16": "nu2", "float32": "f4"}[faces.dtype.name]
    cube = ctx.texture_cube((side, side), channels, np.ascontiguousarray(faces), dtype=dtype)
    cube.swizzle = SWIZZLES[channels]
    cube.build_mipmaps()
    ctx.enable_direct(_SEAMLESS)
    return cube


def _key(picture: Texture) -> Hashable:
    if picture.pixels is None:
        return picture.path, file_key(picture.path or Path())
    return picture.pixels.shape, picture.pixels.dtype, contents_key(picture.pixels)
