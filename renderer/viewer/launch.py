"""Opening the window.

The files are read while it opens, and while the rest of the viewer is imported.
"""

import contextlib
import os
import threading
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from renderer.bundled import DEFAULT_SCENE
from renderer.formats.inputs import Source
from renderer.glsl.roles import holds_shaders
from renderer.headless.opening import as_scene
from renderer.headless.variants import OWN, Names, variants_named
from renderer.scene.scene import Scene
from renderer.viewer.desktop import can_show_panel, load_glfw
from renderer.viewer.document import Document
from renderer.viewer.state import State

if TYPE_CHECKING:
    from renderer.viewer.app import Viewer

_QUICK_SECONDS = 0.3  # a load that takes longer shows its progress in the window


def view(scene: Source | None = None, *, compare: Names | None = None, ui: bool = True) -> Scene:
    """Open the window, and return the scene as it is when the window closes.

    Call this from the main thread.

    Args:
        scene: A `Scene`, which is edited in place; or a mesh or a path. By default it is the
            bundled scene.
        compare: Variants to open with, as for `compare`.
        ui: If false, the picture is drawn with no panel.
    """
    is_file = scene is None or (
        isinstance(scene, str | os.PathLike) and not holds_shaders(Path(scene))
    )
    state = State() if scene is None or is_file else State(as_scene(scene))
    state.take_variants()
    state.playing = not state.scene.paused
    if compare and compare != OWN:  # a scene opens with its own anyway
        state.comparison.on = True
        state.comparison.variants = variants_named(compare)
    document = Document(state, lambda opened: opened)
    if is_file:
        document.open([Path(scene or DEFAULT_SCENE).expanduser()])  # type: ignore[arg-type]
    run(document, ui)
    return state.scene


def run(document: Document, ui: bool) -> None:
    with opened(document, ui) as viewer:
        while viewer.is_open:
            viewer.tick()


@contextlib.contextmanager
def opened(document: Document, ui: bool) -> Iterator["Viewer"]:
    with contextlib.ExitStack() as cleanup:
        cleanup.callback(document.close)
        threading.Thread(
            target=import_module, args=["renderer.render.output.present"], daemon=True
        ).start()
        try:
            load_glfw()
            from renderer.viewer.window import Window

            window = Window()
            cleanup.callback(window.close)
            from renderer.viewer.app import Viewer
        # A bad file is the first thing to mend, so its error comes before any about the display.
        finally:
            document.wait(_QUICK_SECONDS)
        viewer = Viewer(window, document, ui and can_show_panel())
        cleanup.callback(viewer.close)
        # However the window ends, its edits are kept first: a driver may hang as it is shut down.
        cleanup.callback(document.leave)
        cleanup.enter_context(document.state.showing_warnings())
        yield viewer
