"""Giving a fragment shader the varyings that it reads and that no shader of the user's writes."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from renderer.errors import suggest
from renderer.glsl import meanings
from renderer.glsl.conventions import VARYINGS
from renderer.glsl.declarations import (
    RENAMED,
    Declaration,
    declarations,
    is_used,
    members_of,
    restated,
    statement,
    without_block,
)
from renderer.glsl.dialects import rename
from renderer.glsl.hosts import is_supplied
from renderer.glsl.inputs import Feed, bound_input, placed
from renderer.glsl.source import Line, text_of
from renderer.glsl.tokens import has_phrase, mentions
from renderer.glsl.words import words_of

# As passes/after_vertex.glsl and passes/more_varyings.glsl have them.
_PLAIN = {name: f"renderer_{name}" for name in VARYINGS}
_PLAIN["shadow_coordinates"] = "vec4(0.5, 0.5, 0.0, 1.0)"
_MORE = {name: f"renderer_{name}()" for name in ("tangents", "bitangents", "tangent_frame")}
_IN_OBJECT_SPACE = {
    "positions": "vec4(renderer_a_Position, 1.0)",
    "normals": "vec4(renderer_a_Normal, 0.0)",
}
_KNOWN_NAMES = {name for names in VARYINGS.values() for name in names.split()}


class Supply(NamedTuple):
    vert: list[Line]
    frag: list[Line]
    macros: dict[str, str]  # for after_vertex.glsl
    outputs: str  # GLSL that declares the varyings
    writes: str  # and that writes them
    feeds: dict[str, Feed]  # by the names that the user gave them

    @property
    def needs_more(self) -> bool:
        return any(
            feed.input in _MORE or feed.space != "world" or "placed" in feed.notes
            for feed in self.feeds.values()
        )


def supply_varyings(
    vert: list[Line], frag: list[Line], mixed: bool, bind: Mapping[str, str], places_uvs: bool
) -> Supply:
    """With one stock stage (`mixed`), each varying is written anew, so that it has the type that is
    read.
    """
    outputs = {it.name: it for it in declarations(vert) if it.storage == "out" and it.name}
    text = text_of(vert)
    macros = {}
    for input_, names in VARYINGS.items():
        given = next((name for name in names.split() if name in outputs), None)
        if given and re.search(rf"\b{given}\b(\.\w+)?\s*=[^=]", text):
            macros[f"RENDERER_{input_.upper()}_FROM"] = RENAMED + given if mixed else given
        if given and mixed:
            vert = rename(vert, {given: RENAMED + given})
            del outputs[given]

    has_users_main = any(it.line.is_users and it.name == "main" for it in declarations(vert))
    stock_vertex = mixed and not has_users_main
    written = _written(vert) - (_KNOWN_NAMES - outputs.keys())
    located = {name: it.location for name, it in outputs.items() if it.location is not None}
    uses = mentions(text_of(frag))
    declared: list[str] = []
    writes: list[str] = []
    feeds: dict[str, Feed] = {}

    def supply(found: Declaration) -> str | None:
        if found.storage != "in":
            return None
        is_block = found.members is not None
        if found.location is None and not is_block and found.name in located:
            # Or Mesa would not pair them.
            return statement(found._replace(location=located[found.name]))
        is_ours = not found.line.is_users and found.name not in _KNOWN_NAMES
        by_location = found.location is not None and not stock_vertex
        if is_ours or by_location or {found.name, found.type} & written:
            return None
        return supply_block(found) if is_block else supply_variable(found)

    def supply_block(found: Declaration) -> str:
        prefix = f"{found.spelled}." if found.name else ""
        for name, type_, _ in members_of(found.members or ""):
            write(found, prefix, name, type_)
        # NVIDIA's driver gives zeros for a block that is added like this.
        declared.append(without_block(found._replace(storage="out")))
        return without_block(found)

    def supply_variable(found: Declaration) -> str | None:
        type_ = found.type + found.array
        feed = varying_feed(found, found.name, type_, bind, stock_vertex)
        if feed and feed.input not in _PLAIN | _MORE:
            return statement(found, "uniform")  # it is the same at every vertex
        write(found, "", found.spelled, type_)
        if not feed:
            return statement(found, "")  # nothing reads it, and its name may be an attribute's
        declared.append(statement(found._replace(storage="out", location=None)))
        return None if found.location is None else statement(found._replace(location=None))

    def write(found: Declaration, prefix: str, spelled: str, type_: str) -> None:
        name = spelled.removeprefix(RENAMED)
        if feed := varying_feed(found, name, type_, bind, stock_vertex):
            if places_uvs and stock_vertex:
                feed = placed(spelled, feed)
            writes.append(_write(prefix + spelled, type_, feed))
            if found.line.is_users:
                feeds[name] = feed
        elif uses[spelled] > 1:
            raise found.line.error(_unwritten(spelled, vert))

    frag = restated(frag, supply)
    return Supply(vert, frag, macros, " ".join(declared), " ".join(writes), feeds)


def as_they_are_written(before: Sequence[Line], frag: list[Line]) -> list[Line]:
    """Declare the fragment shader's inputs as the stage before does, if none that it reads changes.

    NVIDIA's driver lets the two differ in what is not read, and course work often does.
    """
    outputs = {_interface(found): found for found in declarations(before) if found.storage == "out"}

    def as_written(found: Declaration) -> str | None:
        output = outputs.get(_interface(found)) if found.storage == "in" else None
        if not output or _variables(output) == _variables(found):
            return None
        differing = set(_variables(found)) - set(_variables(output))
        if any(_is_read(found, name, frag) for name, _ in differing):
            return None
        if found.members is None:
            return statement(found._replace(type=output.type, array=output.array))
        members = " ".join((output.members or "").split())
        return f"in {found.type} {{ {members} }} {found.spelled}{found.array};"

    return restated(frag, as_written)


def _interface(found: Declaration) -> str:
    """Return the name by which two stages know a variable or a block."""
    return found.name if found.members is None else found.type


def _variables(found: Declaration) -> list[tuple[str, str]]:
    if found.members is None:
        return [(found.spelled, found.type + found.array)]
    return [(member.name, member.type) for member in members_of(found.members)]


def _is_read(found: Declaration, name: str, frag: Sequence[Line]) -> bool:
    if found.members is not None and found.spelled:
        return has_phrase(text_of(frag), f"{found.spelled}.{name}")
    return mentions(text_of(frag))[name] > 1


def refuse_unwritten(before: Sequence[Line], frag: Sequence[Line]) -> None:
    """Reading an input that nothing writes is an error, though some drivers give zeros and say
    nothing.
    """
    written = _written(before)
    for found in declarations(frag):
        is_read = found.storage == "in" and found.name and is_used(found, frag)
        if is_read and found.location is None and not {found.name, found.type} & written:
            raise found.line.error(_unwritten(found.name, before, can_bind=False))


def _written(lines: Sequence[Line]) -> set[str]:
    names = (_interface(found) for found in declarations(lines) if found.storage == "out")
    return {*names, "gl_FragCoord"}


def varying_feed(
    found: Declaration, name: str, type_: str, bind: Mapping[str, str], may_guess: bool
) -> Feed | None:
    if name in bind:
        meaning = bound_input(found._replace(name=name), type_, bind[name])
        return Feed(meaning.input, "bound", meaning.space or "world")
    if hosts := found.line.input_of(name):
        return Feed(bound_input(found, type_, hosts).input, "name")
    meant = meanings.of_vertex(name, type_.partition("[")[0], VARYINGS)
    if meant and (meant.exact or may_guess or name.startswith("gl_")):
        space = meant.space if meant.input not in ("uvs", "colors", "tangent_frame") else None
        how = "name" if meant.exact or is_supplied(name) else "guess"
        return Feed(meant.input, how, space or "world")
    if not may_guess:
        return None
    words = set(words_of(name))
    if words & {"light", "shadow"} and words & {"coordinate", "space"}:
        return Feed("shadow_coordinates", "stand-in")
    constant = meanings.of_uniform(name, type_) if words & {"light", "camera"} else None
    if constant and constant.input.endswith(("_position", "light_direction")):
        return Feed(constant.input, "guess")
    return None


def _write(name: str, type_: str, feed: Feed) -> str:
    value = "renderer_placed_uvs()" if "placed" in feed.notes else (_PLAIN | _MORE)[feed.input]
    if feed.space == "object" and feed.input in _IN_OBJECT_SPACE:
        value = _IN_OBJECT_SPACE[feed.input]
    elif feed.space != "world":
        value = f"renderer_in_{feed.space}({value})"
    base, is_array, _ = type_.partition("[")
    return f"{name}{'[0]' if is_array else ''} = {base}({value});"


def _unwritten(name: str, before: Sequence[Line], can_bind: bool = True) -> str:
    known = [names.split()[0] for names in VARYINGS.values()]
    known += [
        found.name
        for found in declarations(before)
        if found.storage == "out" and found.line.is_users
    ]
    advice = f" Or feed it with --bind {name}=INPUT" if can_bind else ""
    return f"nothing writes the input {name}{suggest(name, known)}".replace("'", "") + advice
