"""The Shading tab: where and how light is reflected, the shader's parameters, the falloff plot, and
comparing.
"""

from functools import partial
from pathlib import Path

from slimgui import imgui, implot

from renderer.bundled import lighting_models
from renderer.render.inspect.falloff import Falloff
from renderer.scene.scene import SHADINGS
from renderer.scene.shaders import STAGES
from renderer.viewer import actions
from renderer.viewer.diagrams import LUMINANCE, falloff_figure
from renderer.viewer.inspector import Inspector
from renderer.viewer.lighting import as_lit
from renderer.viewer.painter import Painter
from renderer.viewer.state import State
from renderer.viewer.ui import theme
from renderer.viewer.ui.comparing import build_comparison
from renderer.viewer.ui.form import Form, paragraph
from renderer.viewer.ui.inputs import build_inputs
from renderer.viewer.ui.objects_tab import ObjectsTab
from renderer.viewer.ui.parameters import build_parameters
from renderer.viewer.ui.passes import build_pass_times, build_thumbnails
from renderer.viewer.ui.sliders import slider
from renderer.viewer.words import printable

_EVALUATED = {
    "flat": "light each face once, at its centre (1)",
    "gouraud": (
        "light each vertex, and interpolate the colour; highlights between vertices are lost (2)"
    ),
    "phong": "interpolate the normal, and light each pixel (3)",
}


class ShadingTab:
    def __init__(
        self, state: State, painter: Painter, inspector: Inspector, form: Form, objects: ObjectsTab
    ) -> None:
        self._state = state
        self._painter = painter
        self._inspector = inspector
        self._form, self._objects = form, objects
        self._eye_angle = 0.0

    def build(self) -> None:
        on_meshes = [
            version for version in self._painter.versions if version.shaders.shading in SHADINGS
        ]
        uses_lighting = any(version.traits.uses_lighting for version in on_meshes)
        if self._state.scene.objects:
            self.shading()
        if uses_lighting:
            self.lighting()
            self._indirect()
        self._objects.shape()
        self._shaders()
        self._findings()
        build_parameters(self._state, self._painter, self._form)
        build_pass_times(self._painter, self._form)
        build_thumbnails(self._painter, self._form)
        build_inputs(self._state, self._painter, self._form)
        if self._state.scene.objects:
            build_comparison(self._state, self._form)
        if uses_lighting:
            self.falloff()

    def shading(self) -> None:
        state, form, scene = self._state, self._form, self._state.scene
        form.label("shading")
        in_use = {obj.shading or scene.shading for obj in scene.objects} or {scene.shading}
        buttons = [
            (name.title(), _EVALUATED[name], partial(actions.choose_shading, state, name))
            for name in SHADINGS
        ]
        has_one = len(in_use) == 1 and not state.comparison.shown
        form.buttons(*buttons, lit=SHADINGS.index(in_use.pop()) if has_one else None)

    def lighting(self) -> None:
        state, form, scene = self._state, self._form, self._state.scene
        models = list(lighting_models())
        lighting = as_lit(scene).lighting
        current = lighting.name if isinstance(lighting, Path) else lighting
        picked = form.choice(form.label("lighting"), current, models)
        form.explain("the equation for the light that a surface reflects (L)")
        if picked is not None:
            actions.choose(state, lighting=models[picked])

    def _indirect(self) -> None:
        scene = self._state.scene
        if scene.indirect != "ambient":  # its key turns it on; until then the panel stays quiet
            self._form.settings(scene, "indirect", "bounces")
        if scene.indirect == "path":
            self._form.flags(scene, "denoise")

    def _shaders(self) -> None:
        state, form, scene = self._state, self._form, self._state.scene
        form.label("shader")
        chosen = *(getattr(scene, stage) for stage in STAGES), scene.lighting, *scene.post
        files = [path.name for path in chosen if isinstance(path, Path)]
        imgui.text_wrapped(printable(", ".join(files)) or "stock; or drop a GLSL file here")
        form.label("")
        form.buttons(
            (
                "Previous",
                "the previous shader in its folder (Shift+N)",
                partial(actions.step_shader, state, -1),
            ),
            (
                "Next",
                "the next shader in its folder, or the next example (N)",
                partial(actions.step_shader, state, 1),
            ),
            (
                "Stock",
                "go back to the built-in shaders (Backspace)",
                partial(actions.use_shader, state, None),
            ),
        )

    def _findings(self) -> None:
        """List what the experiments have found in the user's lighting."""
        if findings := self._painter.examiner.findings:
            imgui.separator_text("Findings")
        for each in findings:
            ink = theme.TEXT if each.severity == "note" else theme.WARM
            paragraph(f"{Path(each.file).name}:{each.line}  {each.code}", ink)
            paragraph(each.message)

    def falloff(self) -> None:
        form = self._form
        scene = as_lit(self._state.scene)
        if not (obj := self._objects.selected):
            return
        imgui.separator_text(printable(f"Falloff of {self._objects.title}"))
        # It may need a shader compiled, which must not hold up the picture.
        form.asked.append(
            partial(self._inspector.plot, scene, obj, self._objects.material, self._eye_angle)
        )
        plot = self._inspector.falloff
        flags = implot.PlotFlags.NO_INPUTS | implot.PlotFlags.NO_MOUSE_TEXT
        if not plot:
            imgui.dummy((0, theme.em(9)))
        elif implot.begin_plot("##falloff", (-1, theme.em(9)), flags):
            _plot_terms(plot)
            implot.end_plot()
            form.explain(
                "the light that reaches the eye, against the light's angle from the normal"
            )
            # It appears over the plot, so that the tab is no busier until then.
            if imgui.is_mouse_hovering_rect(imgui.get_item_rect_min(), imgui.get_item_rect_max()):
                self._save_button(plot)
        is_ggx = (obj.lighting or scene.lighting) == "ggx"
        self._objects.material_settings("roughness" if is_ggx else "shininess")
        id_ = form.label("eye angle")
        clamp = imgui.SliderFlags.ALWAYS_CLAMP
        _, self._eye_angle = slider("float", id_, self._eye_angle, 0, 85, "%.0f°", clamp)
        form.explain("the eye's angle from the normal, in this plot")

    def _save_button(self, plot: Falloff) -> None:
        form = self._form
        below = imgui.get_cursor_screen_pos()
        imgui.set_cursor_screen_pos(imgui.get_item_rect_min())
        if imgui.small_button("Save plot"):
            form.asked.append(partial(form.save_figure, "falloff", falloff_figure(plot)))
        form.explain("write it as a PNG")
        imgui.set_cursor_screen_pos(below)


def _plot_terms(plot: Falloff) -> None:
    diffuse = plot.diffuse @ LUMINANCE
    specular = plot.specular @ LUMINANCE
    peak = max((top for top in (diffuse.max(), specular.max()) if 0 < top < 1e30), default=1)
    implot.setup_axes_limits(-100, 100, -0.02 * peak, 1.12 * peak, implot.Cond.ALWAYS)
    implot.setup_axis_format(implot.Axis.X1, "%g°")
    implot.setup_axis_ticks(implot.Axis.X1, -90, 90, 7)
    legend = implot.LegendFlags.OUTSIDE | implot.LegendFlags.HORIZONTAL
    implot.setup_legend(implot.Location.NORTH, legend)
    curves = ("diffuse", diffuse, theme.ACCENT), ("specular", specular, theme.WARM)
    for name, values, color in curves:
        style = implot.PlotSpec(color, line_weight=theme.em(0.12))
        implot.plot_line(name, plot.angles, values, style)
