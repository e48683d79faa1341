"""One stage of a program, read and turned into core GLSL whose every uniform can be set by name."""

import functools
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from renderer import bundled
from renderer.errors import ShaderError
from renderer.formats.shadertoy import COMMON, main_tab
from renderer.glsl import supplies
from renderer.glsl.channels import Channel, Channels
from renderer.glsl.declarations import (
    Declaration,
    declarations,
    is_used,
    restated,
    statement,
    without_block,
)
from renderer.glsl.dialects import to_core
from renderer.glsl.hosts import Hosts
from renderer.glsl.inputs import Feed
from renderer.glsl.preprocess import Preprocessor
from renderer.glsl.projects import isf, vscode
from renderer.glsl.projects.defaults import with_defaults
from renderer.glsl.projects.shadertoy import tab_beside
from renderer.glsl.projects.wiring import last_frame_channels, shadertoy_channels
from renderer.glsl.source import Driver, Line, Reader, text_of
from renderer.glsl.tokens import mentions
from renderer.scene.shaders import Shaders

if TYPE_CHECKING:  # the stock shaders need none of it, and start sooner without
    from renderer.glsl.flow.follow import Flow

# The macros under which a stage is read when no pass has been planned yet.
FIRST_PASS = {"LIGHT_COUNT": 1, "RENDERER_FRAGMENT": True}
_UNSUPPORTED = {
    r"[iu]?image\w+": "images",
    r"atomic_uint": "atomic counters",
    r"[iu]sampler\w+|sampler(1D\w|Buffer|2DMS|2DRect|Cube\w|2DArray\w)\w*": "samplers of this type",
}


class StageText(NamedTuple):
    version: int
    lines: list[Line]
    included: frozenset[Path]
    # The macros that its #if lines ask about, and that it leaves to its host.
    tested: frozenset[str]
    depends_on_pass: bool  # some are ours, so other passes may read other lines
    attributes: Mapping[str, Feed] = {}  # what feeds each of the user's, by its name in the text
    # These have been made uniforms, so that they can be set.
    unfed_attributes: frozenset[str] = frozenset()
    channels: Mapping[str, Channel] = {}
    passes: tuple[isf.IsfPass, ...] = ()  # in which ISF runs it
    # The uniforms of the host that runs it, whether or not it uses them.
    hosts_names: frozenset[str] = frozenset()

    @property
    def users(self) -> list[Line]:
        return [line for line in self.lines if line.is_users]


# The stages that each reader has read, by their kind and their file.
_ALREADY_READ: WeakKeyDictionary[Reader, dict[tuple[str, Path], StageText]] = WeakKeyDictionary()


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
    stages = _ALREADY_READ.setdefault(reader, {})
    known = stages.get((kind, path))
    if known is None:
        known = _read(kind, path, shaders, reader, features)
        if not known.depends_on_pass:
            stages[kind, path] = known
    return known


def _read(
    kind: str, path: Path, shaders: Shaders, reader: Reader, features: Mapping[str, object]
) -> StageText:
    path = main_tab(path)
    preprocessor = Preprocessor(reader, kind, shaders, features)
    lines = _preprocessed(kind, path, preprocessor, reader)
    if defines := _missed_defines(lines, preprocessor):
        preprocessor = Preprocessor(reader, kind, shaders, features)
        preprocessor.predefine(defines)
        lines = _preprocessed(kind, path, preprocessor, reader)
    hosts = preprocessor.hosts
    stage = StageText(
        version=0,
        lines=lines,
        included=frozenset(preprocessor.included),
        tested=frozenset(preprocessor.names_tested - preprocessor.names_defined),
        depends_on_pass=preprocessor.depends_on_pass,
    )
    if not stage.users:
        version, lines = to_core(lines, kind, reader.driver.newest)
        return stage._replace(version=version, lines=lines)

    if hosts.entered:  # so it is not glslViewer's, whatever its macros are called
        names = (found.name for found in hosts.entered.declared if found.storage == "uniform")
        stage = stage._replace(tested=frozenset(), hosts_names=frozenset(names))
    header = isf.header_for(hosts, shaders, reader)
    stated = header.channels | vscode.stated_channels(lines, path, reader)
    lines = [*header.declarations, *vscode.without_directives(lines)]
    lines = supplies.in_our_words(lines, kind, hosts)
    version, lines = to_core(lines, kind, reader.driver.newest)

    channels = shadertoy_channels(lines, path, stated, shaders, reader)
    lines = _as_its_hosts_run_it(lines, kind, hosts, shaders, channels)
    channels = last_frame_channels(lines, path, shaders) | channels
    _refuse_unsupported(lines)
    lines = restated(lines, _loosened)
    stage = stage._replace(version=version, lines=lines, channels=channels, passes=header.passes)
    return _with_attributes(stage, shaders, reader) if kind == "vert" else stage


def _with_attributes(vert: StageText, shaders: Shaders, reader: Reader) -> StageText:
    from renderer.glsl.attributes import attribute_feeds

    flow_of = functools.partial(_with_fragments, vert.lines, shaders, reader)
    attributes = attribute_feeds(vert.lines, dict(shaders.bind), flow_of)
    unfed = {
        found.name
        for found in declarations(vert.lines)
        if found.storage == "in" and found.line.is_users and found.spelled not in attributes
    }
    lines = restated(vert.lines, functools.partial(_as_uniform, unfed))
    return vert._replace(lines=lines, attributes=attributes, unfed_attributes=frozenset(unfed))


def _preprocessed(kind: str, path: Path, preprocessor: Preprocessor, reader: Reader) -> list[Line]:
    """Shadertoy puts its Common tab before each of the others."""
    common = tab_beside(path, COMMON, reader)
    try:
        lines = preprocessor.read(common) if common and common != path else []
        lines += preprocessor.read(path)
    except ShaderError:  # no wonder, if it is in another language
        preprocessor.hosts.refuse_foreign(path, reader.lines(path))
        raise
    preprocessor.hosts.refuse_foreign(path, lines)
    if kind == "frag":
        lines += _main_for_a_macro(lines, reader.lines(path), preprocessor)
    if any(line.is_users for line in lines):
        preprocessor.hosts.look_at_stage(lines, kind)
    return lines


def _main_for_a_macro(
    lines: Sequence[Line], written: Sequence[Line], preprocessor: Preprocessor
) -> list[Line]:
    """The shortest shaders define their entry as a macro, so a host's main() has to expand it."""
    for host in preprocessor.hosts.known:
        if host.entry not in preprocessor.names_defined:
            continue
        if any(found.name in ("main", host.entry) for found in declarations(lines)):
            continue
        defining = [line for line in written if line.directive[1].startswith(host.entry)]
        return [preprocessor.expanded(line._replace(code=host.main)) for line in defining[-1:]]
    return []


def _missed_defines(lines: Sequence[Line], preprocessor: Preprocessor) -> Mapping[str, str]:
    """Return a host's macros if a stage asks for any. Its entry is known only once it is read."""
    hosts = preprocessor.hosts
    if not hosts.entered or hosts.version:
        return {}
    asked = preprocessor.names_tested | mentions(text_of(lines)).keys()
    return hosts.entered.defines if asked & hosts.entered.defines.keys() else {}


def _as_its_hosts_run_it(
    lines: list[Line], kind: str, hosts: Hosts, shaders: Shaders, channels: Channels
) -> list[Line]:
    if any(host.comments == "defaults" for host in hosts.recognised):
        lines = with_defaults(lines)
    lines = supplies.with_main(lines, hosts, is_buffer=shaders.shading == "buffer")
    types = {name: channel.type for name, channel in channels.items()}
    types |= dict(shaders.channel_types)
    return supplies.with_meanings(supplies.with_declarations(lines, kind, hosts, types), hosts)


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


def _with_fragments(lines: Sequence[Line], shaders: Shaders, reader: Reader) -> "Flow | None":
    from renderer.glsl.flow.follow import follow

    frag = shaders.frag and read_stage("frag", shaders.frag, shaders, reader, FIRST_PASS)
    return follow({"vert": lines, "frag": frag.lines} if frag else {"vert": lines})
