"""The edits made in the window that no file of the user's holds yet, and keeping them from being
lost.
"""

import contextlib
import threading
from collections.abc import Collection
from typing import Any

from renderer.errors import ShaderError, printable
from renderer.headless.declared import with_declared_parameters
from renderer.scene.scene import Object, Scene
from renderer.viewer.backup import Backup
from renderer.viewer.commands import command_line
from renderer.viewer.merging import snapshot

# Turning the camera or trying a shading is looking, not editing.
_EDITED_IN_A_SCENE = ("lights", "ambient", "sky_light", "ground_light", "parameters", "bind")
_EDITED_IN_AN_ENVIRONMENT = ("environment", "environment_intensity", "environment_rotate")
_EDITED_IN_AN_OBJECT = (
    "visible",
    "hide",
    "scale",
    "rotate",
    "translate",
    "up",
    "crease",
    "recompute_normals",
    "parameters",
)


class UnsavedEdits:
    """They are backed up as they are made, since a process that is stuck in a shader can only be
    killed.
    """

    def __init__(self, scene: Scene) -> None:
        self._saved = _editable(scene)
        self._backup: Backup | None = None
        self._backed_up: dict[str, Any] = {}
        self._writer: threading.Thread | None = None
        # The snapshot that was last handed over, and how to open it.
        self._kept: tuple[Any, str] = None, ""

    def names(self, scene: Scene) -> set[str]:
        """Return which of the scene's settings have been edited."""
        return {name for name, value in _editable(scene).items() if value != self._saved[name]}

    def count_from(self, saved: Scene, but_for: Collection[str] = ()) -> None:
        """Take a scene for what the user's files hold."""
        self._saved |= {
            name: value for name, value in _editable(saved).items() if name not in but_for
        }

    def back_up(self, scene: Scene, stem: str) -> bool:
        """Start bringing the backup up to date.

        Return False if the last one is still being written.
        """
        if self._writer and self._writer.is_alive():
            return False
        values = _editable(scene)
        if values == self._saved:
            self.discard()
        elif values != self._backed_up:
            self._backed_up = values
            writer = threading.Thread(target=self._write_quietly, args=(_copy(scene), stem))
            writer.start()
            # Only now: Ctrl-C can cut the start short, and then it cannot be joined.
            self._writer = writer
        return True

    def keep(self, scene: Scene, stem: str) -> str:
        """Hand the backup over to the user for good, and return the command that opens it."""
        self._wait()
        if snapshot(scene) != self._kept[0]:
            path = str(self._write(scene, stem).path)
            quoted = command_line([path])
            self._kept = snapshot(scene), f"renderer {printable(quoted)}"
            self._backup = None
            self._backed_up = _editable(scene)
        self._delete_backup()
        return self._kept[1]

    def discard(self) -> None:
        self._wait()
        self._delete_backup()
        self._backed_up = {}

    def _write(self, scene: Scene, stem: str) -> Backup:
        if self._backup and not self._backup.is_ours:
            self._backup = None
        self._backup = self._backup or Backup(stem)
        self._backup.write(without_stray_parameters(scene))
        return self._backup

    def _write_quietly(self, scene: Scene, stem: str) -> None:
        with contextlib.suppress(Exception):  # `keep` tries again, and reports it
            self._write(scene, stem)

    def _delete_backup(self) -> None:
        if self._backup:
            self._backup.delete()
        self._backup = None

    def _wait(self) -> None:
        if self._writer:
            self._writer.join()


def without_stray_parameters(scene: Scene) -> Scene:
    """Return a copy without the values for shaders that are no longer in use, which `render` would
    refuse.
    """
    try:
        pruned = with_declared_parameters(scene)
    except ShaderError:  # there is no telling which those are
        return scene
    # No shader draws a hidden object, but its values are wanted again when it is shown.
    pruned.objects = [
        new if old.visible else old for old, new in zip(scene.objects, pruned.objects, strict=True)
    ]
    return pruned


def _editable(scene: Scene) -> dict[str, Any]:
    values = {
        name: snapshot(getattr(scene, name))
        for name in (*_EDITED_IN_A_SCENE, *_EDITED_IN_AN_ENVIRONMENT)
    }
    return values | {"objects": [_editable_in(obj) for obj in scene.objects]}


def _editable_in(obj: Object) -> Any:
    layers = [(None, obj.material), *obj.materials.items()]
    materials = {name: layer for name, layer in layers if layer and vars(layer)}
    return snapshot([materials, *(getattr(obj, name) for name in _EDITED_IN_AN_OBJECT)])


def _copy(scene: Scene) -> Scene:
    """Return a scene that the window's next edits do not reach."""
    from renderer.formats.scenes.edits import with_textures

    twin = with_textures(scene, lambda texture: texture.replace())
    twin.update(
        camera=scene.camera.replace(),
        lights=scene.lights and [light.replace() for light in scene.lights],
    )
    return twin
