"""What the source view shows: one file of one pass, traced at the pixel that was clicked."""

import itertools
import re
from functools import partial
from pathlib import Path

from renderer.bundled import lighting_models
from renderer.formats.shadertoy import is_export
from renderer.glsl.source import contents
from renderer.render.inspect.nan_origin import nan_origin
from renderer.render.inspect.trace import Trace, TracedValue, read_trace
from renderer.scene.watch import Site
from renderer.viewer.painter import Painter
from renderer.viewer.state import State
from renderer.viewer.tweaks import Literal, lines_of

FEW_TURNS = 4  # so many are listed without being asked for


class SourceView:
    def __init__(self, state: State, painter: Painter) -> None:
        self._state, self._painter = state, painter
        self.pixel: tuple[int, int] | None = None  # from its pane's top left
        self.pane = 0
        self.pass_name: str | None = None
        self.path: Path | None = None
        self.opened: set[tuple[Path, int]] = set()  # the lines whose turns are all listed
        self.marked: int | None = None  # a line to scroll to
        self.trace: Trace | None = None
        self.files: list[Path] = []  # that can be shown
        self.text: tuple[str, ...] = ()
        self.held: Literal | None = None  # the number that is being dragged
        self.values: dict[int, list[TracedValue]] = {}  # by the last line of their statement

    def update(self) -> None:
        painter, self.trace, self.values = self._painter, None, {}
        if not (self._state.source and painter.frames):
            return
        self.pane = min(self.pane, len(painter.frames) - 1)
        frame, targets = painter.settled_frame(self.pane), painter.panes[self.pane].draft_targets
        if self.pixel and self.pixel[0] < frame.size[0] and self.pixel[1] < frame.size[1]:
            read = partial(read_trace, frame, targets, *self.pixel, self.pass_name)
            self.trace = painter.forgiving(partial(read, self._choose_file, self._turns_of))
        self.files = self.trace.files if self.trace else self._files_in_use()
        self._choose_file(self.files)
        self._read()
        for value in self.trace.values if self.trace else ():
            if not self._is_unread_member(value):
                self.values.setdefault(value.lines[-1], []).append(value)

    def set_line(self, number: int, text: str) -> bool:
        """Draw with another text for a line, and return whether it is new."""
        if not (self.path and self._state.tweaks.set_line(self.path, number, text)):
            return False
        self._read()
        self._state.changed(moving=True)
        return True

    def _is_unread_member(self, value: TracedValue) -> bool:
        """A function is given a whole Material, and listing all of it would bury the function."""
        variable, _, member = value.expression.partition(".")
        statement = " ".join(self.text[value.lines[0] - 1 : value.lines[-1]])
        is_parameter = re.search(rf"[(,][\w\s]*\w\s+{re.escape(variable)}\s*[,)]", statement)
        if not (member and is_parameter):
            return False
        return not any(value.expression in line for line in self.text)

    def _read(self) -> None:
        self.text = tuple(lines_of(contents(self.path) or b"")) if self.path else ()

    def _files_in_use(self) -> list[Path]:
        """Return the user's own, and the built-in lighting model."""
        shaders = self._painter.frames[self.pane].draw_list.shaders
        models = [
            lighting_models()[own.lighting] for own in shaders if isinstance(own.lighting, str)
        ]
        read = (version.reader.files for version in self._painter.versions)
        own = {path for files in read for path, data in files.items() if data is not None}
        return sorted({*itertools.filterfalse(is_export, own), *models})

    def click(self, pane: int, pixel: tuple[int, int] | None) -> None:
        self.pane, self.pixel = pane, pixel
        if self._state.source:  # or the picture would run on from its values
            self._state.playing = False
        self.update()

    def show(
        self, path: Path | None = None, pass_name: str | None = None, line: int | None = None
    ) -> None:
        self.path, self.pass_name, self.marked = (
            path or self.path,
            pass_name or self.pass_name,
            line,
        )
        self.update()

    def show_first_nan(self) -> None:
        """Go to the line that made it, which may be in a buffer that this pass has read."""
        if not self.pixel:
            return
        frame = self._painter.settled_frame(self.pane)
        targets = self._painter.panes[self.pane].draft_targets
        follow = partial(nan_origin, frame, targets, *self.pixel, self.pass_name)
        if not (origin := self._painter.forgiving(follow)):
            return
        self.pixel = origin.pixel
        self.show(origin.site.path, origin.pass_name, origin.site.lines[-1])
        if origin.frame != frame.clock.frame:
            self._state.say(f"made in frame {origin.frame}; the values shown are this frame's", 8)

    def toggle_turns(self, line: int) -> None:
        self.opened ^= {(self.path or Path(), line)}
        self.update()

    def _choose_file(self, files: list[Path]) -> list[Path]:
        # The user's own comes first, or else the one that has the lighting equation.
        if self.path not in files:
            frame = self._painter.frames[self.pane]
            own = [path for shaders in frame.draw_list.shaders for path in reversed(shaders.files)]
            named = [
                *own,
                *(buffer.frag for buffer in frame.scene.buffers),
                frame.scene.frag,
                *frame.scene.post,
            ]
            named += lighting_models().values()
            self.path = next((path for path in named if path in files), files[0] if files else None)
        return [self.path] if self.path else []

    def _turns_of(self, site: Site, runs: int) -> int:
        return runs if runs <= FEW_TURNS or (site.path, site.lines[-1]) in self.opened else 0
