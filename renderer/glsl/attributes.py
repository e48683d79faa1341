"""What feeds each attribute: its name says, or else what becomes of it, or else its location."""

import re
from collections.abc import Callable, Mapping, Sequence

from renderer.glsl import meanings
from renderer.glsl.conventions import ATTRIBUTES
from renderer.glsl.declarations import Declaration, declarations
from renderer.glsl.flow.follow import Flow
from renderer.glsl.flow.graph import inputs_in
from renderer.glsl.flow.vectors import origins_of
from renderer.glsl.hosts import is_supplied
from renderer.glsl.inputs import Feed, Feeds, bound_input
from renderer.glsl.source import Line
from renderer.glsl.words import words_of

_BY_LOCATION = dict(enumerate(list(ATTRIBUTES)[:5]))


def attribute_feeds(
    lines: Sequence[Line], bind: Mapping[str, str], flow_of: Callable[[], Flow | None]
) -> Feeds:
    """Return those that the mesh has values for, by their names in the text."""
    declared = [it for it in declarations(lines) if it.storage == "in" and it.line.is_users]
    named = {found: _by_name(found, bind) for found in declared}
    feeds = {found.spelled: it for found, it in named.items() if it and it.input in ATTRIBUTES}
    for found in declared:
        if found.spelled in feeds and not _holds_floats(found):
            raise found.line.error(
                f"the attribute '{found.name}' must be a float, vec2, vec3 or vec4"
            )
    nameless = [
        found
        for found in declared
        if not named[found]
        and _holds_floats(found)
        and meanings.NOT_OF_A_MESH.isdisjoint(words_of(found.name))
    ]
    feeds |= _misnamed_normals(declared, feeds, flow_of)
    uses = _uses(flow_of(), nameless) if nameless else {}
    for found in sorted(nameless, key=lambda found: found.location or 0):
        taken = {feed.input for feed in feeds.values()}
        use = next((use for use in uses.get(found.name, []) if use not in taken), None)
        if use:
            feeds[found.spelled] = Feed(use, "use")
        elif input_ := _by_location(found):
            feeds[found.spelled] = Feed(input_, "guess")
    return feeds


def _misnamed_normals(
    declared: list[Declaration], feeds: Feeds, flow_of: Callable[[], Flow | None]
) -> Feeds:
    """A program that grew from a coloured triangle may keep its normals in what was the colour."""
    colors = [it for it in declared if feeds.get(it.spelled) == Feed("colors", "guess")]
    has_normals = any(feed.input == "normals" for feed in feeds.values())
    flow = flow_of() if colors and not has_normals else None
    if flow is None:
        return {}
    origins = origins_of(flow.values, {found.name: "unknown" for found in colors})
    dotted = [side for value in flow.values if value.op == "dot" for side in value.operands]
    directions = {each.name for side in dotted for each in origins[side] if each.is_unit}
    return {it.spelled: Feed("normals", "use") for it in colors if it.name in directions}


def _holds_floats(found: Declaration) -> bool:
    return bool(re.fullmatch(r"float|vec\d", found.type + found.array))


def _by_name(found: Declaration, bind: Mapping[str, str]) -> Feed | None:
    if found.name in bind:
        return Feed(bound_input(found, found.type, bind[found.name]).input, "bound")
    if hosts := found.line.input_of(found.name):
        return Feed(bound_input(found, found.type, hosts).input, "name")
    if meaning := meanings.of_vertex(found.name, found.type + found.array, ATTRIBUTES):
        return Feed(meaning.input, "name" if meaning.exact or is_supplied(found.name) else "guess")
    return None


def _by_location(found: Declaration) -> str | None:
    input_ = None if found.location is None else _BY_LOCATION.get(found.location)
    return "uvs" if found.type == "vec2" and input_ not in (None, "positions") else input_


def _uses(flow: Flow | None, nameless: list[Declaration]) -> dict[str, list[str]]:
    """Return what each could be, the likeliest first."""
    if flow is None:
        return {}
    origins = origins_of(flow.values, {found.name: "unknown" for found in nameless})
    placed = [each for each in origins[flow.position] if each.steps] if flow.position else []
    dots = [value for value in flow.values if value.op == "dot"]
    lookups = [value for value in flow.values if value.op.startswith("texture")]
    frames = [value for value in flow.values if value.op == "construct" and value.type == "mat3"]
    in_a_frame = {each.name for frame in frames for each in origins[frame]}
    users = {
        "positions": {each.name for each in placed},
        "normals": {each.name for dot in dots for side in dot.operands for each in origins[side]},
        "tangents": in_a_frame,
        "bitangents": in_a_frame,
        "uvs": {each.text for lookup in lookups for each in inputs_in(lookup)},
        # What an unlit shader shows may as well be a normal, so its location is the better guide.
        "colors": {each.text for each in inputs_in(flow.color)} if flow.color and dots else set(),
    }
    types = {"positions": "vec2 vec3 vec4", "normals": "vec3 vec4", "uvs": "vec2"}
    return {
        found.name: [
            use
            for use, names in users.items()
            if found.name in names and found.type in types.get(use, "vec3 vec4")
        ]
        for found in nameless
    }
