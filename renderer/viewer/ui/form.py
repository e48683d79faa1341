"""Rows of controls.

The control for a setting is made from its declaration: its kind, help and default.
"""

import contextlib
import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from slimgui import imgui

from renderer.errors import SettingError
from renderer.scene import kinds
from renderer.scene.color import linear_from_srgb, srgb_from_linear
from renderer.scene.rig import ALL_CLIPS
from renderer.scene.settings import Settings
from renderer.viewer.figure import TEXT, Figure, Rgba
from renderer.viewer.state import State
from renderer.viewer.ui.sliders import slider
from renderer.viewer.ui.theme import em
from renderer.viewer.words import printable

_LABEL_WIDTH = 5.9  # ems
# The useful part of a wide range. Ctrl+click types any value.
_SLIDERS = {
    "environment_intensity": (0, 4),
    "environment_rotate": (-180, 180),
    "shininess": (1, 1000),
    "intensity": (0, 4),
    "ior": (1, 3),
    "fov": (5, 120),
    "exposure": (-4, 4),
    "bounces": (0, 16),
    "iridescence_ior": (1, 3),
    "anisotropy_rotate": (-180, 180),
}
_IN_WORLD_UNITS = ("eye", "target", "position", "translate", "aperture", "focus")
_COLOR_FLAGS = (
    imgui.ColorEditFlags.NO_OPTIONS
    | imgui.ColorEditFlags.DISPLAY_HEX
    | imgui.ColorEditFlags.NO_TOOLTIP
)


Button = tuple[str, str, Callable[[], object]]  # its label, its hint and its action


class Form:
    def __init__(self, state: State, save_figure: Callable[[str, Figure], None]) -> None:
        self.state, self.save_figure = state, save_figure
        self.hint = ""  # about the control under the cursor
        self.radius = 1.0  # of the scene, which sets how fast a length is dragged
        self.scrubbed_seconds = 0  # the length of the time's slider
        self.pictures: list[Path] = []  # that the open list offers
        # Done after the frame, where a failure cannot unbalance ImGui.
        self.asked: list[Callable[[], object]] = []

    def label(self, text: str) -> str:
        """Start a row, and return the id for its control."""
        imgui.align_text_to_frame_padding()
        imgui.text_disabled(text)
        if imgui.calc_text_size(text)[0] < em(_LABEL_WIDTH - 0.2):
            imgui.same_line(em(_LABEL_WIDTH))
        else:
            imgui.set_cursor_pos_x(em(_LABEL_WIDTH))
        imgui.set_next_item_width(-1)
        return f"##{text}"

    def explain(self, hint: str) -> None:
        if imgui.is_item_hovered(imgui.HoveredFlags.ALLOW_WHEN_DISABLED):
            self.hint = hint

    def changed(self) -> None:
        is_dragged = imgui.is_any_item_active() and imgui.is_mouse_down(imgui.MouseButton.LEFT)
        self.state.changed(moving=is_dragged)

    def buttons(self, *choices: Button, lit: int | None = None) -> None:
        """Fill the rest of a row with buttons. `lit` is the index of one to highlight."""
        gap = imgui.get_style().item_inner_spacing[0]
        needed = [imgui.calc_text_size(label, True)[0] for label, _, _ in choices]
        room = imgui.get_content_region_avail()[0] - gap * (len(choices) - 1)
        spare = (room - sum(needed)) / len(choices)
        for index, (label, hint, action) in enumerate(choices):
            if index:
                imgui.same_line(0, gap)
            color = imgui.get_style().colors[imgui.Col.BUTTON_ACTIVE]
            tinted = (imgui.Col.BUTTON, imgui.Col.BUTTON_HOVERED) if index == lit else ()
            for part in tinted:
                imgui.push_style_color(part, color)
            if imgui.button(label, (max(needed[index] + spare, 1), 0)):
                self.asked.append(action)
            imgui.pop_style_color(len(tinted))
            self.explain(hint)

    def check(self, label: str, value: bool, hint: str) -> bool:
        value = imgui.checkbox(label, value)[1]
        self.explain(hint)
        return value

    def flags(self, owner: Settings, *names: str, after: int = 0) -> None:
        """Add a row of check boxes, or fill one that has some already."""
        for index, name in enumerate(names, after):
            if index:
                imgui.same_line(index * imgui.get_window_width() / (after + len(names)))
            old = getattr(owner, name)
            if self.check(name.replace("_", " "), old, owner.declared[name].help) != old:
                setattr(owner, name, not old)
                self.state.changed()

    def settings(self, owner: Settings, *names: str, shown: Settings | None = None) -> bool:
        """Add a row for each setting, and return whether any changed.

        `shown` gives the values, if `owner` does not.
        """
        changes = [self._setting(owner, name, getattr(shown or owner, name)) for name in names]
        return any(changes)

    def choice(self, id_: str, current: str, options: Sequence[str]) -> int | None:
        """Add a drop-down list, and return the index of the option that was picked, if one was."""
        picked = None
        if imgui.begin_combo(id_, printable(current), imgui.ComboFlags.HEIGHT_LARGE):
            for index, option in enumerate(options):
                if selectable(option, index, option == current):
                    picked = index
            imgui.end_combo()
        return picked

    def one_of_model(self, owner: Settings, name: str, names: Sequence[str]) -> bool:
        """Add a list of a model's clips, cameras or variants. Return whether one was picked."""
        if not names:
            return False
        labels: dict[int | str | None, str] = {None: "none"}
        labels |= {number: f"{number} {own}" for number, own in enumerate(names)}
        if name == "animation" and len(names) > 1:
            labels[ALL_CLIPS] = ALL_CLIPS
        value = getattr(owner, name)
        shown = labels.get(value, str(value))
        options = list(labels.values())
        picked = self.choice(self.label(name.rpartition("_")[2]), shown, options)
        self.explain(owner.declared[name].help)
        if picked is not None:
            setattr(owner, name, list(labels)[picked])
            self.state.changed()
        return picked is not None

    def _setting(self, owner: Settings, name: str, value: Any) -> bool:
        kind, purpose, *_ = owner.declared[name]
        id_ = self.label(name.removeprefix("environment_").replace("_", " "))
        new = self._control(id_, name, kind, value)
        self.explain(f"{purpose}. Right click resets it.")
        if imgui.is_item_clicked(imgui.MouseButton.RIGHT):
            vars(owner).pop(name, None)
        elif new is None:
            return False
        else:
            with contextlib.suppress(SettingError):  # such as a direction dragged through zero
                setattr(owner, name, new)
        self.changed()
        return True

    def _control(self, id_: str, name: str, kind: object, value: Any) -> object:
        """Add the control for a kind of setting, and return its value if that was edited."""
        if isinstance(kind, kinds.Choice):
            index = self.choice(id_, value, kind.options)
            return None if index is None else kind.options[index]
        if isinstance(kind, kinds.Flag):
            is_edited, ticked = imgui.checkbox(id_, value)
            return ticked if is_edited else None
        if isinstance(kind, kinds.Color):
            return edit_color(id_, value or (0, 0, 0), linear=True)

        speed = 0.5 if name == "rotate" else 0.005  # for each pixel of a drag
        if name in _IN_WORLD_UNITS:
            speed *= self.radius
        if not isinstance(kind, kinds.Number):
            return edit_numbers(id_, value, None, speed)
        limits = _SLIDERS.get(name, (kind.low, kind.high) if kind.high < math.inf else None)
        text = "auto" if value is None else "%.4g"
        new = edit_numbers(id_, [value or 0], limits, speed, text, logarithmic=name == "shininess")
        if not new:
            return None
        number = min(max(new[0], kind.low), kind.high)
        return round(number) if kind.whole else number


def paragraph(text: str, ink: Rgba = TEXT) -> None:
    imgui.push_style_color(imgui.Col.TEXT, ink)
    imgui.text_wrapped(printable(text))
    imgui.pop_style_color()


def selectable(text: str, id_: object, is_chosen: bool = False) -> bool:
    """Add a row of a list, and return whether it was clicked."""
    return imgui.selectable(f"{printable(text)}##{id_}", is_chosen)[0]


def rows_in_sight(count: int, height: float) -> Iterator[int]:
    """Yield the rows of a scrolling window that need building, since a list may have thousands."""
    first = min(int(imgui.get_scroll_y() / height), max(count - 1, 0))
    imgui.set_cursor_pos_y(first * height)
    yield from range(first, min(first + int(imgui.get_window_height() / height) + 2, count))
    imgui.set_cursor_pos_y(max(count * height - imgui.get_style().item_spacing[1], 0))
    imgui.dummy((0, 0))


def edit_color(id_: str, color: Sequence[float], linear: bool) -> list[float] | None:
    """Show a colour as sRGB, and return it if it was edited."""
    shown = [*(srgb_from_linear(color[:3]).tolist() if linear else color[:3]), *color[3:]]
    edit: Any = imgui.color_edit4 if len(color) == 4 else imgui.color_edit3
    edited, new = edit(id_, tuple(shown), _COLOR_FLAGS | imgui.ColorEditFlags.ALPHA_BAR)
    rgb = linear_from_srgb(new[:3]).tolist() if linear else new[:3]
    rounded = [round(value, 5) for value in (*rgb, *new[3:])]
    # Half-typed text counts as an edit on every frame.
    return rounded if edited and rounded != list(color) else None


def edit_numbers(
    id_: str,
    values: Sequence[float],
    limits: tuple[float, float] | None,
    speed: float,
    text: str = "%.4g",
    logarithmic: bool = False,
) -> list[float] | None:
    """Show one to four numbers, as sliders if they have limits, and return them if they were
    edited.
    """
    shown = [_within_float32(value) for value in values]
    kind = f"float{len(values)}" if len(values) > 1 else "float"
    edit: Any = partial(slider, kind) if limits else getattr(imgui, f"drag_{kind}")
    flags = imgui.SliderFlags.NO_ROUND_TO_FORMAT
    if logarithmic:
        flags |= imgui.SliderFlags.LOGARITHMIC
    reach = map(_within_float32, limits or (speed, 0, 0))
    edited, new = edit(id_, tuple(shown) if len(values) > 1 else shown[0], *reach, text, flags)
    new = new if len(values) > 1 else [new]
    if not (edited and all(map(math.isfinite, new))):
        return None
    # ImGui works in float32, so a number that was not touched keeps its own digits.
    pairs = zip(values, new, strict=True)
    rounded = [
        old if math.isclose(old, value, rel_tol=1e-7) else float(f"{value:.6g}")
        for old, value in pairs
    ]
    return rounded if rounded != list(values) else None


def _within_float32(value: float) -> float:
    return min(max(value, -1e37), 1e37)
