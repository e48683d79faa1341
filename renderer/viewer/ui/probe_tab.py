"""The Probe tab: the terms that add up to one pixel, and the vectors behind them."""

from collections.abc import Iterable
from functools import partial

import numpy as np
from slimgui import imgui

from renderer.render.inspect.probe import Probe
from renderer.scene.color import srgb_from_linear
from renderer.scene.placement import Array
from renderer.scene.shaders import Shaders
from renderer.viewer import actions
from renderer.viewer.inspector import Inspector
from renderer.viewer.painter import Painter
from renderer.viewer.state import State
from renderer.viewer.ui import theme
from renderer.viewer.ui.form import Form
from renderer.viewer.ui.overlay import ARROW_COLORS
from renderer.viewer.words import object_name, printable

_MEANINGS = {
    "N": "the normal",
    "V": "towards the eye",
    "L": "towards the light",
    "R": "L mirrored about N; the phong model raises R.V to the shininess",
    "H": "halfway between L and V; blinn-phong raises N.H to the shininess",
}


class ProbeTab:
    def __init__(self, state: State, painter: Painter, inspector: Inspector, form: Form) -> None:
        self._painter = painter
        self._state, self._inspector, self._form = state, inspector, form

    def build(self) -> None:
        self._form.buttons(
            ("Source", "see what each line computed for the pixel (E)", partial(actions.toggle_source, self._state))
        )
        probe, scene, objects = self._inspector.probe, self._state.scene, self._state.scene.objects
        if probe is None or probe.object >= len(objects):
            imgui.text_wrapped("Click the model to see why a pixel has its colour. Click the background to clear it.")
            return
        variants = self._state.comparison.shown[self._inspector.pane :]
        facts = [
            variants[0].label if variants else None,
            object_name(objects[probe.object]),
            probe.material and f"material {probe.material}",
            None if probe.triangle is None else f"triangle {probe.triangle}",
        ]
        imgui.text_wrapped(printable(", ".join(filter(None, facts))))
        if self._inspector.is_hidden:
            imgui.text_colored(theme.WARM, "Out of sight; these are the last values.")
        versions = self._painter.versions
        uses_lighting = any(
            own.traits.uses_lighting for own in versions if own.shaders == Shaders.of(scene, objects[probe.object])
        )
        is_stock = np.array_equal(probe.output[:3], probe.color, equal_nan=True) and not probe.other.any()
        if _table("where"):
            self._row("position", probe.position, "{:.4g}")
            self._row("uv", probe.uv)
            if not is_stock:
                self._row("as written", probe.output[:3], "{:.4g}", hint="the output of your fragment shader")
                self._row("its alpha", probe.output[3:], "{:.4g}")
            imgui.end_table()
        if not (uses_lighting or is_stock or variants):
            return
        imgui.separator_text("Terms, in linear light")
        if _table("terms"):
            self._terms(probe)
            imgui.end_table()
        imgui.separator_text("Vectors")
        self._vectors(probe)

    def _terms(self, probe: Probe) -> None:
        terms = {"emissive": probe.emissive} if probe.emissive.any() else {}
        terms["ambient"] = probe.ambient
        for number, light in enumerate(probe.lights, 1):
            terms |= {f"diffuse {number}": light.diffuse, f"specular {number}": light.specular}
        if np.abs(probe.other).max() > 1e-6:
            terms["your shader"] = probe.other
        for name, color in terms.items():
            self._row(name, color, swatch=color)
        self._row("sum", probe.color, swatch=probe.color, ink=theme.TEXT)
        imgui.table_set_bg_color(imgui.TableBgTarget.ROW_BG0, (1, 1, 1, 0.08))
        self._row("as sRGB", 255 * srgb_from_linear(probe.color), "{:.0f}")
        self._form.explain("the pixel's bytes, before any exposure, tone mapping or blending")
        if probe.opacity < 1:
            self._row("opacity", [probe.opacity])

    def _vectors(self, probe: Probe) -> None:
        inspector, vectors = self._inspector, {"N": probe.N, "V": probe.V}
        if len(names := [f"light {number}" for number in range(1, len(probe.lights) + 1)]) > 1:
            picked = self._form.choice(self._form.label("arrows for"), names[inspector.light_index], names)
            inspector.light = inspector.light if picked is None else picked
        cosines = {}
        if probe.lights:
            light = probe.lights[inspector.light_index]
            vectors |= {"L": light.L, "R": light.R, "H": light.H}
            cosines = {"N.L": probe.N @ light.L, "N.H": probe.N @ light.H, "R.V": light.R @ probe.V}
        if _table("vectors"):
            for name, vector in vectors.items():
                self._row(name, vector, ink=ARROW_COLORS[name], hint=_MEANINGS[name])
            if cosines:
                self._row(", ".join(cosines), map(float, cosines.values()))
            imgui.end_table()

    def _row(
        self,
        name: str,
        numbers: Iterable[float],
        form: str = "{:.3f}",
        swatch: Array | None = None,
        ink: theme.Rgba = theme.FAINT,
        hint: str = "",
    ) -> None:
        imgui.table_next_row()
        imgui.table_next_column()
        if swatch is not None:
            red, green, blue = srgb_from_linear(np.nan_to_num(swatch)).tolist()
            imgui.color_button(name, (red, green, blue, 1), imgui.ColorEditFlags.NO_TOOLTIP, (theme.em(1), theme.em(1)))
            imgui.same_line()
        imgui.text_colored(ink, name)
        self._form.explain(hint)
        for text in map(form.format, numbers):
            imgui.table_next_column()
            spare = imgui.get_content_region_avail()[0] - imgui.calc_text_size(text)[0]
            imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + max(spare, 0))
            imgui.text(text)


def _table(name: str) -> bool:
    if not imgui.begin_table(name, 4):
        return False
    imgui.table_setup_column("", imgui.TableColumnFlags.WIDTH_FIXED, theme.em(6.6))
    return True
