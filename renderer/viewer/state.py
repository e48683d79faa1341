"""What the window shows: a scene, and the little that is not part of one."""

import contextlib
import sys
import time
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from renderer.errors import RendererError, RendererWarning
from renderer.headless.variants import Variant, variants_named, variants_of
from renderer.scene.lights import Light
from renderer.scene.placement import Array
from renderer.scene.scene import ARRANGEMENTS, Scene
from renderer.viewer.clock import Clock
from renderer.viewer.flying import Flight
from renderer.viewer.jobs import WindowJob
from renderer.viewer.tweaks import Tweaks


@dataclass
class VariantComparison:
    on: bool = False
    variants: list[Variant] = field(default_factory=lambda: variants_named("shadings"))
    arrangement: str = ARRANGEMENTS[0]
    gain: float = 8  # of the difference
    _wipes: list[float] = field(default_factory=list)

    @property
    def shown(self) -> list[Variant]:
        """The variants that are drawn. A difference is between the last two."""
        if not self.on or len(self.variants) < 2:
            return []
        return self.variants[-2:] if self.arrangement == "difference" else self.variants

    @property
    def wipes(self) -> list[float]:
        """Where each variant gives way to the next, as a share of the picture's width."""
        count = len(self.variants)
        if len(self._wipes) != count - 1:
            self._wipes = [number / count for number in range(1, count)]
        return self._wipes


class Notice(NamedTuple):
    text: str
    bad: bool
    until: float


@dataclass
class State:
    scene: Scene = field(default_factory=Scene)
    comparison: VariantComparison = field(default_factory=VariantComparison)
    clock: Clock = field(default_factory=Clock)
    flight: Flight = field(default_factory=Flight)
    has_ui: bool = True  # or else the window holds the picture alone
    panel: bool = True
    source: bool = False  # the source view is open
    help: bool = False
    tab: str = ""  # of the panel, that is open
    wanted_tab: str = ""  # until the panel has turned to it
    selected: int = 0  # the object that is chosen in the panel
    move_handles: bool = False  # it has arrows to drag
    tweaks: Tweaks = field(default_factory=Tweaks)
    # Where errors are shown in the window, in pixels, each with its text.
    error_boxes: list[tuple[tuple[float, ...], str]] = field(default_factory=list)
    wants_to_open: bool = False  # until the Open list has appeared
    strips_height: int = 0  # of the caption and the timeline under the picture, in pixels
    jobs: list[WindowJob] = field(default_factory=list)  # the first is running
    wants_slide: bool = False  # until the finished picture is saved with what is drawn on it
    had_ground: bool = False  # before its shadows were turned off
    # What was last drawn in place of lights of the scene's own.
    rig: list[Light] = field(default_factory=list)
    outlined: Array | None = None  # the corners of a box round the part that is chosen in the panel
    spinning: bool = False
    playing: bool = True  # u_Time advances
    closing: bool = False
    shader_folder: Path | None = None  # the one that was last stepped through
    # The aspect ratio that the scene's own camera was set up for; 0 if it frames the model.
    composed_for: float = 0
    window_when_sized: tuple[int, int] | None = None  # the window's size when the scene's was read

    changes: int = 0  # how many the user and the files have made
    stale: bool = True  # the scene has changed since it was drawn
    moving: bool = False  # and more changes are about to follow
    needs_showing: bool = True  # something in the window has changed since its buffers were swapped
    notice: Notice | None = None
    # By what failed; each stays until that works again.
    errors: dict[str, str] = field(default_factory=dict)

    def take_variants(self, before: Scene | None = None) -> None:
        """Show the comparison that the scene asks for.

        That of the scene before it goes with that scene.
        """
        if self.scene.variants:
            self.comparison = VariantComparison(
                on=True, variants=variants_of(self.scene), arrangement=self.scene.arrangement
            )
        elif before and before.variants:
            self.comparison = VariantComparison()

    def changed(self, moving: bool = False) -> None:
        self.stale, self.moving = True, moving
        self.changes += 1

    def animated(self) -> None:
        """Note a change that time has made, and not the user."""
        self.stale = self.moving = True

    def redraw(self) -> None:
        """Show the window again, with the pictures that it has."""
        self.needs_showing = True

    def say(self, text: str, seconds: float = 2.5) -> None:
        self.notice = Notice(text, False, time.monotonic() + seconds)

    def complain(self, error: Exception) -> None:
        """Report a failure that is over, such as a file that could not be opened."""
        print(error, file=sys.stderr)
        self.notice = Notice(str(error), True, time.monotonic() + 10)

    @contextlib.contextmanager
    def complaining(self) -> Iterator[None]:
        """Show a failure in the window, which stays open."""
        try:
            yield
        except (RendererError, OSError) as error:
            self.complain(error)
            self.redraw()

    @contextlib.contextmanager
    def showing_warnings(self) -> Iterator[None]:
        """Show our warnings in the window as well, since its user may never look at the
        terminal.
        """
        usual = warnings.showwarning

        def show(message: Warning | str, *where: Any, **more: Any) -> None:
            usual(message, *where, **more)
            if isinstance(message, RendererWarning):
                self.say(str(message), seconds=10)

        warnings.showwarning = show
        try:
            yield
        finally:
            warnings.showwarning = usual

    def set_error(self, what: str, message: str) -> None:
        """Report a failure that lasts, or with no message its end."""
        if message and message != self.errors.get(what):
            print(message, file=sys.stderr)
        self.errors = {key: text for key, text in (self.errors | {what: message}).items() if text}
