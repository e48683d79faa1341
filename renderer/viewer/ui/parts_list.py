"""The Objects tab's list of one model's parts."""

from functools import partial

from slimgui import imgui

from renderer.scene.mesh import Mesh
from renderer.scene.parts import hidden_parts
from renderer.scene.scene import Object
from renderer.viewer import parts
from renderer.viewer.ui.form import Form, rows_in_sight, selectable
from renderer.viewer.viewport import Viewport

_ROWS = 7.5  # before it scrolls


class PartsList:
    def __init__(self, viewport: Viewport, form: Form) -> None:
        self._viewport, self._form = viewport, form
        self.is_open = False  # then a click in the picture chooses a part
        self._chosen: str | None = None
        self._is_new = False  # until the list has scrolled to it
        self._search = ""
        self._names: tuple[Mesh | None, list[str]] = None, []
        self._box = parts.PartsBox()

    def choose(self, name: str | None) -> None:
        self._chosen, self._is_new, self._search = name, True, ""

    def build(self, obj: Object) -> None:
        if self._names[0] is not obj.mesh:
            self._names = obj.mesh, parts.names_in(obj)
        form = self._form
        viewport = self._viewport
        names = self._names[1]
        self.is_open = len(names) > 1 and imgui.collapsing_header("Parts")[0]
        if not self.is_open:
            return
        imgui.set_next_item_width(-1)
        prompt = f"search {len(names):,} parts"
        _, self._search = imgui.input_text_with_hint("##search", prompt, self._search)
        found = [name for name in names if self._search.lower() in name.lower()]
        self._list(obj, found, min(len(names), _ROWS))

        # The buttons act on the chosen part, or else on all that the search has found.
        chosen = self._chosen if self._chosen in found else None
        taken = set(found) if self._search else set()
        if chosen:
            taken = {chosen}
        hide = partial(parts.set_hidden, viewport, obj)
        imgui.begin_disabled(not taken)
        form.buttons(
            (
                "Hide",
                "hide it, or all that were found (K over it)",
                partial(hide, sorted({*hidden_parts(obj), *taken})),
            ),
            (
                "Alone",
                "hide every other part",
                partial(hide, [name for name in names if name not in taken]),
            ),
            (
                "Frame##part",
                "fill the picture with it",
                partial(parts.frame_parts, viewport, obj, taken),
            ),
        )
        imgui.end_disabled()
        if chosen:
            viewport.state.outlined = self._box.corners(obj, {chosen}, viewport.state.scene.time)

    def _list(self, obj: Object, names: list[str], rows: float) -> None:
        height = imgui.get_frame_height_with_spacing()
        hidden = hidden_parts(obj)
        if imgui.begin_child("parts", (0, height * rows)):
            for index in rows_in_sight(len(names), height):
                imgui.push_id(index)
                name = names[index]
                is_shown = name not in hidden
                if self._form.check("##shown", is_shown, "show or hide it") != is_shown:
                    parts.set_hidden(self._viewport, obj, sorted(hidden ^ {name}))
                imgui.same_line()
                if selectable(name, "name", name == self._chosen):
                    self._chosen = None if name == self._chosen else name
                self._form.explain("choose it here, or click it in the picture")
                imgui.pop_id()
            if self._is_new and self._chosen in names:
                imgui.set_scroll_y(height * (names.index(self._chosen) - rows // 2))
            self._is_new = False
        imgui.end_child()
