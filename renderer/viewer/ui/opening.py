"""The Open list: recent files, what is bundled, and a folder to browse."""

import os
from functools import partial
from pathlib import Path

from slimgui import imgui

from renderer.bundled import ASSETS, LESSONS
from renderer.formats.inputs import is_scene_file
from renderer.formats.load import MESH_SUFFIXES
from renderer.formats.shapes import shape_path
from renderer.geometry.shapes import SHAPES
from renderer.glsl.roles import holds_shaders
from renderer.viewer import actions, recent
from renderer.viewer.document import Document
from renderer.viewer.folders import models_in
from renderer.viewer.ui import theme
from renderer.viewer.ui.form import Form, rows_in_sight, selectable
from renderer.viewer.words import printable


class OpenList:
    def __init__(self, document: Document, form: Form) -> None:
        self._document = document
        self._form = form
        self._state = document.state
        self._remembered: list[Path] = []
        self._offered: dict[str, dict[Path, str]] = {}  # labels by path, under each heading
        self._typed = ""  # a folder, and perhaps a part of a name in it
        self._wants_focus = False
        self._listed: tuple[str, list[str]] = "", []  # a folder, and the names in it

    def build(self) -> None:
        paths = self._document.paths
        if paths != self._remembered:
            self._remembered = paths
            for path in paths[:1]:
                recent.remember(path)
        if self._state.wants_to_open:
            self._state.wants_to_open = False
            self._begin()
        width, height = imgui.get_io().display_size
        imgui.set_next_window_pos((width / 2, height / 2), pivot=(0.5, 0.5))
        size = min(theme.em(42), 0.95 * width), min(theme.em(31), 0.95 * height)
        imgui.set_next_window_size(size)
        if imgui.begin_popup("open", imgui.WindowFlags.NO_MOVE | imgui.WindowFlags.NO_NAV):
            chosen = self._path_box()
            if imgui.begin_child("offered", (0.36 * imgui.get_window_width(), 0)):
                chosen = self._offers() or chosen
            imgui.end_child()
            imgui.same_line()
            if imgui.begin_child("folder"):
                chosen = self._folder() or chosen
            imgui.end_child()
            if chosen and os.path.isdir(chosen):  # noqa: PTH112 (it never raises)
                self._go_to(chosen)
            elif chosen:
                open_it = partial(actions.drop, self._state, self._document, [chosen])
                self._form.asked.append(open_it)
                imgui.close_current_popup()
            imgui.end_popup()

    def _begin(self) -> None:
        self._offered = {
            "Recent": {path: path.name for path in recent.recent_files()},
            "Lessons": {path: path.stem.replace("_", " ") for path in models_in(LESSONS)},
            "Shapes": {shape_path(name): name for name in SHAPES},
        }
        own = [path for path in self._document.paths if not path.is_relative_to(ASSETS)]
        self._go_to(own[0].parent if own else Path())
        imgui.open_popup("open")

    def _go_to(self, folder: Path) -> None:
        self._typed = os.path.join(os.path.abspath(folder), "")  # noqa: PTH100, PTH118
        self._listed = "", []
        self._wants_focus = True
        self._state.redraw()

    def _path_box(self) -> Path | None:
        imgui.set_next_item_width(-1)
        if self._wants_focus:  # which selects the text, so that a typed path replaces it
            imgui.set_keyboard_focus_here()
            self._wants_focus = False
        shown = printable(self._typed)
        entered, text = imgui.input_text("##path", shown, imgui.InputTextFlags.ENTER_RETURNS_TRUE)
        self._typed = self._typed if text == shown else text
        return Path(os.path.expanduser(self._typed)) if entered else None  # noqa: PTH111

    def _offers(self) -> Path | None:
        chosen = None
        for heading, labels in self._offered.items():
            if labels:
                imgui.separator_text(heading)
            for path, label in labels.items():
                if selectable(label, printable(str(path))):
                    chosen = path
        return chosen

    def _folder(self) -> Path | None:
        folder, part = os.path.split(os.path.expanduser(self._typed))  # noqa: PTH111
        folder = folder or os.curdir
        if folder != self._listed[0]:
            self._listed = folder, _names_in(folder)
        names = [name for name in self._listed[1] if part.lower() in name.lower()]
        chosen = None
        for index in rows_in_sight(len(names), imgui.get_text_line_height_with_spacing()):
            if selectable(names[index], index):
                chosen = Path(folder, names[index])
        return chosen


def _names_in(folder: str) -> list[str]:
    """Return the folders in a folder, and then the files that the viewer can open."""
    # It gives nothing for one that cannot be read.
    _, folders, files = next(os.walk(folder), ("", [], []))
    known = [
        path.name
        for path in map(Path, files)
        if path.suffix.lower() in (*MESH_SUFFIXES, ".hdr", ".exr")
        or is_scene_file(path)
        or holds_shaders(path)
    ]
    names = [
        *(f"{name}/" for name in sorted(folders, key=str.lower)),
        *sorted(known, key=str.lower),
    ]
    return ["../", *(name for name in names if not name.startswith("."))]
