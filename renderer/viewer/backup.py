"""A copy of the window's scene, in a new folder inside the user's state folder."""

import shutil
import tempfile
import time
from pathlib import Path

from renderer.errors import RendererError
from renderer.scene.scene import Scene


class Backup:
    def __init__(self, stem: str) -> None:
        """Make the folder.

        If the state folder cannot be written, the one for temporary files has to do.
        """
        from platformdirs import user_state_path

        # Its name is printed, to be typed.
        stem = stem[:40].encode(errors="replace").decode().replace("?", "_")
        prefix = f"{time.strftime('%Y-%m-%d-%H%M')}-"
        try:
            parent = user_state_path("glsl-renderer", appauthor=False) / "unsaved"
            parent.mkdir(parents=True, exist_ok=True)
            folder = tempfile.mkdtemp(prefix=prefix, dir=parent)
        except (OSError, RuntimeError):
            try:
                folder = tempfile.mkdtemp(prefix=f"renderer-unsaved-{prefix}")
            except OSError as error:
                raise RendererError(f"no folder can be written: {error.strerror}") from error
        self.path = Path(folder) / f"{stem}.toml"
        self._text = ""

    @property
    def is_ours(self) -> bool:
        """One that the user has found and changed is theirs."""
        try:
            return not self.path.exists() or self.path.read_bytes() == self._text.encode()
        except OSError:
            return False

    def write(self, scene: Scene) -> None:
        from renderer.formats.scenes.writer import write_scene

        self._text = write_scene(scene, self.path, self._text)

    def delete(self) -> None:
        if self.is_ours:
            shutil.rmtree(self.path.parent, ignore_errors=True)
