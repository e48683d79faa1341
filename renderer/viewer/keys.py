"""The keys. One table binds them, and is the help that H shows."""

from collections.abc import Callable
from typing import NamedTuple

import glfw

from renderer.scene.placement import Array
from renderer.viewer import actions, parts, saving, section
from renderer.viewer.document import Document
from renderer.viewer.state import State
from renderer.viewer.viewport import Viewport


class Press(NamedTuple):
    """What a key can act on, and which way."""

    state: State
    viewport: Viewport
    document: Document
    step: int  # 1, or -1 with Shift
    cursor: Array


class Binding(NamedTuple):
    keys: tuple[str, ...]
    purpose: str
    act: Callable[[Press], None]


def _key(keys: str, purpose: str, act: Callable[[Press], None]) -> Binding:
    return Binding(tuple(keys.split(", ")), purpose, act)


def _setting(keys: str, purpose: str, name: str) -> Binding:
    return _key(keys, purpose, lambda press: actions.step_setting(press.state, press.step, name))


def _hide(press: Press) -> None:
    if press.step > 0:
        parts.hide_at(press.viewport, press.cursor)
    else:
        parts.show_everything(press.viewport)


def _save_picture(press: Press) -> None:
    save = saving.save_picture if press.step > 0 else saving.ask_for_slide
    save(press.viewport, press.document)


BINDINGS: dict[str, list[Binding]] = {
    "Shading": [
        _key("1", "flat shading", lambda press: actions.choose_shading(press.state, "flat")),
        _key("2", "Gouraud shading", lambda press: actions.choose_shading(press.state, "gouraud")),
        _key("3", "Phong shading", lambda press: actions.choose_shading(press.state, "phong")),
        _key(
            "L", "next lighting model", lambda press: actions.step_lighting(press.state, press.step)
        ),
        _setting("I", "ambient, radiosity or path tracing", "indirect"),
        _key(
            "N",
            "next shader in the folder",
            lambda press: actions.step_shader(press.state, press.step),
        ),
        _key(
            "Backspace",
            "back to the stock shaders",
            lambda press: actions.use_shader(press.state, None),
        ),
        _key("Space", "play or pause", lambda press: actions.play(press.state)),
        _key("Period", "go on by one frame", lambda press: actions.step_clock(press.state)),
        _key("Home", "back to frame 0", lambda press: actions.reset_clock(press.state)),
        _key(
            "E", "each line's values at a pixel", lambda press: actions.toggle_source(press.state)
        ),
        _key(
            "C",
            "compare",
            lambda press: actions.compare(press.state, not press.state.comparison.on),
        ),
        _key(
            "D",
            "side by side, wipe or difference",
            lambda press: actions.step_arrangement(press.state, press.step),
        ),
    ],
    "Camera": [
        _key(
            "F",
            "frame the model",
            lambda press: actions.frame(press.state, press.viewport.layout()),
        ),
        _key("Z", "front view", lambda press: actions.look_from(press.state, press.step, 0, 0)),
        _key("X", "side view", lambda press: actions.look_from(press.state, press.step, 90, 0)),
        _key("Y", "top view", lambda press: actions.look_from(press.state, press.step, 0, 90)),
        _setting("O", "orthographic or perspective", "projection"),
        _key(
            "T", "fly, with W, A, S, D, Q and E", lambda press: actions.toggle_flight(press.state)
        ),
        _key("R", "auto-rotate", lambda press: actions.toggle(press.state, "spinning")),
    ],
    "Show": [
        _setting("V", "next term view", "view"),
        _setting("W", "wireframe", "wireframe"),
        _setting("U", "normal vectors", "normals"),
        _setting("G", "grid", "grid"),
        _setting("A", "axes", "axes"),
        _setting("M", "light markers", "markers"),
        _key("S", "shadows", lambda press: actions.toggle_shadows(press.state)),
        _key("P", "section plane", lambda press: section.step(press.viewport.layout(), press.step)),
        _key(
            "J",
            "arrows to move the object",
            lambda press: actions.toggle(press.state, "move_handles"),
        ),
        _key("K", "hide the part under the cursor", _hide),
    ],
    "Window": [
        _key("Right, Page Down", "next file", lambda press: press.document.step(1)),
        _key("Left, Page Up", "previous file", lambda press: press.document.step(-1)),
        _key("F12", "save a picture; with Shift, a slide", _save_picture),
        _key(
            "Ctrl+S",
            "save the scene",
            lambda press: saving.save_scene(press.viewport, press.document),
        ),
        _key("Ctrl+O", "open a file or a lesson", lambda press: actions.ask_to_open(press.state)),
        _key(
            "Ctrl+Z",
            "undo",
            lambda press: actions.step_history(press.state, press.document, -press.step),
        ),
        _key("Ctrl+Y", "redo", lambda press: actions.step_history(press.state, press.document, 1)),
        _key("F11", "fill the screen", lambda press: press.viewport.window.toggle_full_screen()),
        _key("Ctrl+Plus", "larger text and lines", lambda press: press.viewport.zoom_text(1)),
        _key("Ctrl+Minus", "smaller text and lines", lambda press: press.viewport.zoom_text(-1)),
        _key("Tab", "hide the panel", lambda press: actions.toggle_panel(press.state)),
        _key("H", "these keys", lambda press: actions.toggle(press.state, "help")),
        _key("Q, Escape", "quit", lambda press: setattr(press.state, "closing", True)),
    ],
}
BY_KEY = {
    key.upper(): binding for group in BINDINGS.values() for binding in group for key in binding.keys
}
_NAMES = {
    code: name.removeprefix("KEY_").removeprefix("KP_").replace("_", " ")
    for name, code in vars(glfw).items()
    if name.startswith("KEY_")
}
_SIGNS = {"+": "PLUS", "=": "PLUS", "-": "MINUS"}  # on many layouts + is Shift and =


def binding_for(key: int, scancode: int, mods: int) -> Binding | None:
    """Letters and signs go by what the user's layout prints, if that is Latin.

    Other keys go by their place.
    """
    printed = glfw.get_key_name(key, scancode) or ""
    name = printed.upper() if printed.isascii() and printed.isalpha() else _NAMES.get(key, "")
    if mods & glfw.MOD_ALT:  # Alt+Tab and its kin are the desktop's
        return None
    if mods & (glfw.MOD_CONTROL | glfw.MOD_SUPER):
        name = f"CTRL+{_SIGNS.get(printed, name)}"
    return BY_KEY.get(name)
