"""Sorting a batch's files: those that get a picture, those in every picture, and the rest."""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from renderer.errors import RendererError
from renderer.formats.arguments import as_path
from renderer.formats.load import MESH_SUFFIXES
from renderer.glsl.roles import holds_shaders, role_of, with_partners
from renderer.scene.shaders import STAGES

Inputs = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


class SortedInputs(NamedTuple):
    each: list[Path]  # gets a picture
    shared: list[Path]  # is in every picture
    others: list[Path]  # lies in a folder that was given, and is not drawn
    partners: dict[Path, list[Path]]  # by whole path, a shader's other stages that have other names


def sort_inputs(inputs: Inputs, reference: Path | None = None) -> SortedInputs:
    """Shaders get a picture each, on the models.

    But one shader with many models is the shader of them all.

    A `reference` that is a shader is one more of them, and makes the rest answers to be marked.
    """
    is_marking = reference is not None and holds_shaders(reference)
    files: list[Path] = []
    others: list[Path] = []
    if isinstance(inputs, str) or not isinstance(inputs, Iterable):
        inputs = [inputs]
    for given in inputs:
        path = as_path(given, "the paths of files or folders, which each worker reads")
        drawn, rest = _within(path, is_marking) if path.is_dir() else ([path], [])
        files += drawn
        others += rest
    if reference and is_marking:
        files.insert(0, reference)
    shaders = _one_of_each_program([path for path in files if holds_shaders(path)])
    models = [path for path in files if not holds_shaders(path)]
    if is_marking:
        partners = _partners_by_folder(shaders[1:])
        joined = {path for stages in partners.values() for path in stages}
        programs = [path for path in shaders if path.absolute() not in joined]
        return SortedInputs(programs, models, others, partners)
    if not shaders or (len(shaders) == 1 and len(models) > 1):
        return SortedInputs(models, shaders, others, {})
    return SortedInputs(shaders, models, others, {})


def _within(folder: Path, shaders_first: bool) -> tuple[list[Path], list[Path]]:
    """Return a folder's meshes or its shaders, whichever it has first; and then its other files."""
    # Hidden ones include the "._" twin that macOS gives each file in an archive.
    visible = (
        path
        for path in folder.rglob("*")
        if not any(part[0] == "." for part in path.relative_to(folder).parts)
    )
    files = sorted(path for path in visible if not path.is_dir())
    meshes = [path for path in files if path.suffix.lower() in MESH_SUFFIXES]
    drawn = meshes
    if shaders_first or not meshes:
        drawn = [path for path in files if holds_shaders(path) and role_of(path)] or meshes
    if not drawn:
        raise RendererError(f"{folder}: there are no meshes or shaders in this folder")
    return drawn, sorted(set(files) - set(drawn))


def _one_of_each_program(shaders: list[Path]) -> list[Path]:
    """Stages that share a name are one program, which goes by its fragment shader if it has one."""
    programs: dict[str, Path] = {}
    for path in shaders:
        stages = with_partners(path) if path.is_file() else {}
        chosen = stages.get("frag") or stages.get("vert") or path
        programs.setdefault(os.path.normpath(chosen.absolute()), chosen)
    return list(programs.values())


def _partners_by_folder(programs: list[Path]) -> dict[Path, list[Path]]:
    """A folder with one file for each stage is one answer, whatever the files are called.

    Return the other stages of each such answer, by its fragment shader.
    """
    folders = defaultdict(list)
    for path in programs:
        if path.is_file():
            folders[path.absolute().parent].append(with_partners(path.absolute()))
    partners = {}
    for pieces in folders.values():
        stages = {role: path for piece in pieces for role, path in piece.items()}
        has_each_once = len(stages) == sum(map(len, pieces))
        is_a_program = "frag" in stages and stages.keys() <= STAGES.keys()
        if len(pieces) > 1 and has_each_once and is_a_program:
            frag = stages["frag"]
            partners[frag] = [path for path in stages.values() if path != frag]
    return partners
