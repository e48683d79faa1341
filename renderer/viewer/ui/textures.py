"""The Model tab's textures, and the large view of one with the UV layout over it."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray
from slimgui import imgui

from renderer.formats.images.texture_files import with_pixels
from renderer.gpu.device import Gpu
from renderer.render.output.thumbnails import PanelPicture
from renderer.scene.material import Texture
from renderer.scene.mesh import Mesh
from renderer.viewer.background import Background
from renderer.viewer.ui import theme
from renderer.viewer.ui.form import Form
from renderer.viewer.words import printable

_COLUMNS = 3
_SMALL = 192  # pixels

Captioned = tuple[NDArray[np.uint8], str]


class TexturePanel:
    def __init__(self, gpu: Gpu, form: Form, wake: Callable[[], None]) -> None:
        self._gpu, self._form = gpu, form
        self._small = Background[dict[str, Captioned]](wake)
        self._large = Background[Captioned](wake)
        self._uploaded: dict[str, tuple[NDArray[np.uint8], PanelPicture]] = {}
        self._shown = ""  # the map that is large, or nothing for the layout alone
        self._has_layout = True

    def build(self, mesh: Mesh, material: str | None, maps: dict[str, Texture]) -> None:
        key = [(name, texture, id(texture.pixels)) for name, texture in maps.items()]
        small = self._small.result(key, partial(_thumbnails, maps)) if maps else None
        gap = imgui.get_style().item_spacing[0]
        side = (imgui.get_content_region_avail()[0] + gap) / _COLUMNS - gap
        chosen = None
        for number, (name, (pixels, caption)) in enumerate((small or {}).items()):
            if number % _COLUMNS:
                imgui.same_line()
            imgui.begin_group()
            imgui.image(self._texture(name, pixels), (side, side))
            if imgui.button(name.removesuffix("_map").replace("_", " "), (side, 0)):
                chosen = name
            imgui.end_group()
            self._form.explain(f"{caption}; click to enlarge it")
            chosen = name if imgui.is_item_clicked() else chosen
        if mesh.uvs is None:
            imgui.text_disabled("no texture coordinates")
        elif imgui.button("UV layout", (-1, 0)):
            chosen = ""
        if chosen is not None:
            self._shown = chosen
            imgui.open_popup("map")
        self._popup(mesh, material, maps.get(self._shown))

    def _popup(self, mesh: Mesh, material: str | None, texture: Texture | None) -> None:
        width, height = imgui.get_io().display_size
        imgui.set_next_window_pos((width / 2, height / 2), pivot=(0.5, 0.5))
        if not imgui.begin_popup("map", imgui.WindowFlags.NO_MOVE | imgui.WindowFlags.NO_NAV):
            return
        if texture:
            self._has_layout = imgui.checkbox("with the UV layout", self._has_layout)[1]
            imgui.same_line()
        wanted = mesh if self._has_layout or not texture else None, material, self._shown, texture
        side = max(min(width, height) - theme.em(4.5), 1)
        if large := self._large.result(wanted, partial(_enlarged, *wanted)):
            imgui.text_disabled(printable(large[1]))
            imgui.image(self._texture("large", large[0]), (side, side))
        else:
            imgui.text_disabled(printable(self._large.failure) or "drawing it")
            imgui.dummy((side, side))
        imgui.end_popup()

    def _texture(self, name: str, pixels: NDArray[np.uint8]) -> int:
        if name not in self._uploaded or self._uploaded[name][0] is not pixels:
            self._uploaded[name] = pixels, PanelPicture(self._gpu, pixels)
        return self._uploaded[name][1].texture


def _thumbnails(maps: dict[str, Texture]) -> dict[str, Captioned]:
    from renderer.viewer.map_pictures import map_picture

    textures = {name: with_pixels(texture) for name, texture in maps.items()}
    return {
        name: (np.asarray(map_picture(name, texture, _SMALL)), _caption(texture))
        for name, texture in textures.items()
    }


def _enlarged(
    mesh: Mesh | None, material: str | None, name: str, texture: Texture | None
) -> Captioned:
    from renderer.viewer.map_pictures import SIDE, map_picture, uv_triangles, with_layout

    texture = texture and with_pixels(texture)
    triangles = uv_triangles(mesh, material, texture) if mesh else np.empty((0, 3, 2))
    words = [_caption(texture) if texture else f"{len(triangles):,} triangles"]
    if beyond := int((abs(triangles - 0.5) > 0.5001).any(axis=(1, 2)).sum()):
        words.append(f"{beyond:,} triangles cross its border")
    picture = map_picture(name, texture, SIDE) if texture else None
    return with_layout(picture, triangles), "; ".join(words)


def _caption(texture: Texture) -> str:
    height, width, _ = texture.pixels.shape
    return f"{texture.path.name if texture.path else 'embedded'}, {width} x {height}"
