"""Which files a model or a scene file will read, found with no geometry or picture decoded.

Nothing here raises for a bad file: one that cannot be loaded still names files that must not be
lost.
"""

import contextlib
import html
import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from renderer.errors import RendererError
from renderer.formats.files.blocks import read_blocks, regular
from renderer.formats.files.text import decoded, encoding_of
from renderer.formats.inputs import is_scene_file
from renderer.formats.models.model_files import ModelFiles
from renderer.formats.models.names import clean_name, unquoted
from renderer.formats.scenes.reader import parse_scene, quoted_paths, read_text, unread_mesh
from renderer.formats.sources import note_scene_file
from renderer.scene.mesh import Mesh
from renderer.scene.scene import Object, Scene

_REST_OF_STATEMENT = re.compile(rb"(?:[^\n]*\\[ \t\r]*\n)*+[^\n]*")  # a backslash continues a line
_MATERIAL_STATEMENT = re.compile(rb"(?im)^(mtllib|usemtl|usemat)\b(.*)")
_GLTF_URI = re.compile(rb'"uri"\s*:\s*("(?!data:)(?:[^"\\]|\\.)*+")')
_COLLADA_PICTURE = re.compile(rb"<(?:init_from|ref)>([^<]*\.[^<]*)<")
_PICTURE_SUFFIX = re.compile(rb"\.(?i:png|jpe?g|tga|bmp|tiff?|webp|gif|dds|hdr|exr)")
_NOT_IN_A_NAME = re.compile(rb'[\0-\x1f"]')
_COLLADA_FILE = re.compile(rb'(?:url|target)="([^"#]+)#')


def skim_inputs(paths: Sequence[Path], assets: Sequence[Path] = ()) -> Scene:
    """Return the scene that `open_inputs` would, with meshes that hold only their `sources`."""
    scenes = [_skim_scene_file(path, assets) for path in paths if is_scene_file(path)]
    first, *others = scenes or [Scene()]
    first.assets = (*first.assets, *assets)
    first.objects += [obj for other in others for obj in other.objects]
    first.objects += [
        Object(skim_model(path, first.assets)) for path in paths if not is_scene_file(path)
    ]
    return first


def skim_model(path: Path, assets: Iterable[Path] = ()) -> Mesh:
    files = ModelFiles(path, assets)
    skim = _SKIMS.get(path.suffix.lower())
    with contextlib.suppress(RendererError, OSError, ValueError):
        if skim and path.is_file():
            skim(files)
    mesh = unread_mesh(path)
    mesh.sources = list(files.sources)
    return mesh


def _skim_scene_file(path: Path, assets: Sequence[Path]) -> Scene:
    text = ""
    try:
        text = read_text(path)
        scene = parse_scene(text, path, lambda mesh, folders: skim_model(mesh, [*folders, *assets]))
    except RendererError:  # any string in it may be the name of a file, or of a folder of assets
        named = quoted_paths(text, path)
        folders = [*assets, *filter(os.path.isdir, named)]
        scene = Scene(skim_model(file, folders) for file in named)
    note_scene_file(scene, path)
    return scene


def _skim_obj(files: ModelFiles) -> None:
    lines = b"\n".join(
        line for block in read_blocks(files.model) for line in _lines_with_an_m(block)
    )
    if statements := _MATERIAL_STATEMENT.findall(regular(b"\n" + lines + b"\n")):
        from renderer.formats.mtl.libraries import find_textures

        encoding = encoding_of(b"\n".join(dict.fromkeys(text for _, text in statements)))
        names = [
            (keyword.lower(), clean_name(text.decode(encoding)))
            for keyword, text in dict.fromkeys(statements)
        ]
        libraries = [name for keyword, name in names if keyword == b"mtllib"]
        wanted = [unquoted(name) for keyword, name in names if keyword != b"mtllib"]
        find_textures(libraries, wanted, files)


def _lines_with_an_m(block: bytes) -> Iterator[bytes]:
    """Geometry has none, and a search for one byte runs at the speed of memory."""
    for letter in (b"m", b"M"):
        end = 0
        while (found := block.find(letter, end)) >= 0:
            rest = _REST_OF_STATEMENT.match(block, found)
            assert rest  # it matches an empty text too
            end = rest.end()
            yield block[block.rfind(b"\n", 0, found) + 1 : end]


def _skim_gltf(files: ModelFiles) -> None:
    with files.model.open("rb") as file:
        start = file.read(20)
        json_bytes = int.from_bytes(start[12:16], "little") if start.startswith(b"glTF") else -1
        header = start + file.read(json_bytes)
    for uri in dict.fromkeys(_GLTF_URI.findall(header)):  # which also works on JSON that is cut off
        with contextlib.suppress(RendererError, ValueError):
            files.find_uri(json.loads(uri))


def _skim_ply(files: ModelFiles) -> None:
    from renderer.formats.ply.header import read_header

    _find_all(read_header(files.model).textures, files)


def _skim_collada(files: ModelFiles) -> None:
    text = files.model.read_bytes()
    names = [*_COLLADA_PICTURE.findall(text), *_COLLADA_FILE.findall(text)]
    _find_all([html.unescape(name.decode(errors="replace")).strip() for name in names], files)


def _skim_any(files: ModelFiles) -> None:
    """Take whatever looks like a picture's name. These formats do not compress their texts."""
    data = files.model.read_bytes()
    ends = (found.end() for found in _PICTURE_SUFFIX.finditer(data))
    names = {_NOT_IN_A_NAME.split(data[max(end - 260, 0) : end])[-1] for end in ends}
    _find_all([decoded(name) for name in sorted(names)], files)


def _find_all(names: list[str], files: ModelFiles) -> None:
    for name in names:
        with contextlib.suppress(RendererError):
            files.find_uri(name)


_SKIMS = {
    ".obj": _skim_obj,
    ".ply": _skim_ply,
    ".gltf": _skim_gltf,
    ".glb": _skim_gltf,
    ".dae": _skim_collada,
    **dict.fromkeys((".fbx", ".3ds", ".lwo", ".md2", ".ms3d", ".x"), _skim_any),
}
