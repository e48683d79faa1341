"""The Model tab: what the chosen object's file holds, and what is wrong with it."""

from functools import partial
from typing import Any

import numpy as np
from slimgui import imgui

from renderer.scene.mesh import Mesh
from renderer.scene.parts import hidden_parts
from renderer.scene.scene import Object
from renderer.viewer import actions, parts
from renderer.viewer.background import Background
from renderer.viewer.node_tree import Outline
from renderer.viewer.ui import theme
from renderer.viewer.ui.form import Form, paragraph, rows_in_sight, selectable
from renderer.viewer.ui.objects_tab import ObjectsTab
from renderer.viewer.ui.textures import TexturePanel
from renderer.viewer.viewport import Viewport
from renderer.viewer.words import object_name, printable

_ROWS = 7.5  # of the tree, before it scrolls
_DEEPEST = 12  # levels that are indented
_MOST_PROBLEMS = 8
_VIEWS = {
    "shaded": "Lit",
    "base_color": "Colour",
    "roughness": "Rough",
    "metallic": "Metal",
    "occlusion": "AO",
    "emissive": "Glow",
}


class ModelTab:
    def __init__(self, viewport: Viewport, form: Form, objects: ObjectsTab) -> None:
        self._viewport = viewport
        self._form = form
        self._objects = objects
        self._facts = Background[dict[str, Any]](self._wake)
        self._textures = TexturePanel(viewport.painter.gpu, form, self._wake)
        self._outline: tuple[Mesh, Outline] | None = None
        self._chosen: int | None = None  # a node
        self._chosen_parts: set[str] = set()
        self._box = parts.PartsBox()
        self.facts: dict[str, Any] | None = None

    def build(self) -> None:
        form, scene = self._form, self._viewport.state.scene
        if not (obj := self._objects.selected):
            imgui.text_wrapped("Drop a mesh or a scene file on the window.")
            return
        if len(scene.objects) > 1:
            names = list(map(object_name, scene.objects))
            if (picked := form.choice(form.label("object"), object_name(obj), names)) is not None:
                self._objects.index = picked
        self._summary(obj.mesh)
        self._tree(obj)

        imgui.separator_text("Material")
        material = self._objects.choose_material()
        buttons = []
        for view, label in _VIEWS.items():
            hint = f"show the {view.replace('_', ' ')} view (V)"
            buttons.append((label, hint, partial(actions.set_view, form.state, view)))
        form.buttons(*buttons, lit=list(_VIEWS).index(scene.view) if scene.view in _VIEWS else None)
        self._textures.build(obj.mesh, material, self._objects.material.maps())

    def _wake(self) -> None:
        self._viewport.state.redraw()
        self._viewport.window.wake()

    def _summary(self, mesh: Mesh) -> None:
        self.facts = facts = self._facts.result(mesh, partial(_describe, mesh))
        counts = {
            "vertices": len(mesh.positions),
            "triangles": len(mesh.triangles),
            "lines": len(mesh.lines),
            "points": len(mesh.points),
            "materials": len(mesh.materials),
            "clips": len(mesh.rig.clips) if mesh.rig else 0,
        }
        rows = {"size": ""} | {name: f"{count:,}" for name, count in counts.items() if count}
        if facts:
            low, high = facts["bounds"]
            rows["size"] = " x ".join(f"{side:.4g}" for side in np.subtract(high, low))
        waiting = self._facts.failure or "looking"
        rows["problems"] = str(len(facts["problems"]) or "none") if facts else waiting
        for name, text in rows.items():
            imgui.text_disabled(name)
            imgui.same_line(theme.em(5.9))
            imgui.text(printable(text))
        for problem in facts["problems"][:_MOST_PROBLEMS] if facts else ():
            paragraph(problem, theme.WARM)

    def _tree(self, obj: Object) -> None:
        if not self._outline or self._outline[0] is not obj.mesh:
            self._outline = obj.mesh, Outline(obj.mesh)
            self._chosen = None
        outline = self._outline[1]
        if len(outline) < 2:
            return
        imgui.separator_text(f"{len(outline):,} nodes")
        rows = outline.rows
        height = imgui.get_frame_height_with_spacing()
        if imgui.begin_child("nodes", (0, height * min(len(rows), _ROWS))):
            for index in rows_in_sight(len(rows), height):
                self._node(outline, *rows[index])
        imgui.end_child()
        if self._chosen is not None and self._chosen_parts:
            self._chosen_node(obj, self._chosen_parts)

    def _node(self, outline: Outline, node: int, depth: int) -> None:
        imgui.push_id(node)
        imgui.set_cursor_pos_x(theme.em(0.7 * min(depth, _DEEPEST)))
        if outline.children[node]:
            way = imgui.Dir.DOWN if node in outline.opened else imgui.Dir.RIGHT
            if imgui.arrow_button("branch", way):
                self._form.asked.append(partial(outline.toggle, node))
        else:
            imgui.dummy((imgui.get_frame_height(),) * 2)
        imgui.same_line()
        imgui.align_text_to_frame_padding()
        if selectable(outline.label(node), "name", node == self._chosen):
            self._chosen = None if node == self._chosen else node
            self._chosen_parts = outline.parts_under(node)
        imgui.pop_id()

    def _chosen_node(self, obj: Object, names: set[str]) -> None:
        viewport = self._viewport
        hidden = hidden_parts(obj)
        hide = partial(parts.set_hidden, viewport, obj)
        if names <= hidden:
            toggle = "Show", "show it again", partial(hide, sorted(hidden - names))
        else:
            toggle = "Hide", "hide it, with all below it", partial(hide, sorted(hidden | names))
        frame = partial(parts.frame_parts, viewport, obj, names)
        self._form.buttons(toggle, ("Frame", "fill the picture with it", frame))
        viewport.state.outlined = self._box.corners(obj, names, viewport.state.scene.time)


def _describe(mesh: Mesh) -> dict[str, Any]:
    from renderer.headless.mesh_facts import describe

    return describe(mesh)
