"""The keys. One table binds them, and is the help that H shows."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import glfw

from renderer.viewer import actions

if TYPE_CHECKING:
    from renderer.viewer.app import Viewer


class Binding(NamedTuple):
    keys: tuple[str, ...]
    purpose: str
    act: Callable[["Viewer", int], None]  # takes 1, or -1 with Shift


def _key(keys: str, purpose: str, act: Callable[["Viewer", int], None]) -> Binding:
    return Binding(tuple(keys.split(", ")), purpose, act)


def _setting(keys: str, purpose: str, name: str) -> Binding:
    return _key(keys, purpose, lambda viewer, step: actions.step_setting(viewer, step, name))


BINDINGS: dict[str, list[Binding]] = {
    "Shading": [
        _key("1", "flat shading", lambda viewer, _: actions.choose_shading(viewer, "flat")),
        _key("2", "Gouraud shading", lambda viewer, _: actions.choose_shading(viewer, "gouraud")),
        _key("3", "Phong shading", lambda viewer, _: actions.choose_shading(viewer, "phong")),
        _key("L", "next lighting model", actions.step_lighting),
        _key("N", "next shader in the folder", actions.step_shader),
        _key("Backspace", "back to the stock shaders", lambda viewer, _: actions.use_shader(viewer, None)),
        _key("Space", "pause or run u_Time", lambda viewer, _: actions.toggle(viewer, "playing")),
        _key("C", "compare", lambda viewer, _: actions.toggle_comparison(viewer)),
        _key("D", "side by side, wipe or difference", actions.step_arrangement),
    ],
    "Camera": [
        _key("F", "frame the model", lambda viewer, _: actions.frame(viewer)),
        _key("Z", "front view", lambda viewer, step: actions.look_from(viewer, step, 0, 0)),
        _key("X", "side view", lambda viewer, step: actions.look_from(viewer, step, 90, 0)),
        _key("Y", "top view", lambda viewer, step: actions.look_from(viewer, step, 0, 90)),
        _setting("O", "orthographic or perspective", "projection"),
        _key("R", "auto-rotate", lambda viewer, _: actions.toggle(viewer, "spinning")),
    ],
    "Show": [
        _setting("V", "next term view", "view"),
        _setting("W", "wireframe", "wireframe"),
        _setting("U", "normal vectors", "normals"),
        _setting("G", "grid", "grid"),
        _setting("A", "axes", "axes"),
        _setting("M", "light markers", "markers"),
        _setting("S", "shadows", "shadows"),
    ],
    "Window": [
        _key("Right, Page Down", "next file", lambda viewer, _: viewer.document.step(1)),
        _key("Left, Page Up", "previous file", lambda viewer, _: viewer.document.step(-1)),
        _key("F12", "save a picture", lambda viewer, _: actions.save_picture(viewer)),
        _key("Ctrl+S", "save the scene", lambda viewer, _: actions.save_scene(viewer)),
        _key("Tab", "hide the panel", lambda viewer, _: actions.toggle_panel(viewer)),
        _key("H", "these keys", lambda viewer, _: actions.toggle(viewer, "help")),
        _key("Q, Escape", "quit", lambda viewer, _: setattr(viewer.state, "closing", True)),
    ],
}
BY_KEY = {key.upper(): binding for group in BINDINGS.values() for binding in group for key in binding.keys}
_NAMES = {
    code: name[4:].removeprefix("KP_").replace("_", " ") for name, code in vars(glfw).items() if name[:4] == "KEY_"
}


def binding_for(key: int, scancode: int, mods: int) -> Binding | None:
    """Letters go by what the user's layout prints, if that is Latin. Other keys go by their place."""
    printed = glfw.get_key_name(key, scancode) or ""
    name = printed.upper() if printed.isascii() and printed.isalpha() else _NAMES.get(key, "")
    if mods & glfw.MOD_ALT:  # Alt+Tab and its kin are the desktop's
        return None
    return BY_KEY.get(f"CTRL+{name}" if mods & (glfw.MOD_CONTROL | glfw.MOD_SUPER) else name)
