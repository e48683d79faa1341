"""The Probe tab: the terms that add up to one pixel, and the vectors behind them."""

from functools import partial

import numpy as np
from slimgui import imgui

from renderer.render.inspect.probe import Probe
from renderer.scene.color import srgb_from_linear
from renderer.scene.shaders import Shaders
from renderer.viewer import actions
from renderer.viewer.figure import ARROW_COLORS
from renderer.viewer.lighting import as_lit
from renderer.viewer.ui import theme
from renderer.viewer.ui.form import Form, paragraph
from renderer.viewer.ui.numbers import begin_table, light_row, row
from renderer.viewer.ui.probe_pixels import PixelsPage
from renderer.viewer.ui.probe_spaces import build_spaces
from renderer.viewer.ui.probe_triangle import build_triangle
from renderer.viewer.ui.probe_vectors import VectorsPage
from renderer.viewer.viewport import Viewport
from renderer.viewer.words import object_name, printable

_PAGES = {
    "Terms": "what adds up to the pixel's colour",
    "Vectors": "N, L, R, V and H from the side, with the lobe and the equation",
    "Pixels": "a magnifier, with the pixels' samples and the triangle's edges",
    "Triangle": "what its three vertices hold, and how the pixel mixes them",
    "Spaces": (
        "the point in object, world, view, clip and screen space, and the matrices between them"
    ),
}
_ACROSS = 3  # buttons in a row
_MEANINGS = {
    "N": "the normal",
    "V": "towards the eye",
    "L": "towards the light",
    "R": "L mirrored about N; the phong model raises R.V to the shininess",
    "H": "halfway between L and V; blinn-phong raises N.H to the shininess",
}


class ProbeTab:
    def __init__(self, viewport: Viewport, form: Form) -> None:
        self._painter, self._state = viewport.painter, viewport.state
        self._inspector, self._form = viewport.inspector, form
        self._vectors_page = VectorsPage(viewport.inspector, form)
        self._pixels_page = PixelsPage(viewport, form)

    def build(self) -> None:
        self._page_buttons()
        page = self._inspector.page
        probe = self._inspector.probe
        objects = self._state.scene.objects
        if probe is None or probe.object >= len(objects):
            imgui.text_wrapped(
                "Click the model to see why a pixel has its colour. "
                "Click the background to clear it."
            )
            return
        variants = self._state.comparison.shown[self._inspector.pane :]
        facts = [
            variants[0].label if variants else None,
            object_name(objects[probe.object]),
            None if probe.part in (None, "unnamed", probe.material) else f"part {probe.part}",
            probe.material and f"material {probe.material}",
            None if probe.triangle is None else f"triangle {probe.triangle}",
            f"at {self._inspector.time:.2f} s" if self._painter.is_animated else None,
        ]
        imgui.text_wrapped(printable(", ".join(filter(None, facts))))
        if self._inspector.is_hidden:
            imgui.text_colored(theme.WARM, "Out of sight; these are the last values.")
        # Numbers that wait for the picture to come to rest are dimmed.
        is_playing = self._state.playing and self._painter.is_animated
        is_old = self._inspector.is_stale and self._state.moving and not is_playing
        imgui.push_style_var(imgui.StyleVar.ALPHA, 0.45 if is_old else 1)
        if page == "Triangle":
            build_triangle(self._form, probe, self._inspector.light_index)
        elif page == "Vectors" and not self._uses_lighting(probe):
            imgui.text_wrapped(
                "Your shader does not use a lighting file, so it has no lobe to draw."
            )
        elif page == "Vectors" and not probe.lights:
            imgui.text_wrapped("The diagram needs a light. Add one under Lights.")
        elif page == "Vectors":
            self._choose_light(probe)
            self._vectors_page.build(is_gouraud=probe.shading == "gouraud")
        elif page == "Pixels":
            self._pixels_page.build()
        elif page == "Spaces":
            build_spaces(self._form, probe.spaces)
        else:
            self._pixel(probe)
        imgui.pop_style_var()

    def _page_buttons(self) -> None:
        inspector = self._inspector
        pages = _PAGES if self._inspector.probe else {}
        buttons = [
            (name, hint, partial(setattr, inspector, "page", name)) for name, hint in pages.items()
        ]
        hint = "see what each line computed for the pixel (E)"
        buttons.append(("Source", hint, partial(actions.toggle_source, self._state)))
        for first in range(0, len(buttons), _ACROSS):
            lit = list(pages).index(inspector.page) - first if pages else None
            self._form.buttons(*buttons[first : first + _ACROSS], lit=lit)

    def _pixel(self, probe: Probe) -> None:
        shaders = self._shaders(probe)
        uses_lighting = self._uses_lighting(probe)
        is_stock = not shaders.frag or (
            np.array_equal(probe.output[:3], probe.color, equal_nan=True) and not probe.other.any()
        )
        if begin_table("where"):
            row(self._form, "position", probe.position, "{:.4g}")
            row(self._form, "uv", probe.uv)
            if not is_stock:
                hint = "the output of your fragment shader"
                row(self._form, "as written", probe.output[:3], "{:.4g}", hint=hint)
                row(self._form, "its alpha", probe.output[3:], "{:.4g}")
            imgui.end_table()
        if not (uses_lighting or is_stock):
            return
        if split := self._inspector.split:
            imgui.separator_text("This pixel, in linear light")
            if begin_table("split"):
                parts = {"direct": split.direct, "indirect": split.indirect, "sum": np.add(*split)}
                for name, color in parts.items():
                    row(self._form, name, color, swatch=color)
                imgui.end_table()
        imgui.separator_text("Terms, in linear light")
        if begin_table("terms"):
            self._terms(probe)
            imgui.end_table()
        imgui.separator_text("Vectors")
        self._vectors(probe)

    def _uses_lighting(self, probe: Probe) -> bool:
        """Ask the variant that was probed, whose shaders may not be the scene's."""
        frame = self._painter.frames[min(self._inspector.pane, len(self._painter.frames) - 1)]
        instance = frame.draw_list.instances.get(probe.object + 1)
        versions = [
            own for own in self._painter.versions if instance and own.shaders == instance.shaders
        ]
        return all(own.traits.uses_lighting for own in versions)

    def _shaders(self, probe: Probe) -> Shaders:
        scene = as_lit(self._state.scene)
        return Shaders.of(scene, scene.objects[probe.object])

    def _light_names(self, probe: Probe) -> list[str]:
        """An environment's sun is the last of the lights."""
        names = [str(number) for number in range(1, len(probe.lights) + 1)]
        environment = probe.environment and self._painter.frames[0].environment
        return [*names[:-1], "sun"] if names and environment and environment.sun else names

    def _terms(self, probe: Probe) -> None:
        terms = {"emissive": probe.emissive} if probe.emissive.any() else {}
        terms["ambient"] = probe.ambient
        for name, light in zip(self._light_names(probe), probe.lights, strict=True):
            terms |= {f"diffuse {name}": light.diffuse, f"specular {name}": light.specular}
        if probe.environment:
            terms |= {
                "diffuse env.": probe.environment.diffuse,
                "specular env.": probe.environment.specular,
            }
        if np.abs(probe.other).max() > 1e-6:
            terms["your shader" if self._shaders(probe).frag else "through glass"] = probe.other
        for name, color in terms.items():
            row(self._form, name, color, swatch=color)
        row(self._form, "sum", probe.color, swatch=probe.color, ink=theme.TEXT)
        light_row()
        row(self._form, "as sRGB", 255 * srgb_from_linear(probe.color), "{:.0f}")
        self._form.explain("the pixel's bytes, before any exposure, tone mapping or blending")
        for name, change in probe.effects.items():
            row(self._form, f"by {name}", change, "{:+z.3f}")
            self._form.explain("the sum, less what it would be without this")
        if probe.opacity < 1:
            row(self._form, "opacity", [probe.opacity])

    def _choose_light(self, probe: Probe) -> None:
        inspector, form = self._inspector, self._form
        names = [f"light {name}" if name.isdigit() else name for name in self._light_names(probe)]
        if len(names) > 1:
            picked = form.choice(form.label("arrows for"), names[inspector.light_index], names)
            inspector.light = inspector.light if picked is None else picked

    def _vectors(self, probe: Probe) -> None:
        inspector = self._inspector
        vectors = {"N": probe.N, "V": probe.V}
        self._choose_light(probe)
        cosines = {}
        if probe.lights:
            light = probe.lights[inspector.light_index]
            vectors |= {"L": light.L, "R": light.R, "H": light.H}
            cosines = {"N.L": probe.N @ light.L, "N.H": probe.N @ light.H, "R.V": light.R @ probe.V}
        if begin_table("vectors"):
            for name, vector in vectors.items():
                row(self._form, name, vector, ink=ARROW_COLORS[name], hint=_MEANINGS[name])
            if cosines:
                row(self._form, ", ".join(cosines), map(float, cosines.values()))
            imgui.end_table()
        if probe.shading == "gouraud" and probe.corners:
            paragraph(
                "Gouraud shading does not use these. The terms are mixed from three vertices: "
                "see Triangle.",
                theme.WARM,
            )
