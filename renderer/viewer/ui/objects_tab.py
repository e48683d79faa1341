"""The Objects tab.

The object and material chosen here, or by the probe, are the falloff plot's too.
"""

from functools import partial

from slimgui import imgui

from renderer.scene.material import MAPS, Material
from renderer.scene.material_variants import variants_of
from renderer.scene.playback import clips_of
from renderer.scene.scene import Object
from renderer.viewer.material_use import ignored_settings, materials_in_use
from renderer.viewer.parts import show_everything
from renderer.viewer.ui import theme
from renderer.viewer.ui.form import Form, paragraph, rows_in_sight, selectable
from renderer.viewer.ui.parts_list import PartsList
from renderer.viewer.ui.shapes import build_shape
from renderer.viewer.viewport import Viewport
from renderer.viewer.words import object_name

_ROWS = 6  # of the list, before it scrolls
_USUAL = ["diffuse", "specular", "shininess", "emissive", "opacity", "roughness", "metallic"]
_USUAL += ["transmission", "ior", "cull", "filter"]
_LAYER_NAMES = "clearcoat", "sheen", "specular_", "anisotropy", "iridescence"
_OTHERS = [name for name in Material.declared if name not in (*_USUAL, *MAPS, "extras")]
_LAYERS = [name for name in _OTHERS if name.startswith(_LAYER_NAMES)]
_MORE = [name for name in _OTHERS if name not in _LAYERS]


class ObjectsTab:
    def __init__(self, viewport: Viewport, form: Form) -> None:
        self._viewport = viewport
        self._form = form
        self._state = viewport.state
        self.index = 0
        self.parts = PartsList(viewport, form)
        self.material_name: str | None = None

    @property
    def selected(self) -> Object | None:
        objects = self._state.scene.objects
        return objects[min(self.index, len(objects) - 1)] if objects else None

    @property
    def material(self) -> Material:
        return self.selected.material_named(self._name()) if self.selected else Material()

    @property
    def title(self) -> str:
        return self._name() or (object_name(self.selected) if self.selected else "")

    def build(self) -> None:
        form, objects = self._form, self._state.scene.objects
        if not (obj := self.selected):
            imgui.text_wrapped("Drop a mesh or a scene file on the window.")
            return
        self._list(objects)
        form.buttons(
            ("Isolate", "hide every other object", partial(self._show_only, [obj])),
            (
                "Show all",
                "show every object and part (Shift+K)",
                partial(show_everything, self._viewport),
            ),
        )
        self.parts.build(obj)
        self.shape()
        if form.one_of_model(obj, "animation", [clip.name for clip in clips_of(obj)]):
            self._state.scene.time, self._state.playing = 0, True
        imgui.separator_text("Material")
        self.choose_material()
        self.material_settings(*_USUAL)
        if any(getattr(self.material, name) != getattr(Material, name) for name in _LAYERS):
            imgui.set_next_item_open(True, imgui.Cond.ONCE)
        for heading, names in (("Layers", _LAYERS), ("More", _MORE)):
            is_open, _ = imgui.collapsing_header(heading)
            if is_open:
                self.material_settings(*names)
        if maps := self.material.maps():
            form.label("maps")
            imgui.text_wrapped(", ".join(name.removesuffix("_map") for name in maps))
        imgui.separator_text("Placement")
        hint = "drag its arrows in the picture to move it (J)"
        self._state.move_handles = form.check("handles", self._state.move_handles, hint)
        if form.settings(obj, "translate", "rotate", "scale"):
            self._viewport.hold_camera()
        form.settings(obj, "up", "crease")
        form.flags(obj, "recompute_normals")
        for problem in obj.mesh.problems[:_ROWS]:
            paragraph(problem, theme.WARM)

    def choose_material(self) -> str | None:
        """Offer the mesh's variants and materials, and return the name of the chosen material."""
        form, obj = self._form, self.selected
        if not obj:
            return None
        names = materials_in_use(obj)
        chosen = self._name()
        if form.one_of_model(obj, "material_variant", [each.name for each in variants_of(obj)]):
            # The choice stays with its parts, which may now have another material.
            before, names = names, materials_in_use(obj)
            self.material_name = dict(zip(before, names, strict=False)).get(chosen or "")
        if len(names) > 1:
            picked = form.choice(form.label("name"), self._name() or "", names)
            if picked is not None:
                self.material_name = names[picked]
        return self._name()

    def shape(self) -> None:
        if self.selected:
            build_shape(self._viewport, self._form, self.selected)

    def material_settings(self, *names: str) -> None:
        """Edits are laid over the mesh's material, where a scene file can hold them."""
        if not (obj := self.selected):
            return
        ignored = ignored_settings(self._state.scene, obj, self.material)
        names = tuple(name for name in names if name not in ignored)
        name = self._name()
        layer = (obj.material if name is None else obj.materials.get(name)) or Material()
        if self._form.settings(layer, *names, shown=self.material):
            if name is None:
                obj.material = layer
            else:
                obj.materials = obj.materials | {name: layer}

    def _name(self) -> str | None:
        names = materials_in_use(self.selected) if self.selected else []
        return self.material_name if self.material_name in names else next(iter(names), None)

    def _list(self, objects: list[Object]) -> None:
        row = imgui.get_frame_height_with_spacing()
        if imgui.begin_child("objects", (0, row * min(len(objects), _ROWS + 0.5))):
            for index in rows_in_sight(len(objects), row):
                obj = objects[index]
                imgui.push_id(index)
                if self._form.check("##visible", obj.visible, "show or hide it") != obj.visible:
                    self._viewport.hold_camera()
                    obj.visible = not obj.visible
                    self._state.changed()
                imgui.same_line()
                if selectable(object_name(obj), "name", obj is self.selected):
                    self.index = index
                self._form.explain(
                    f"{len(obj.mesh.triangles):,} triangles, {len(obj.mesh.positions):,} vertices"
                )
                imgui.pop_id()
        imgui.end_child()

    def _show_only(self, shown: list[Object]) -> None:
        self._viewport.hold_camera()
        for obj in self._state.scene.objects:
            if obj.visible != (obj in shown):
                obj.visible = not obj.visible
        self._state.changed()
