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
from renderer.glsl.tokens import mentions
from renderer.glsl.words import words_of

# As passes/after_vertex.glsl and passes/more_varyings.glsl have them.
_PLAIN = {name: f"renderer_{name}" for name in VARYINGS} | {
    "shadow_coordinates": "vec4(0.5, 0.5, 0.0, 1.0)"
}
_MORE = {name: f"renderer_{name}()" for name in ("tangents", "bitangents", "tangent_frame")}
_IN_OBJECT_SPACE = {
    "positions": "vec4(renderer_a_Position, 1.0)",
    "normals": "vec4(renderer_a_Normal, 0.0)",
}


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
    outputs = {
        found.name: found for found in declarations(vert) if found.storage == "out" and found.name
    }
    macros, text = {}, text_of(vert)
    for input_, names in VARYINGS.items():
        given = next((name for name in names.split() if name in outputs), None)
        if given and re.search(rf"\b{given}\b(\.\w+)?\s*=[^=]", text):
            macros[f"RENDERER_{input_.upper()}_FROM"] = RENAMED + given if mixed else given
        if given and mixed:
            vert = rename(vert, {given: RENAMED + given})
            del outputs[given]

    stock_vertex = mixed and not any(
        found.line.is_users and found.name == "main" for found in declarations(vert)
    )
    written = _written(vert) - {
        name for names in VARYINGS.values() for name in names.split() if name not in outputs
    }
    located = {
        name: found.location for name, found in outputs.items() if found.location is not None
    }
    uses = mentions(text_of(frag))
    declared, writes, feeds = [], [], {}

    def supply(found: Declaration) -> str | None:
        is_ours = not found.line.is_users and not any(
            found.name in names.split() for names in VARYINGS.values()
        )
        by_location = found.location is not None and not stock_vertex
        if (
            found.storage == "in"
            and found.location is None
            and found.members is None
            and found.name in located
        ):
            # Or Mesa would not pair them.
            return statement(found._replace(location=located[found.name]))
        if found.storage != "in" or is_ours or by_location or {found.name, found.type} & written:
            return None
        parts = (
            members_of(found.members)
            if found.members is not None
            else [(found.spelled, found.type + found.array)]
        )
        prefix = f"{found.spelled}." if found.members is not None and found.name else ""
        own = {
            name: varying_feed(found, name.removeprefix(RENAMED), type_, bind, stock_vertex)
            for name, type_, *_ in parts
        }
        if (
            found.members is None
            and (feed := own[found.spelled])
            and feed.input not in _PLAIN | _MORE
        ):
            return statement(found, "uniform")  # it is the same at every vertex
        for name, type_, *_ in parts:
            if feed := own[name]:
                feed = placed(name, feed) if places_uvs and stock_vertex else feed
                writes.append(_write(prefix + name, type_, feed))
                feeds.update({name.removeprefix(RENAMED): feed} if found.line.is_users else {})
            elif uses[name] > 1:
                raise found.line.error(_unwritten(name, vert))
        if found.members is None and not own[found.spelled]:
            return statement(found, "")  # nothing reads it, and its name may be an attribute's
        # NVIDIA's driver gives zeros for a block that is added like this.
        if found.members is not None:
            declared.append(without_block(found._replace(storage="out")))
            return without_block(found)
        declared.append(statement(found._replace(storage="out", location=None)))
        return None if found.location is None else statement(found._replace(location=None))

    frag = restated(frag, supply)
    return Supply(vert, frag, macros, " ".join(declared), " ".join(writes), feeds)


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
    outputs = [found for found in declarations(lines) if found.storage == "out"]
    return {found.name if found.members is None else found.type for found in outputs} | {
        "gl_FragCoord"
    }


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
        return Feed(
            meant.input, "name" if meant.exact or is_supplied(name) else "guess", space or "world"
        )
    words = set(words_of(name))
    if may_guess and words & {"light", "shadow"} and words & {"coordinate", "space"}:
        return Feed("shadow_coordinates", "stand-in")
    constant = (
        meanings.of_uniform(name, type_) if may_guess and words & {"light", "camera"} else None
    )
    return (
        Feed(constant.input, "guess")
        if constant and constant.input.endswith(("_position", "light_direction"))
        else None
    )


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
