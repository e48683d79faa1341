"""Writing a scene file.

One that is already there keeps its comments, and the spelling of what has not changed.
"""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from renderer.errors import RendererError
from renderer.formats.arguments import as_path, misplaced
from renderer.formats.files.atomic import replacing
from renderer.formats.scenes.edits import with_edits_kept
from renderer.formats.scenes.entries import spelling
from renderer.formats.scenes.reader import parse_scene, read_text, unread_mesh
from renderer.formats.scenes.sidecars import name_from, with_sidecars
from renderer.formats.scenes.text import SECTIONS, updated
from renderer.formats.scenes.versions import version_for
from renderer.formats.sources import is_sampler_file
from renderer.scene.kinds import File
from renderer.scene.lights import Light
from renderer.scene.material import Material, Texture
from renderer.scene.mesh import Mesh
from renderer.scene.scene import Scene
from renderer.scene.settings import Settings
from renderer.scene.watch import Watch

# Under these keys, no path is taken to be relative to the file.
_READ_AS_WRITTEN = ("extras", "defines", "bind")


def save_scene(scene: Scene, path: str | os.PathLike[str]) -> None:
    """Write a scene to a TOML file, from which `load_scene` gives the same picture.

    Only the settings that were given are written. A file that is already there keeps its comments.
    Meshes and textures that no file holds get one beside the scene.
    """
    if not isinstance(scene, Scene):
        raise misplaced(scene, "a Scene")
    path = as_path(path, "the path of a scene file")
    write_scene(with_edits_kept(scene), path, read_text(path) if path.exists() else "")


def write_scene(scene: Scene, path: Path, known: str) -> str:
    """Do as `save_scene` does, for a scene whose meshes and textures are as their files have them.

    `known` is the text that the file had when it was last read. If it now has another, it is left
    alone. Returns the text that was written.
    """
    path = path.absolute()
    _check_unchanged(path, known)
    old = _meaning(known, path)
    new = _values(with_sidecars(scene, path.parent), path.parent)
    try:
        text = updated(known, old, new)
        data = text.encode()
    except (TypeError, ValueError) as error:
        raise RendererError(f"{path}: the scene holds a value that TOML cannot: {error}") from error
    if spelling(_meaning(text, path)) != spelling(new):
        raise RendererError(f"{path}: not written, since it would be read back as another scene")
    with replacing(path) as scratch:
        has_windows_lines = path.exists() and b"\r\n" in path.read_bytes()
        scratch.write_bytes(data.replace(b"\n", b"\r\n") if has_windows_lines else data)
        _check_unchanged(path, known)  # again, since large sidecars take a while
    return text


def _check_unchanged(path: Path, known: str) -> None:
    if path.exists() and read_text(path) != known:
        raise RendererError(
            f"{path}: not saved, since the file has changes that have not been loaded"
        )


def _meaning(text: str, path: Path) -> dict[str, Any]:
    """Return the values that would be written for the scene which a text describes."""
    return _values(parse_scene(text, path, unread_mesh), path.parent)


def _values(scene: Scene, folder: Path) -> dict[str, Any]:
    return {"version": version_for(scene), **_plain(scene, folder)}


def _plain(value: object, folder: Path | None) -> Any:
    """Return scene data as TOML's values. Paths are relative to `folder`, if there is one."""
    if isinstance(value, Mesh):
        value = value.path
    elif isinstance(value, Texture):
        rest = {name: own for name, own in vars(value).items() if name not in ("pixels", "path")}
        value = {"path": value.path, **rest} if rest else value.path
    elif isinstance(value, Watch):
        value = f"{_plain(value.path, folder)}:{value.line}:{value.expression}"
    elif isinstance(value, Settings):
        value = _given(value)
    if isinstance(value, Path):
        return name_from(folder, value) if folder else value.as_posix()
    if isinstance(value, Mapping):
        return {
            name: _plain(own, None if name in _READ_AS_WRITTEN else folder)
            for name, own in value.items()
        }
    if isinstance(value, list | tuple):
        return [_plain(item, folder) for item in value]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def _given(group: Settings) -> dict[str, Any]:
    values: dict[str, Any] = {"type": group.type} if isinstance(group, Light) else {}
    values |= vars(group)
    for table, written in (("parameters", _parameter), ("extras", _parameter), ("defines", _macro)):
        if table in values:
            values[table] = {
                name: written(value) for name, value in values[table].items() if value is not None
            }
    # An empty list of lights means none, where no list means the rig.
    given = {
        name: value
        for name, value in values.items()
        if value is not None
        and (name == "lights" or isinstance(value, Material) or not _is_empty(value))
    }
    in_order = sorted(given, key=lambda name: SECTIONS.index(name) if name in SECTIONS else -1)
    return {name: given[name] for name in in_order}


def _parameter(value: object) -> Any:
    """Return a uniform's value, with any picture's name as a path that works from any folder."""
    if isinstance(value, Texture):  # a sampler has no use for its other settings
        names = "clamp", "wrap", "filter", "mipmaps"
        sampling = {
            name: own for name in names if (own := getattr(value, name)) != getattr(Texture, name)
        }
        return {"path": _parameter(value.path), **sampling} if sampling else _parameter(value.path)
    if isinstance(value, list | tuple):
        return list(map(_parameter, value))
    if isinstance(value, str | os.PathLike) and os.path.isdir(value):  # noqa: PTH112
        return File().parse(value)
    is_file = isinstance(value, str) and "." in value and os.path.isfile(value)  # noqa: PTH113
    if is_file or is_sampler_file(value) or isinstance(value, os.PathLike):
        path = File().parse(value)
        # The reader would not know it for a path.
        return path if is_sampler_file(path.name) else path.as_posix()
    return value


def _macro(value: object) -> object:
    """A shader gets any other kind of value as its text."""
    return value if type(value) in (bool, int, float, str) else str(value)


def _is_empty(value: object) -> bool:
    if isinstance(value, Settings):
        return not _given(value)
    return isinstance(value, dict | list | tuple) and not value
