"""Sending each of the window's events to the panel or to the picture, and never to both."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import glfw
import numpy as np

from renderer.render.feeds.channels import KEYBOARDS
from renderer.viewer import actions, flying, keys, shader_keys
from renderer.viewer.document import Document
from renderer.viewer.pointer import Pointer
from renderer.viewer.viewport import Viewport

if TYPE_CHECKING:  # importing ImGui would hold up the first picture
    from renderer.viewer.ui.interface import Interface


class Events:
    def __init__(self, viewport: Viewport, document: Document) -> None:
        self._viewport, self._document = viewport, document
        self._state, self._window = viewport.state, viewport.window
        self.pointer = Pointer(viewport)
        self.ui: Interface | None = None  # once there is one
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
            # Their release will go elsewhere.
            "window_focus": lambda _: self._let_go(),
            "window_refresh": self._state.redraw,
            "window_iconify": lambda _: self._state.redraw(),
            "window_content_scale": lambda *_: self._state.redraw(),
        }
        for name, handler in handlers.items():
            set_callback = getattr(glfw, f"set_{name}_callback")
            set_callback(self._window.handle, partial(self._handle, handler))

    @property
    def is_dragging(self) -> bool:
        return self.pointer.button is not None or bool(self._panel_buttons)

    def key(self, key: int, scancode: int, action: int, mods: int) -> None:
        ui = self.ui
        typing = self._is_typing()
        if typing or action == glfw.RELEASE or key >= glfw.KEY_LEFT_SHIFT:
            self._to_ui("keyboard", key, scancode, action, mods)
        escapes = key == glfw.KEY_ESCAPE and action == glfw.PRESS
        if typing and escapes and ui and ui.has_popup:
            ui.close_popups()
        if not typing and self._goes_to_shader(key, action, mods):
            return
        if self._flies(key, action, mods, typing) or typing or action != glfw.PRESS:
            return
        self._state.redraw()
        if ui:
            ui.settle()
        if (escapes and self._step_back()) or (ui and ui.has_popup):
            return
        if binding := keys.binding_for(key, scancode, mods):
            step = -1 if mods & glfw.MOD_SHIFT else 1
            cursor = self.pointer.position
            binding.act(keys.Press(self._state, self._viewport, self._document, step, cursor))
            self._document.history.record()
            if ui and self._state.wants_to_open:
                ui.catch_up()  # the keys that follow are a path, however soon they come

    def char(self, code: int) -> None:
        if self._is_typing():
            self._to_ui("char", code)

    def move(self, x: float, y: float) -> None:
        self.pointer.move(np.array([x, y]) * self._window.pixel_ratio)
        if self.pointer.button is not None:
            self._state.redraw()
            return
        over_ui = self._over_ui() or (self.ui is not None and self.pointer.grip() is not None)
        if over_ui or self._was_over_ui:
            self._to_ui("mouse_pos", x, y)
        self._was_over_ui = over_ui

    def enter(self, entered: bool) -> None:
        if not self.is_dragging:
            self.move(*(glfw.get_cursor_pos(self._window.handle) if entered else (-1e6, -1e6)))

    def button(self, button: int, action: int, mods: int) -> None:
        if button > glfw.MOUSE_BUTTON_MIDDLE:
            return
        ui = self.ui
        self._state.redraw()
        if action == glfw.PRESS and not self.is_dragging:
            self._document.history.record()  # however soon after the last edit this one begins
        if action == glfw.RELEASE:
            self._panel_buttons.discard(button)
            self._to_ui("mouse_button", button, action, mods)
            self.pointer.release(button)
        elif self.pointer.button is None and (self._over_ui() or (ui and ui.is_typing)):
            self._panel_buttons.add(button)
            self._to_ui("mouse_pos", *self.pointer.position / self._window.pixel_ratio)
            self._to_ui("mouse_button", button, action, mods)
        elif self._state.help:
            self._state.help = False
        else:
            pans = button != glfw.MOUSE_BUTTON_LEFT or bool(mods & glfw.MOD_SHIFT)
            has_control = bool(mods & (glfw.MOD_CONTROL | glfw.MOD_SUPER))
            self.pointer.press(button, pans, turns_environment=has_control)

    def scroll(self, across: float, notches: float) -> None:
        if self._over_ui():
            self._to_ui("scroll", across, notches)
        elif notches:
            self.pointer.scroll(float(np.clip(notches, -20, 20)))

    def drop(self, names: list[str]) -> None:
        self._state.redraw()
        actions.drop(self._state, self._document, [Path(name) for name in names])

    def _is_typing(self) -> bool:
        return bool(self.ui and self.ui.is_typing)

    def _step_back(self) -> bool:
        """End the latest of what is open or running, and return whether there was anything."""
        state, ui = self._state, self.ui
        if ui and (state.help or ui.has_popup):
            state.help = False
            ui.close_popups()
        elif state.jobs or state.wants_slide:
            state.jobs, state.wants_slide = [], False
            state.say("cancelled")
        elif self._document.cancel():
            state.say("cancelled")
        elif self._viewport.painter.compiled is not None:
            actions.compare(state, False)
        elif state.flight.on:
            actions.toggle_flight(state)
        elif state.source:
            actions.toggle_source(state)
        elif self._window.is_full_screen:
            self._window.toggle_full_screen()
        else:
            return False
        return True

    def _let_go(self) -> None:
        self._state.flight.held.clear()
        self._state.clock.release_keys(self._state.clock.presses, self._state.scene)

    def _goes_to_shader(self, key: int, action: int, mods: int) -> bool:
        """A running shader that reads the keyboard gets the keys, while the cursor is over it."""
        state, name = self._state, shader_keys.name_of(key)
        if name and action == glfw.RELEASE:
            state.clock.release_keys([name], state.scene)
        is_command = mods & (glfw.MOD_CONTROL | glfw.MOD_SUPER)
        is_offered = action == glfw.PRESS and state.playing and not (is_command or self._over_ui())
        if not (name and is_offered and self._viewport.painter.inputs & KEYBOARDS.keys()):
            return False
        state.clock.press_key(name, state.scene)
        return True

    def _flies(self, key: int, action: int, mods: int, typing: bool) -> bool:
        """Note a key that flies, and return whether it is one. Then it does nothing else."""
        flight = self._state.flight
        name = chr(key) if glfw.KEY_A <= key <= glfw.KEY_Z else ""
        if key in (glfw.KEY_LEFT_SHIFT, glfw.KEY_RIGHT_SHIFT):
            flight.hurried = action != glfw.RELEASE
        if action == glfw.RELEASE:
            flight.held.discard(name)
        is_command = mods & (glfw.MOD_CONTROL | glfw.MOD_SUPER | glfw.MOD_ALT)
        if not flight.on or name not in flying.WAYS or typing or is_command:
            return False
        if action == glfw.PRESS:
            flight.hold(name)
        return True

    def _handle(self, handler: Callable[..., None], _: Any, *details: Any) -> None:
        with self._state.complaining():
            handler(*details)

    def _over_ui(self) -> bool:
        x, y = self.pointer.position
        width, height = self._viewport.layout().area
        beside_picture = self._state.has_ui and (x >= width or y >= height)
        return bool(beside_picture or self._panel_buttons or (self.ui and self.ui.has_popup))

    def _to_ui(self, kind: str, *details: Any) -> None:
        if self.ui:
            self.ui.receive(kind, *details)
