"""Scene files: TOML whose keys are the settings of renderer.scene."""

import contextlib
import os
import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from renderer.errors import RendererError, SettingError, excerpt
from renderer.formats.arguments import as_path
from renderer.formats.files.progress import Progress
from renderer.formats.files.text import decoded
from renderer.formats.scenes.versions import VERSIONS, upgrade_from_1
from renderer.formats.shapes import is_shape
from renderer.formats.sources import is_picture_name, is_sampler_file, note_scene_file
from renderer.scene import kinds
from renderer.scene.environments import BUNDLED
from renderer.scene.mesh import Mesh
from renderer.scene.scene import Object, Scene
from renderer.scene.shaders import STAGES

MAX_BYTES = 64 << 20

_MAX_DOTS = 32  # tomllib takes memory by the square of a key's parts
_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_LONG_KEY = re.compile(rf"(?:\.{_KEY_PART}){{{_MAX_DOTS + 1}}}")
_PATH_KEYS = ("mesh", *STAGES, "post", "include", "assets", "path", "sound")
_ADVICE = {
    r"\\": "write paths with / or in single quotes",
    "[\u201c\u201d\u2018\u2019]": "use straight quotes",
    "\xa0": "the line holds a no-break space",
}


def load_scene(
    path: str | os.PathLike[str], *, assets: Iterable[Path] = (), progress: Progress | None = None
) -> Scene:
    """Read a scene file, with its meshes and textures.

    Paths in it are relative to the file. A mesh that it names twice is read once.

    Args:
        path: A TOML file, whose keys are the settings of `Scene`.
        assets: More folders that its models may read materials and textures from.
        progress: Called with the fraction done, as each mesh is read.

    Raises:
        RendererError: The file, or a mesh that it names, cannot be used. The message says why.
    """
    from renderer.formats.load import load

    path = as_path(path, "the path of a scene file")
    meshes: dict[Path, Mesh] = {}

    def mesh_at(file: Path, folders: Iterable[Path]) -> Mesh:
        if file not in meshes:
            meshes[file] = load(file, assets=[*folders, *assets], progress=progress)
        return meshes[file]

    scene = parse_scene(read_text(path), path, mesh_at)
    if assets:
        scene.assets = (*scene.assets, *assets)
    _read_textures(scene)
    note_scene_file(scene, path)
    return scene


def read_text(path: Path) -> str:
    try:
        if not path.is_file() or path.stat().st_size > MAX_BYTES:
            too_large = f"not a scene file of {MAX_BYTES >> 20} MiB or less"
            raise RendererError(f"{path}: {too_large if path.exists() else 'no such file'}")
        data = path.read_bytes()
    except OSError as error:
        raise RendererError(f"{path}: cannot read it: {error.strerror}") from error
    return re.sub(r"\r+\n?", "\n", decoded(data))


def parse_scene(text: str, path: Path, mesh_at: Callable[[Path, Iterable[Path]], Mesh]) -> Scene:
    """Return the scene that `text` describes. `mesh_at` takes a path and the asset folders."""
    if long_key := _LONG_KEY.search(text):
        line = text.count("\n", 0, long_key.start()) + 1
        raise RendererError(f"{path}:{line}: a key is over the limit of {_MAX_DOTS} dots")
    try:
        table = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise _syntax_error(str(error), text, path) from None
    version = table.pop("version", VERSIONS[-1])
    if kinds.numbers(version) not in [(known,) for known in VERSIONS]:
        raise RendererError(
            f"{path}: it has version {version!r}, "
            f"and this release reads up to version {VERSIONS[-1]}"
        )
    table = _with_paths(table, path.absolute().parent)
    entries = table.pop("objects", [])
    where = ""
    try:
        scene = Scene(**table)
        for number, entry in enumerate(entries if isinstance(entries, list) else [entries], 1):
            where = f"object {number}: "
            if not isinstance(entry, dict):
                raise SettingError("expected a table, under [[objects]]")
            settings = {key: value for key, value in entry.items() if key != "mesh"}
            obj = Object(unread_mesh(path), **settings)
            if not isinstance(entry.get("mesh"), Path):
                raise SettingError('it needs mesh = "FILE"')
            obj.mesh = mesh_at(entry["mesh"], scene.assets)
            scene.objects.append(obj)
    except SettingError as error:
        place = _line_of(str(error), text, len(scene.objects) if where else None)
        raise SettingError(f"{path}{place}: {where}{error}") from None
    if kinds.numbers(version) == (1,):
        upgrade_from_1(scene, path)
    return scene


def unread_mesh(file: Path, _: Iterable[Path] = ()) -> Mesh:
    """Stand in for a mesh, where only its path matters."""
    return Mesh([[0, 0, 0]], path=file)


def quoted_paths(text: str, path: Path) -> list[Path]:
    """Return each string of a scene file as the path that it may be.

    The text need not be valid TOML.
    """
    strings = {
        match[2] for match in re.finditer(r"""(["'])([^\0\n]+?)(?:\1|$)""", text, re.MULTILINE)
    }
    return [_with_paths(string, path.absolute().parent, "path") for string in sorted(strings)]


def _with_paths(value: object, folder: Path, key: str = "", in_parameters: bool = False) -> Any:
    """Return TOML's values with every path made absolute."""
    if isinstance(value, Mapping):
        if key in ("defines", "bind"):
            return value
        inside = in_parameters or key == "parameters"
        return {name: _with_paths(own, folder, name, inside) for name, own in value.items()}
    if isinstance(value, list):
        return [_with_paths(item, folder, key, in_parameters) for item in value]
    if not isinstance(value, str) or not value or "\0" in value:
        return value
    if key == "mesh" and is_shape(Path(value)):
        return Path(Path(value).name)
    if key == "watch" and not in_parameters:
        return value if Path(value).is_absolute() else f"{folder}/{value}"
    if not _is_path(value, folder, key, in_parameters):
        return value
    expanded = os.path.expanduser(value.replace("\\", "/"))  # noqa: PTH111
    return Path(os.path.normpath(folder / expanded))


def _is_path(text: str, folder: Path, key: str, in_parameters: bool) -> bool:
    """Tell whether a string of a scene file names a file or a folder."""
    if in_parameters:
        return is_sampler_file(text) or os.path.isdir(folder / text)  # noqa: PTH112
    if key == "environment":
        is_folder = text not in BUNDLED and os.path.isdir(folder / text)  # noqa: PTH112
        return is_folder or is_picture_name(text) or "/" in text
    if key == "lighting":
        return bool(Path(text).suffix)
    return key in _PATH_KEYS or key.endswith("_map")


def _read_textures(scene: Scene) -> None:
    materials = [
        material
        for obj in scene.objects
        for material in (obj.material, *obj.materials.values())
        if material
    ]
    textures = [
        texture for material in materials for texture in material.maps().values() if texture.path
    ]
    if textures:
        from renderer.formats.images.reader import read_each
        from renderer.formats.images.texture_files import warn_if_animated

        paths = list({texture.path for texture in textures if texture.path})
        pixels = dict(zip(paths, read_each(paths), strict=True))
        for texture in textures:
            if isinstance(found := pixels[texture.path or Path()], RendererError):
                raise found
            texture.pixels = found
        for path in paths:
            warn_if_animated(path)


def _syntax_error(message: str, text: str, path: Path) -> RendererError:
    if not (place := re.search(r" \(at line (\d+), column \d+\)", message)):
        return RendererError(f"{path}: not TOML: {message}")
    line = text.split("\n")[int(place[1]) - 1].strip()
    advice = "".join(f"; {words}" for sign, words in _ADVICE.items() if re.search(sign, line))
    return RendererError(
        f"{path}:{place[1]}: {message[: place.start()]}{advice}", f"    {excerpt(line)}"
    )


def _line_of(message: str, text: str, object_index: int | None) -> str:
    """Return ":LINE" for the key that a setting's error names. tomllib keeps no positions."""
    named = re.search(r"unknown key '(.*?)'|unknown (type)|(\w+) = ", message)
    key = re.escape(next(filter(None, named.groups()), "")) if named else None
    start = 0
    with contextlib.suppress(IndexError):
        if object_index is not None:
            headers = list(re.finditer(r"(?m)^\s*\[\[\s*objects", text))
            start = headers[object_index].end()
    assignment = re.compile(rf"(?m)^[^#\n]*?(?<![\w-])\"?{key}\"?\s*[]=.]")
    found = list(assignment.finditer(text, start)) if key else []
    if (len(found) > 1 and object_index is None) or not (found or start):
        return ""  # a wrong line is worse than none
    line = text.count("\n", 0, found[0].end() if found else start) + 1
    return f":{line}"
