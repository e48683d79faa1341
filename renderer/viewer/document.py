"""The files behind the scene: opening, stepping through, reloading and saving them."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from renderer.bundled import ASSETS, LESSONS
from renderer.errors import RendererError, ShaderError, printable
from renderer.formats.files.progress import Progress
from renderer.formats.inputs import is_scene_file, open_inputs
from renderer.formats.load import load
from renderer.formats.scenes.reader import parse_scene, read_text, unread_mesh
from renderer.formats.shapes import is_shape
from renderer.formats.sources import files_of
from renderer.headless.declared import check_declared
from renderer.scene.kinds import File
from renderer.scene.mesh import Mesh
from renderer.scene.scene import Object, Scene
from renderer.scene.shaders import STAGES, Shaders
from renderer.viewer.folders import models_in
from renderer.viewer.history import History
from renderer.viewer.loader import Finish, Load
from renderer.viewer.merging import apply_edits, snapshot
from renderer.viewer.new_files import write_new
from renderer.viewer.reloading import own_textures, reloaded
from renderer.viewer.state import State
from renderer.viewer.unsaved import UnsavedEdits

_SHADER_SETTINGS = (
    "shading",
    "lighting",
    *STAGES,
    "post",
    "buffers",
    "parameters",
    "defines",
    "bind",
    "include",
)
_ABOUT_ONE_MODEL = {"objects", "camera", "section", "caption", "variants", "controls"}
_BACKUP_SECONDS = 0.5  # at least, between two looks for edits


class Document:
    """`options` lays the command line over each scene that is read."""

    def __init__(
        self, state: State, options: Callable[[Scene], Scene], assets: Sequence[Path] = ()
    ) -> None:
        self.state, self._options, self._assets = state, options, assets
        self.entries: list[list[Path]] = []  # what can be stepped through
        self.index = 0
        self.paths: list[Path] = []  # what the scene was opened from
        self.load: Load | None = None
        self.read_at = time.time()
        self.files = files_of(state.scene)
        self.wake: Callable[[], None] = lambda: None
        # Keeps it from framing a model that has changed.
        self.hold_camera: Callable[[], None] = lambda: None
        self._as_read: dict[str, Any] = {}  # a snapshot
        # The scene file's text as the window last read or wrote it; no other may be replaced.
        self._loaded = ""
        self._unsaved = UnsavedEdits(state.scene)
        self.history = History(state.scene)
        self._backed_up = state.changes, 0.0  # how many changes there had been, and when
        self._waiting: set[Path] = set()  # changed, and not yet read
        self._reading: set[Path] = set()
        self._required = False
        self._edit: Callable[[Scene], None] | None = None
        self._given = state.scene  # by a program, which alone can have made or edited its meshes
        if state.scene.objects or state.scene.frag:
            self._check(state.scene)

    @property
    def name(self) -> str:
        return _label(self._named)

    @property
    def stem(self) -> str:
        """What new files are named after."""
        if not self._named:
            return "scene"
        return self._named[0].stem.removeprefix("shape:").replace(":", "-")

    @property
    def _named(self) -> list[Path]:
        canvas = not self.state.scene.objects and self.state.scene.frag
        return self.paths or ([canvas] if canvas else [])

    @property
    def scene_file(self) -> Path | None:
        return next(filter(is_scene_file, self.paths), None)

    def open(self, inputs: Sequence[Path], edit: Callable[[Scene], None] | None = None) -> None:
        """Several files are shown together first, as `render` would draw them, and then one by one.

        `edit` is made to the first scene that is read.
        """
        self._edit = edit
        files = [file for path in inputs for file in (models_in(path) if path.is_dir() else [path])]
        together = files == list(inputs) and len(files) > 1 and sum(map(is_scene_file, files)) < 2
        one_by_one = [[file] for file in files]
        self.entries = [files, *one_by_one] if together else one_by_one
        self.index = 0
        course = models_in(LESSONS) if len(files) == 1 else []
        if course and (lesson := File().parse(files[0])) in course:
            self.entries = [[each] for each in course]
            self.index = course.index(lesson)
        # With nothing else to show, a file that cannot be read ends the run.
        has_other = self._named or self.state.scene.objects or self.load
        self._required = not has_other and (together or len(files) == 1)
        self.step(0)

    def step(self, count: int) -> None:
        if not self.entries or (count and len(self.entries) == 1):
            return
        if count:
            self._required = False
        self.index = (self.index + count) % len(self.entries)
        paths = self.entries[self.index]
        self._start(_label(paths), partial(self._open, paths), set())

    def poll(self, changed: Iterable[Path] = ()) -> None:
        """Put a finished load in place, and start on the files that have changed."""
        self._waiting |= self.files.intersection(changed)
        if self.load and (outcome := self.load.outcome):
            self.load = None
            if not isinstance(outcome, RendererError):
                outcome()
                # A step back must not undo what the files now say.
                self.history = History(self.state.scene)
                self.files = files_of(self.state.scene) | set(filter(is_scene_file, self.paths))
                self._reading, self._required = set(), False
                self.state.set_error("reload", "")
                self.state.changed()
            elif self._required:
                raise outcome
            elif self._reading:
                self.state.set_error("reload", str(outcome))
            else:
                self.state.complain(outcome)
        if self._waiting and not self.load:
            # With those of a reload that failed.
            changed = self._waiting | self._reading
            self._waiting = set()
            reload = partial(self._reload, self.state.scene.replace(), changed)
            self._start(_label(sorted(changed)), reload, changed)

    def wait(self, seconds: float) -> None:
        if self.load:
            self.load.wait(seconds)
        self.poll()

    def cancel(self) -> bool:
        """Stop a load whose progress is on show, and return whether there was one."""
        if not (self.load and self.load.is_slow) or self._required:
            return False
        self.load.cancel()
        self.load = None
        return True

    def close(self) -> None:
        if self.load:
            self.load.cancel()

    def leave(self) -> None:
        """Keep whatever edits have not been saved, and say where."""
        for line in self.state.tweaks.changed_lines():
            print(f"not written: {line}", file=sys.stderr)
        self.state.tweaks.revert()
        if self._unsaved.names(self.state.scene):
            print(self.keep_edits(), file=sys.stderr)
        else:
            self._unsaved.discard()

    def save(self, scene: Scene) -> Path:
        """Write to the scene file that was opened or last saved, or else under a new name in the
        working folder.
        """
        from renderer.formats.scenes.edits import with_edits_kept
        from renderer.formats.scenes.writer import write_scene

        if self.state.scene is self._given:
            scene = with_edits_kept(scene)

        def write(path: Path, known: str = "") -> None:
            self._loaded = write_scene(scene, path, known)

        path = self.scene_file
        if path and not path.is_relative_to(ASSETS):
            self._waiting.add(path)  # if it has changed unnoticed, it is read now
            write(path, self._loaded)
            self._waiting.discard(path)
        else:
            path = write_new(self.stem, ".toml", write)
        self.paths = [path]
        for name in ("variants", "arrangement", "paused"):  # which the window keeps elsewhere
            vars(self.state.scene).pop(name, None)
            if name in vars(scene):
                vars(self.state.scene)[name] = getattr(scene, name)
        self.files = self.files | {path}
        self.read_at = time.time()
        self._as_read = snapshot(self._options(self._read_scene(self._loaded, [path], unread_mesh)))
        self._unsaved.count_from(self.state.scene)
        self._unsaved.discard()
        return path

    def back_up(self) -> None:
        """Follow the edits with a copy in the state folder.

        A program's own scene is left to the program.
        """
        changes, when = self._backed_up
        is_due = changes != self.state.changes and time.monotonic() - when > _BACKUP_SECONDS
        if not is_due or self.state.scene is self._given:
            return
        if self._unsaved.back_up(self.state.scene, self.stem):
            self._backed_up = self.state.changes, time.monotonic()

    def keep_edits(self) -> str:
        """Leave the scene in the state folder, and return a line that says how to open it."""
        from renderer.formats.scenes.edits import with_edits_kept

        scene = self.state.scene
        try:
            files = {obj.mesh.path for obj in scene.objects}
            files |= {texture.path for texture in own_textures(scene)}
            all_there = all(path and path.is_file() for path in files)
            if scene is self._given or "reload" in self.state.errors or not all_there:
                # Slow, but its files cannot be trusted to give what is drawn.
                scene = with_edits_kept(scene)
            command = self._unsaved.keep(scene, self.stem)
            return f"your unsaved edits are kept; to open them: {command}"
        # It must hide no error that is closing the window, and cause none.
        except Exception as error:
            return f"your unsaved edits could not be kept: {printable(error)}"

    def _start(self, label: str, work: Callable[[Progress], Finish], reading: set[Path]) -> None:
        if self.load:
            self.load.cancel()
        self._waiting |= self._reading - reading  # still to be read, if this load fails
        self._reading = reading
        self.read_at = time.time()
        self.load = Load(label, work, lambda: self.wake())

    def _check(self, scene: Scene) -> None:
        # A broken shader opens the window, and shows its error there.
        with contextlib.suppress(ShaderError):
            variants = [variant.of(scene) for variant in self.state.comparison.shown]
            check_declared(scene, [scene, *variants])

    def _open(self, paths: list[Path], progress: Progress) -> Finish:
        # The text comes first, so that a change in between makes the file seem newer than the
        # scene, and not older.
        text = next((read_text(path) for path in paths if is_scene_file(path)), "")
        scene = self._options(open_inputs(paths, self._assets, progress))
        self._check(scene)
        absolute = [File().parse(path) for path in paths]
        return partial(self._show_opened, scene, absolute, text)

    def _show_opened(self, scene: Scene, paths: list[Path], text: str) -> None:
        """Put a scene in the old one's place. `text` is that of its scene file, if it has one."""
        state, old = self.state, self.state.scene
        has_scene_file = any(map(is_scene_file, paths))
        carried = self._carried_over() if old.objects and not has_scene_file else {}
        state.notice = None
        if self._unsaved.names(old) - carried.keys():
            message = self.keep_edits()
            print(message, file=sys.stderr)
            state.say(message, seconds=10)
        self._unsaved.discard()
        self._unsaved.count_from(scene, but_for=carried)
        self._as_read = snapshot(scene)
        self._loaded = text

        scene.update(**carried)
        if self._edit:
            self._edit(scene)
            self._edit = None
        state.scene = scene
        state.window_when_sized = None
        state.had_ground = False
        if has_scene_file and (scene.paused or old.paused):
            state.playing = not scene.paused
        # A comparison that is on before anything is shown is the command line's, and stays.
        if old.objects or old.frag or not state.comparison.on:
            state.take_variants(old)
        state.wanted_tab = self._first_tab(paths)
        self.paths, self._waiting = paths, set()

    def _carried_over(self) -> dict[str, Any]:
        """Return the settings with which a bare model is shown as the last one was."""
        settings = vars(self.state.scene)
        names = _SHADER_SETTINGS if self.scene_file else settings.keys() - _ABOUT_ONE_MODEL
        return {name: value for name, value in settings.items() if name in names}

    def _first_tab(self, paths: list[Path]) -> str:
        """A model that is opened for its own sake is first shown as what it is."""
        scene = self.state.scene
        is_stepping = bool(self.paths) and _are_models(self.paths)
        is_tried_on = Shaders.of(scene).files or self.state.comparison.on
        if _are_models(paths) and not (is_stepping or is_tried_on):
            return "Model"
        return "Lesson" if scene.controls else ""

    def _reload(self, scene: Scene, changed: set[Path], progress: Progress) -> Finish:
        from renderer.formats.images.reader import read_pixels

        meshes = {obj.mesh: obj.mesh for obj in scene.objects}
        for mesh in meshes:
            if changed.intersection(mesh.sources):
                meshes[mesh] = reloaded(mesh, changed, scene.assets, progress)
        pictures = changed & {texture.path for texture in own_textures(scene)}
        pixels = {path: read_pixels(path) for path in pictures}
        by_path = {mesh.path: mesh for mesh in meshes.values()}

        def mesh_at(file: Path, folders: Iterable[Path]) -> Mesh:
            if file not in by_path:
                self.files = self.files | {file}  # if it is missing, it may be about to appear
                mesh = load(file, assets=[*folders, *self._assets], progress=progress)
                by_path[file] = mesh.freeze()
            return by_path[file]

        loaded, file = self._loaded, self.scene_file
        text = read_text(file) if file and file in changed else loaded
        edited = None
        if text and text != loaded:
            edited = self._options(self._read_scene(text, self.paths, mesh_at))

        def finish() -> None:
            current = self.state.scene
            self.hold_camera()
            for obj in current.objects:
                obj.mesh = meshes.get(obj.mesh, obj.mesh)
            for texture in own_textures(current):
                texture.pixels = pixels.get(texture.path or Path(), texture.pixels)
            if edited and self._loaded == loaded:  # or else a save has overtaken this reload
                before = self._as_read
                self._as_read = snapshot(edited)
                self._loaded = text
                if before.get("size") != self._as_read.get("size"):
                    self.state.window_when_sized = None
                self._unsaved.count_from(edited)
                was = current.replace()
                apply_edits(current, before, edited)
                if snapshot(was.variants) != snapshot(current.variants):
                    self.state.take_variants(was)

        return finish

    def _read_scene(
        self, text: str, paths: list[Path], mesh_at: Callable[[Path, Iterable[Path]], Mesh]
    ) -> Scene:
        scene = parse_scene(text, next(filter(is_scene_file, paths)), mesh_at)
        scene.objects += [
            Object(mesh_at(path, scene.assets)) for path in paths if not is_scene_file(path)
        ]
        if self._assets:
            scene.assets = (*scene.assets, *self._assets)
        return scene


def _are_models(paths: Sequence[Path]) -> bool:
    return not any(is_scene_file(path) or is_shape(path) for path in paths)


def _label(paths: Sequence[Path]) -> str:
    if len(paths) > 1:
        return f"{paths[0].name} and {len(paths) - 1} more"
    return paths[0].name if paths else "scene"
