"""Writing a scene file. One that is already there keeps its comments, and the spelling of what has not changed."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import tomlkit

from renderer.formats.atomic import replacing
from renderer.formats.edits import with_edits_kept
from renderer.formats.scene_file import VERSION, parse_scene, read_text, unread_mesh
from renderer.formats.sidecars import write_mesh, write_pixels
from renderer.scene.lights import Light
from renderer.scene.material import Material, Texture
from renderer.scene.mesh import Mesh
from renderer.scene.scene import Scene
from renderer.scene.settings import Settings

_SECTIONS = ("camera", "lights", "objects")


def save_scene(scene: Scene, path: str | os.PathLike[str]) -> None:
    """Write the settings that were given. Meshes and textures that no file holds get one beside the scene."""
    write_scene(with_edits_kept(scene), Path(path))


def write_scene(scene: Scene, path: Path) -> None:
    """Do as `save_scene` does, for a scene whose meshes are as their files have them."""
    path = path.absolute()
    new = {"version": VERSION, **_plain(scene, path.parent)}
    text = read_text(path) if path.exists() else ""
    old = _plain(parse_scene(text, path, unread_mesh), path.parent)
    document = tomlkit.parse(text)
    _merge(document, {"version": document.get("version"), **old}, new, top=True)
    with replacing(path) as scratch:
        scratch.write_text(tomlkit.dumps(document), encoding="utf-8")


def _plain(value: Any, folder: Path) -> Any:
    """Return scene data as TOML's values."""
    if isinstance(value, Mesh):
        value = value.path or write_mesh(value, folder)
    elif isinstance(value, Texture):
        rest = {name: own for name, own in vars(value).items() if name not in ("pixels", "path")}
        file = value.path or write_pixels(value.pixels, folder)
        value = {"path": file, **rest} if rest else file
    elif isinstance(value, np.ndarray) and value.ndim > 1 and value.dtype in ("u1", "u2"):
        value = write_pixels(np.atleast_3d(value), folder)  # a sampler parameter
    elif isinstance(value, Settings):
        value = _given(value)
    if isinstance(value, Path):
        return Path(os.path.relpath(value, folder) if value.drive == folder.drive else value).as_posix()
    if isinstance(value, Mapping):
        return {name: _plain(own, folder) for name, own in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item, folder) for item in value]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def _given(group: Settings) -> dict[str, Any]:
    values = ({"type": group.type} if isinstance(group, Light) else {}) | vars(group)
    # An empty list of lights means none, where no list means the rig.
    given = {
        name: value
        for name, value in values.items()
        if value is not None and (name == "lights" or isinstance(value, Material) or not _is_empty(value))
    }
    return dict(sorted(given.items(), key=lambda item: _SECTIONS.index(item[0]) if item[0] in _SECTIONS else -1))


def _is_empty(value: Any) -> bool:
    return not vars(value) if isinstance(value, Settings) else isinstance(value, dict | list | tuple) and not value


def _merge(table: Any, old: dict[str, Any], new: dict[str, Any], top: bool = False) -> None:
    """Change a TOML table that means `old` to mean `new`, touching as little as possible."""
    for name in [name for name in table if name not in new]:
        del table[name]
    for name, value in new.items():
        before = old.get(name) if name in table else None
        if value == before:
            continue
        if isinstance(value, dict) and isinstance(before, dict):
            _merge(table[name], before, value)
        elif name in _SECTIONS and top and value and before and isinstance(table[name], list):
            _merge_tables(table[name], list(before), value)
        elif top and name in _SECTIONS and value:
            table[name] = _table(value) if isinstance(value, dict) else tomlkit.item([_table(item) for item in value])
        else:
            table[name] = _inline(value)


def _merge_tables(tables: Any, old: list[dict[str, Any]], new: list[dict[str, Any]]) -> None:
    while len(old) > len(new):  # a comment goes with the entry that was removed
        gone = next((index for index, entry in enumerate(new) if entry != old[index]), len(new))
        del old[gone], tables[gone]
    for table, before, after in zip(tables, old, new, strict=False):
        _merge(table, before, after)
    for entry in new[len(old) :]:
        tables.append(_inline(entry) if isinstance(tables, tomlkit.items.Array) else _table(entry))


def _table(values: dict[str, Any]) -> Any:
    table = tomlkit.table()
    table.update({name: _inline(value) for name, value in values.items()})
    return table


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update({name: _inline(own) for name, own in value.items()})
    return table
