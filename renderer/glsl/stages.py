"""One stage of a program, read and turned into core GLSL whose every uniform can be set by name."""

import functools
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from renderer import bundled
from renderer.glsl.attributes import attribute_feeds
from renderer.glsl.declarations import (
    Declaration,
    declarations,
    is_used,
    restated,
    statement,
    without_block,
)
from renderer.glsl.dialects import to_core
from renderer.glsl.flow.follow import Flow, follow
from renderer.glsl.hosts import with_host_supplies
from renderer.glsl.inputs import Feed
from renderer.glsl.preprocess import Preprocessor
from renderer.glsl.source import Driver, Line, Reader, text_of
from renderer.scene.shaders import Shaders

# The macros under which a stage is read when no pass has been planned yet.
FIRST_PASS = {"LIGHT_COUNT": 1, "RENDERER_FRAGMENT": True}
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
            flow_of = functools.partial(_with_fragments, lines, shaders, reader)
            attributes = attribute_feeds(lines, dict(shaders.bind), flow_of)
            unfed = {
                found.name
                for found in declarations(lines)
                if found.storage == "in" and found.line.is_users and found.spelled not in attributes
            }
            lines = restated(lines, functools.partial(_as_uniform, unfed))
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


def _as_uniform(unfed: set[str], found: Declaration) -> str | None:
    return statement(found, "uniform") if found.storage == "in" and found.name in unfed else None


def _with_fragments(lines: Sequence[Line], shaders: Shaders, reader: Reader) -> Flow | None:
    frag = shaders.frag and read_stage("frag", shaders.frag, shaders, reader, FIRST_PASS)
    return follow({"vert": lines, "frag": frag.lines} if frag else {"vert": lines})
