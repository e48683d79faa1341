"""Giving a model the materials that its `mtllib` and `usemtl` statements ask for."""

import re
from pathlib import Path

from renderer.errors import plural
from renderer.formats.files.signatures import impostor
from renderer.formats.models.model_files import ModelFiles, listing
from renderer.formats.models.names import match_names, unquoted, without_comment
from renderer.formats.mtl.maps import MapStatement
from renderer.formats.mtl.materials import Definition, find_map, make_materials
from renderer.scene.mesh import Mesh

MAX_LIBRARY_BYTES = 256 << 20

_LIBRARY_NAME = re.compile(r"""(?i)"[^"]*"|'[^']*'|\S.*?(?:\.mtl(?!\S)|$)""")
_NO_MATERIAL = ("", "(null)", "none", "default")  # what exporters write for faces that have none


def attach_materials(mesh: Mesh, statements: list[str], files: ModelFiles) -> None:
    """Set `mesh.materials`, and point each part at its own, or at none if it cannot be found."""
    problems_before = len(files.problems)
    definitions = _read_libraries(statements, files)
    explained = not definitions and len(files.problems) > problems_before

    wanted = list(dict.fromkeys(part.material for part in mesh.parts if part.material is not None))
    meant: dict[str | None, str] = _meant(wanted, definitions)
    missing = [
        repr(name) for name in wanted if name not in meant and name.lower() not in _NO_MATERIAL
    ]
    if missing and not explained:
        cause = "no library defines" if statements else "there is no 'mtllib' for"
        files.report("faulty", f"{cause} the {plural(len(missing), 'material')} {listing(missing)}")
    mesh.parts = [part._replace(material=meant.get(part.material)) for part in mesh.parts]
    used = {part.material for part in mesh.parts}
    mesh.materials = make_materials(definitions, used, files, coloured=mesh.colors is not None)


def find_textures(statements: list[str], wanted: list[str], files: ModelFiles) -> None:
    """Add to `files.sources` what `attach_materials` would, and decode nothing."""
    definitions = _read_libraries(statements, files)
    for name in _meant(wanted, definitions).values():
        for found in (*definitions[name].maps.values(), *definitions[name].extras.values()):
            if isinstance(found, MapStatement):
                find_map(found, files)


def _meant(wanted: list[str], definitions: dict[str, Definition]) -> dict[str | None, str]:
    """Return the material for each name. A library's only one is for a model that names none."""
    if len(definitions) == 1 and not any(wanted):
        return dict.fromkeys([None, ""], *definitions)
    return dict(match_names(wanted, definitions).items())


def _read_libraries(statements: list[str], files: ModelFiles) -> dict[str, Definition]:
    paths = [path for statement in statements for path in _find_libraries(statement, files)]
    if statements and not paths:  # a model and its library are often renamed together
        path = files.find(f"{files.model.stem}.mtl", files.folder)
        paths = [path] if path else []
    definitions: dict[str, Definition] = {}
    for path in dict.fromkeys(paths):
        for name, definition in _read_library(path, files).items():
            definitions.setdefault(name, definition)  # the first library to define a name wins
    return definitions


def _find_libraries(statement: str, files: ModelFiles) -> list[Path]:
    """Return the files that a statement names: one whose name has blanks, or several."""
    listed = without_comment(statement)
    has_suffix = ".mtl" in listed.lower()
    words = _LIBRARY_NAME.findall(listed) if has_suffix else listed.split()
    names = [unquoted(word).replace("\\ ", " ") for word in words]
    if len(names) < 2 or not any(files.find(name, files.folder) for name in names):
        if whole := files.find(unquoted(statement), files.folder):
            return [whole]
        names = names if has_suffix else [unquoted(listed)]
    paths = []
    for name in filter(None, names):
        if path := files.find(name, files.folder):
            paths.append(path)
        else:
            files.report_missing("material library", name, files.folder, str(files.model))
    return paths


def _read_library(path: Path, files: ModelFiles) -> dict[str, Definition]:
    from renderer.formats.mtl.parser import LibraryParser

    try:
        cause: str | None = f"it is over the limit of {MAX_LIBRARY_BYTES >> 20} MiB"
        if path.stat().st_size <= MAX_LIBRARY_BYTES:
            cause = impostor(path)
        if cause is None:
            return LibraryParser(path, files).materials
    except OSError as error:
        cause = f"cannot read it: {error.strerror}"
    files.report("unreadable", cause, path)
    return {}
