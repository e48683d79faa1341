"""Sending each of the window's events to the panel or to the picture, and never to both."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import glfw
import numpy as np

from renderer.viewer import actions, keys
from renderer.viewer.pointer import Pointer

if TYPE_CHECKING:
    from renderer.viewer.app import Viewer


class Events:
    def __init__(self, viewer: "Viewer") -> None:
        self._viewer, self.pointer = viewer, Pointer(viewer)
        self._panel_buttons: set[int] = set()  # pressed over the panel, and still held
        self._was_over_ui = False
        handlers: dict[str, Callable[..., None]] = {
            "key": self.key,
            "char": self.char,
            "cursor_pos": self.move,
            "mouse_button": self.button,
            "cursor_enter": self.enter,
            "scroll": self.scroll,
            "drop": self.drop,
            "window_refresh": viewer.redraw,
            "window_iconify": lambda _: viewer.redraw(),
            "window_content_scale": lambda *_: viewer.redraw(),
        }
        for name, handler in handlers.items():
            getattr(glfw, f"set_{name}_callback")(viewer.window.handle, partial(self._handle, handler))

    @property
    def is_dragging(self) -> bool:
        return self.pointer.button is not None or bool(self._panel_buttons)

    def key(self, key: int, scancode: int, action: int, mods: int) -> None:
        viewer, ui = self._viewer, self._viewer.ui
        typing = bool(ui and ui.is_typing)
        if typing or action == glfw.RELEASE or key >= glfw.KEY_LEFT_SHIFT:
            self._to_ui("keyboard", key, scancode, action, mods)
        if typing or action != glfw.PRESS:
            return
        viewer.redraw()
        if ui:
            ui.settle()
        if key == glfw.KEY_ESCAPE and ui and (viewer.state.help or ui.has_popup):
            viewer.state.help = False
            ui.close_popups()
        elif binding := keys.binding_for(key, scancode, mods):
            binding.act(viewer, -1 if mods & glfw.MOD_SHIFT else 1)

    def char(self, code: int) -> None:
        if self._viewer.ui and self._viewer.ui.is_typing:
            self._to_ui("char", code)

    def move(self, x: float, y: float) -> None:
        self.pointer.move(np.array([x, y]) * self._viewer.window.pixel_ratio)
        if self.pointer.button is not None:
            self._viewer.redraw()
            return
        over_ui = self._over_ui() or (self._viewer.ui is not None and self.pointer.grip() is not None)
        if over_ui or self._was_over_ui:
            self._to_ui("mouse_pos", x, y)
        self._was_over_ui = over_ui

    def enter(self, entered: bool) -> None:
        if not self.is_dragging:
            self.move(*(glfw.get_cursor_pos(self._viewer.window.handle) if entered else (-1e6, -1e6)))

    def button(self, button: int, action: int, mods: int) -> None:
        if button > glfw.MOUSE_BUTTON_MIDDLE:
            return
        viewer, ui = self._viewer, self._viewer.ui
        viewer.redraw()
        if action == glfw.RELEASE:
            self._panel_buttons.discard(button)
            self._to_ui("mouse_button", button, action, mods)
            self.pointer.release(button)
        elif self.pointer.button is None and (self._over_ui() or (ui and ui.is_typing)):
            self._panel_buttons.add(button)
            self._to_ui("mouse_pos", *self.pointer.position / viewer.window.pixel_ratio)
            self._to_ui("mouse_button", button, action, mods)
        elif viewer.state.help:
            viewer.state.help = False
        else:
            self.pointer.press(button, pans=button != glfw.MOUSE_BUTTON_LEFT or bool(mods & glfw.MOD_SHIFT))

    def scroll(self, across: float, notches: float) -> None:
        if self._over_ui():
            self._to_ui("scroll", across, notches)
        elif notches:
            self.pointer.scroll(float(np.clip(notches, -20, 20)))

    def drop(self, names: list[str]) -> None:
        self._viewer.redraw()
        actions.drop(self._viewer, [Path(name) for name in names])

    def _handle(self, handler: Callable[..., None], _: Any, *details: Any) -> None:
        with self._viewer.complaining():
            handler(*details)

    def _over_ui(self) -> bool:
        viewer, layout = self._viewer, self._viewer.layout()
        over_panel = layout.panel_width and self.pointer.position[0] >= layout.area[0]
        return bool(over_panel or self._panel_buttons or (viewer.ui and viewer.ui.has_popup))

    def _to_ui(self, kind: str, *details: Any) -> None:
        if self._viewer.ui:
            self._viewer.ui.receive(kind, *details)
