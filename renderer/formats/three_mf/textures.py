"""A 3MF texture as a material."""

import numpy as np

from renderer.errors import RendererError
from renderer.formats.images.reader import Pixels, read_pixels, without_alpha
from renderer.formats.three_mf.markup import MarkupElement
from renderer.formats.three_mf.package import Package
from renderer.formats.three_mf.palette import TextureUse
from renderer.scene.color import linear_from_srgb, srgb_from_linear
from renderer.scene.material import Material, Texture, frozen, full_scale, has_alpha

_WRAPS = {"mirror": "mirror", "clamp": "clamp", "none": "clamp"}


def textured_material(package: Package, model: MarkupElement, paint: TextureUse) -> Material:
    textures = model.all("resources", "texture2d")
    given = next((t.attributes for t in textures if t.attributes.get("id") == paint.texture), {})
    if (path := given.get("path", "")) not in package:
        package.report("missing", f"the texture {path or paint.texture!r} is not in the archive")
        return Material()
    try:
        pixels = read_pixels(package.read(path))
    except RendererError as error:
        package.report("unreadable", f"{path}: {error}")
        return Material()
    if paint.backdrop and has_alpha(pixels):
        pixels = _over(pixels, paint.backdrop)
    wrap = [_WRAPS.get(given.get(key, ""), "repeat") for key in ("tilestyleu", "tilestylev")]
    return Material(
        diffuse=(1, 1, 1),
        diffuse_map=Texture(pixels=without_alpha(pixels), wrap=wrap),  # a print has no holes there
        filter="nearest" if given.get("filter") == "nearest" else "linear",
    )


def _over(pixels: Pixels, backdrop: tuple[float, ...]) -> Pixels:
    shares = pixels / np.float32(full_scale(pixels))
    color, alpha = linear_from_srgb(shares[:, :, :-1]), shares[:, :, -1:]
    mixed = alpha * color + (1 - alpha) * np.array(backdrop, np.float32)
    return frozen(np.rint(255 * srgb_from_linear(mixed)).astype(np.uint8))
