"""The panel: what is open at the top, the tabs, and figures or a hint at the bottom."""

from functools import partial

from slimgui import imgui

from renderer.scene.scene import Scene
from renderer.viewer import actions, saving
from renderer.viewer.document import Document
from renderer.viewer.ui.form import Form, paragraph
from renderer.viewer.ui.lesson_tab import LessonTab
from renderer.viewer.ui.lights_tab import LightsTab
from renderer.viewer.ui.model_tab import ModelTab
from renderer.viewer.ui.objects_tab import ObjectsTab
from renderer.viewer.ui.probe_tab import ProbeTab
from renderer.viewer.ui.shading_tab import ShadingTab
from renderer.viewer.ui.theme import DOCKED, FAINT, em
from renderer.viewer.ui.view_tab import ViewTab
from renderer.viewer.viewport import Viewport
from renderer.viewer.words import printable


class Panel:
    def __init__(self, viewport: Viewport, document: Document) -> None:
        self._state = viewport.state
        self._viewport = viewport
        self._document = document
        self.form = Form(viewport.state, partial(saving.save_figure, viewport.state, document))
        objects = ObjectsTab(viewport, self.form)
        shading = ShadingTab(
            viewport.state, viewport.painter, viewport.inspector, self.form, objects
        )
        probe = ProbeTab(viewport, self.form)
        self.model = ModelTab(viewport, self.form, objects)
        self._tabs = {
            "Model": self.model.build,
            "Shading": shading.build,
            "Lights": LightsTab(viewport, self.form).build,
            "Objects": objects.build,
            "View": ViewTab(viewport, self.form).build,
            "Probe": probe.build,
        }
        self._lesson_tabs = {
            "Lesson": LessonTab(viewport, self.form, shading, objects).build,
            "Probe": probe.build,
        }
        self._shows_all = False  # the tabs, though the scene names its controls
        self._scene: Scene | None = None  # that the last frame was built for
        self._objects = objects
        self._state.wanted_tab = self._state.wanted_tab or "Shading"

    def build(self, left: float, size: tuple[float, float]) -> None:
        inspector = self._viewport.inspector
        self.form.radius = self._viewport.layout().bounds.radius
        probe = inspector.probe if inspector.is_new else None
        if probe:
            self._objects.index = probe.object
            self._objects.material_name = probe.material
            self._objects.parts.choose(probe.part)
            if self._objects.parts.is_open:  # the click was to choose a part
                probe = inspector.probe = None
        wanted = "Probe" if probe else self._state.wanted_tab
        if self._scene is not self._state.scene:
            self._scene, self._objects.index = self._state.scene, 0
        self._objects.parts.is_open, self._state.outlined = False, None
        imgui.set_next_window_pos((left, 0))
        imgui.set_next_window_size(size)
        imgui.begin("panel", flags=DOCKED)
        self._heading()
        footer = imgui.get_frame_height_with_spacing() + em(2.9)
        self._tab_bar(wanted, footer)
        inspector.is_new, self._state.wanted_tab = False, ""
        self._state.selected = self._objects.index
        self._footer()
        imgui.end()

    def _tab_bar(self, wanted: str, footer: float) -> None:
        is_lesson = self._state.scene.controls and not self._shows_all
        imgui.push_style_var_x(imgui.StyleVar.FRAME_PADDING, em(0.2))  # so that all the tabs fit
        imgui.push_style_var_x(imgui.StyleVar.ITEM_INNER_SPACING, em(0.14))
        has_tabs = imgui.begin_tab_bar("lesson tabs" if is_lesson else "tabs")
        tabs = self._lesson_tabs if is_lesson else self._tabs
        for name in tabs if has_tabs else ():
            turn = imgui.TabItemFlags.SET_SELECTED if name == wanted else imgui.TabItemFlags.NONE
            if imgui.begin_tab_item(name, flags=turn)[0]:
                self._state.tab = name
                imgui.end_tab_item()
        if has_tabs:
            imgui.end_tab_bar()
        imgui.pop_style_var(2)
        # ImGui turns to a tab only in the frame after it is asked to.
        name = wanted if wanted in tabs else self._state.tab
        if imgui.begin_child(name or "none", (0, -footer)) and name in tabs:
            tabs[name]()
        imgui.end_child()

    def _heading(self) -> None:
        document = self._document
        name = printable(document.name)
        if len(document.entries) > 1:
            for label, step, way in (
                ("previous file", -1, imgui.Dir.LEFT),
                ("next file", 1, imgui.Dir.RIGHT),
            ):
                if imgui.arrow_button(label, way):
                    document.step(step)
                self.form.explain(f"the {label} (Left and Right)")
                imgui.same_line()
            name = f"{document.index + 1} / {len(document.entries)}   {name}"
        imgui.align_text_to_frame_padding()
        imgui.text(name)
        if self._state.scene.controls:
            hint = "show the whole panel, and not just the lesson's controls"
            self._shows_all = self.form.check("all controls", self._shows_all, hint)

    def _footer(self) -> None:
        save_picture = partial(saving.save_picture, self._viewport, self._document)
        save_scene = partial(saving.save_scene, self._viewport, self._document)
        imgui.separator()
        self.form.buttons(
            (
                "Open",
                "open a file, a recent one or a lesson (Ctrl+O)",
                partial(actions.ask_to_open, self._state),
            ),
            ("Keys", "show every key (H)", lambda: actions.toggle(self._state, "help")),
            (
                "Save picture",
                "write a PNG (F12); Shift+F12 adds the arrows and the caption",
                save_picture,
            ),
            (
                "Save scene",
                "write a scene file for this picture (Ctrl+S)",
                save_scene,
            ),
        )
        paragraph(self.form.hint or self._figures(), FAINT)

    def _figures(self) -> str:
        painter = self._viewport.painter
        placed = painter.frames[0].draw_list.instances.values() if painter.frames else ()
        triangles = sum(len(each.mesh.mesh.triangles) for each in placed)
        line = f"{triangles:,} triangles, {1000 * painter.seconds:.1f} ms"
        if not painter.is_exact:
            line += f", {painter.progress or 'refining'}"
        return f"{line}\n{painter.gpu.name}"
