"""The real window on a private X server.

It runs in this process, so a test can also see what it holds.
"""

import argparse
import contextlib
import gc
import shutil
import sys
import time

import numpy as np
import pytest
from benchmark.desktop import Desktop

from renderer.bundled import ASSETS
from renderer.cli import view as command
from renderer.viewer import launch

WIDGETS = (
    "button invisible_button small_button arrow_button checkbox begin_combo selectable "
    "begin_tab_item collapsing_header "
    "slider_float slider_int drag_float drag_float3 color_edit3 color_edit4 input_text "
    "input_text_with_hint"
)


@pytest.fixture(scope="session")
def desktop(tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("window tests need Xvfb")
    with Desktop((1000, 760)) as private:
        private.environment["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))
        yield private


@pytest.fixture(autouse=True)
def state_folder(tmp_path_factory, monkeypatch):
    """Where unsaved edits are kept, in place of the user's own folder."""
    path = tmp_path_factory.mktemp("state")
    monkeypatch.setattr("platformdirs.user_state_path", lambda *_, **__: path)
    return path


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, with two models in it."""
    monkeypatch.chdir(tmp_path)
    for name in ("sphere.obj", "gem.obj"):
        shutil.copy(ASSETS / "models" / name, name)
    return tmp_path


@pytest.fixture
def display(desktop, monkeypatch):
    monkeypatch.setenv("DISPLAY", desktop.name)
    monkeypatch.setenv("XDG_SESSION_TYPE", "x11")
    monkeypatch.setenv("VISUAL", "true")  # so that no click opens a real editor
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    desktop.send("mousemove 3 3")
    # An Offscreen that another test dropped must not be freed while the window's context is
    # current.
    gc.collect()
    return desktop


@pytest.fixture
def window(display, folder, offscreen, monkeypatch, state_folder, request):
    """Open the window with the arguments of `renderer view`, and return the User who sits at it."""
    with contextlib.ExitStack() as cleanup:

        def open_with(*words, on_model=False):
            cleanup.close()
            parser = argparse.ArgumentParser()
            command.add_arguments(parser)
            args = parser.parse_intermixed_args([str(word) for word in words])
            viewer = cleanup.enter_context(
                launch.opened(command.document_from(args), ui=not args.no_ui)
            )
            user = User(viewer, display, offscreen, cleanup.enter_context(monkeypatch.context()))
            user.needs = request.getfixturevalue
            user.settle()
            if user.state.tab == "Model" and not on_model:  # most tests are about the shading
                user.state.wanted_tab = "Shading"
                viewer.ui.settle()
                user.settle()
            return user

        open_with.close = cleanup.close
        yield open_with


class User:
    def __init__(self, viewer, desktop, offscreen, monkeypatch):
        from slimgui import imgui

        self.viewer, self.state, self.desktop, self._offscreen = (
            viewer,
            viewer.state,
            desktop,
            offscreen,
        )
        self.widgets = {}  # the rectangles of the last frame's, by label

        def noting(widget):
            def noted(label, *arguments, **options):
                low, width = imgui.get_cursor_screen_pos(), imgui.calc_item_width()
                result = widget(label, *arguments, **options)
                rect = imgui.get_item_rect_min(), imgui.get_item_rect_max()
                # An open one has made its list the current window.
                if widget.__name__ == "begin_combo":
                    rect = low, (low[0] + width, low[1] + imgui.get_frame_height())
                self.widgets.setdefault(label.removeprefix("##").split("##")[0], []).append(
                    np.array(rect)
                )
                return result

            return noted

        for name in WIDGETS.split():
            monkeypatch.setattr(imgui, name, noting(getattr(imgui, name)))
        new_frame = imgui.new_frame
        monkeypatch.setattr(imgui, "new_frame", lambda: (self.widgets.clear(), new_frame()))

    @property
    def scene(self):
        return self.state.scene

    def until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "the window did not get there"
            self.viewer.tick(wait=False)
            time.sleep(0.001)

    def settle(self):
        for _ in range(2):  # the first ends with a round trip, after which every event has arrived
            self.viewer.tick(wait=False)
        self.until(lambda: self.viewer.is_idle or not self.viewer.is_open)
        self.viewer.tick(wait=False)

    def do(self, commands):
        self.desktop.send(commands)
        self.settle()

    def click(self, x, y, button=1):
        # Tests are quick enough to double click by accident.
        self.viewer.events.pointer._clicked_when = -np.inf
        self.do(f"mousemove {x:.0f} {y:.0f} click --delay 0 {button}")

    def drag(self, start, end, button=1):
        self.do("mousemove {:.0f} {:.0f} mousedown {}".format(*start, button))
        for x, y in np.linspace(start, end, 3)[1:]:
            self.do(f"mousemove {x:.0f} {y:.0f}")
        self.do(f"mouseup {button}")

    def spot(self, label, across=0.5, number=0):
        (left, top), (right, bottom) = self.widgets[label][number]
        return left + across * (right - left), (top + bottom) / 2

    def press(self, label, across=0.5, number=0, button=1):
        self.click(*self.spot(label, across, number), button)

    def picture(self):
        """Return the screen's pixels beside the panel."""
        self.needs("on_screen")
        width, height = self.viewer.viewport.layout().area
        return self.desktop.pixels[:height, :width].copy()

    @contextlib.contextmanager
    def aside(self):
        """Let another context be current."""
        import glfw

        glfw.make_context_current(None)
        try:
            yield self._offscreen
        finally:
            glfw.make_context_current(self.viewer.window.handle)

    def rendered(self, source):
        with self.aside() as offscreen:
            return offscreen.render(source).image[:, :, :3]

    def forget_notice(self):
        self.state.notice = None
        self.state.redraw()
        self.settle()
