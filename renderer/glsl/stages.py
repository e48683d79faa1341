"""One stage of a program, read and turned into core GLSL whose every uniform can be set by name."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from renderer import bundled
from renderer.glsl import meanings
from renderer.glsl.conventions import ATTRIBUTES
from renderer.glsl.declarations import (
    Declaration,
    declarations,
    is_used,
    restated,
    statement,
    without_block,
)
from renderer.glsl.dialects import to_core
from renderer.glsl.hosts import is_supplied, with_host_supplies
from renderer.glsl.inputs import Feed, bound_input
from renderer.glsl.preprocess import Preprocessor
from renderer.glsl.source import Driver, Line, Reader, text_of
from renderer.glsl.words import words_of
from renderer.scene.shaders import Shaders

_UNSUPPORTED = {
    r"[iu]?image\w+": "images",
    r"atomic_uint": "atomic counters",
    r"[iu]sampler\w+|sampler(1D|Buffer|2DMS|2DRect|Cube\w|2DArray\w)\w*": "samplers of this type",
}


class StageText(NamedTuple):
    version: int
    lines: list[Line]
    included: frozenset[Path]
    # The macros that its #if lines ask about, and that it leaves to its host.
    tested: frozenset[str]
    depends_on_pass: bool  # some are ours, so other passes may read other lines
    attributes: dict[str, Feed]  # what feeds each of the user's, by its name in the text
    unfed_attributes: frozenset[str]  # these have been made uniforms, so that they can be set

    @property
    def users(self) -> list[Line]:
        return [line for line in self.lines if line.is_users]


def reader_for(shaders: Shaders, driver: Driver | None = None) -> Reader:
    lighting = (
        shaders.lighting
        if isinstance(shaders.lighting, Path)
        else bundled.lighting_models()[shaders.lighting]
    )
    return Reader(shaders.include, {"LIGHTING": lighting}, driver or Driver())


def read_stage(
    kind: str, path: Path, shaders: Shaders, reader: Reader, features: Mapping[str, object]
) -> StageText:
    """`features` are the pass's macros.

    A stage that asks about none of them is read once for all passes.
    """
    known: StageText | None = reader.remembered.get((kind, path))
    if known is None:
        known = _read(kind, path, shaders, reader, features)
        if not known.depends_on_pass:
            reader.remembered[kind, path] = known
    return known


def _read(
    kind: str, path: Path, shaders: Shaders, reader: Reader, features: Mapping[str, object]
) -> StageText:
    preprocessor = Preprocessor(reader, kind, shaders, features)
    common = path.with_stem("Common")  # Shadertoy puts its Common tab before each of the others
    lines = (
        preprocessor.read(common)
        if re.fullmatch(r"Image|Buffer ?[A-D]", path.stem) and reader.has(common)
        else []
    )
    version, lines = to_core(lines + preprocessor.read(path), kind, reader.driver.newest)
    attributes: dict[str, Feed] = {}
    unfed: set[str] = set()
    if any(line.is_users for line in lines):
        lines = with_host_supplies(lines, kind, shaders)
        _refuse_unsupported(lines)
        lines = restated(lines, _loosened)
        if kind == "vert":
            lines = restated(
                lines, lambda found: _attribute(found, lines, dict(shaders.bind), attributes, unfed)
            )
    included, tested = frozenset(preprocessor.included), frozenset(preprocessor.names_tested)
    if "mainImage" in text_of(lines):  # so it is not glslViewer's, whatever its macros are called
        tested = frozenset()
    return StageText(
        version,
        lines,
        included,
        tested - preprocessor.names_defined,
        preprocessor.depends_on_pass,
        attributes,
        frozenset(unfed),
    )


def _refuse_unsupported(lines: Sequence[Line]) -> None:
    for found in declarations(lines):
        if found.storage == "buffer":
            raise found.line.error(f"storage buffers, such as '{found.type}', are not supported")
        for pattern, what in _UNSUPPORTED.items():
            if re.fullmatch(pattern, found.type) and is_used(found, lines):
                raise found.line.error(f"{what} are not supported: {found.type} {found.name}")


def _loosened(found: Declaration) -> str | None:
    """A user's uniform block becomes uniforms that can be set one by one."""
    if found.storage != "uniform" or found.members is None or not found.line.is_users:
        return None
    return without_block(found)


def _attribute(
    found: Declaration,
    lines: Sequence[Line],
    bind: Mapping[str, str],
    fed: dict[str, Feed],
    unfed: set[str],
) -> str | None:
    """Note what feeds an attribute. One that the mesh has nothing for is restated as a uniform."""
    if found.storage != "in" or not found.line.is_users:
        return None
    feed = _attribute_feed(found, lines, bind)
    if feed and feed.input in ATTRIBUTES:
        if not re.fullmatch(r"float|vec\d", found.type + found.array):
            raise found.line.error(
                f"the attribute '{found.name}' must be a float, vec2, vec3 or vec4"
            )
        fed[found.spelled] = feed
        return None
    unfed.add(found.name)
    return statement(found, "uniform")


def _attribute_feed(
    found: Declaration, lines: Sequence[Line], bind: Mapping[str, str]
) -> Feed | None:
    if found.name in bind:
        return Feed(bound_input(found, found.type, bind[found.name]).input, "bound")
    if meaning := meanings.of_vertex(found.name, found.type + found.array, ATTRIBUTES):
        return Feed(meaning.input, "name" if meaning.exact or is_supplied(found.name) else "guess")
    if not re.fullmatch(r"float|vec\d", found.type + found.array) or meanings.NOT_OF_A_MESH & {
        *words_of(found.name)
    }:
        return None
    if found.location is not None:
        return Feed(list(ATTRIBUTES)[found.location], "guess") if found.location < 5 else None
    is_placed = re.search(
        rf"\bgl_Position\s*=[^;]*\*\s*(vec4\s*\(\s*)?{found.spelled}\b", text_of(lines)
    )
    return Feed("positions", "guess") if is_placed and found.type in ("vec3", "vec4") else None
