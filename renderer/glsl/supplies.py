"""Giving a shader what its hosts would have: their names, their declarations and a main()."""

import itertools
from collections.abc import Mapping, Sequence

from renderer.glsl.code import Code
from renderer.glsl.conventions import ATTRIBUTES
from renderer.glsl.declarations import RENAMED, Declaration, code_of, declarations, members_of
from renderer.glsl.dialects import rename
from renderer.glsl.hosts import Hosts
from renderer.glsl.meanings import of_vertex
from renderer.glsl.source import Line, text_of
from renderer.glsl.statements import Edit
from renderer.glsl.tokens import find, joined, mentions, spellings, split, tokenize


def in_our_words(lines: Sequence[Line], stage: str, hosts: Hosts) -> list[Line]:
    """Replace the words that only a shader's hosts know."""
    used = mentions(_users_text(lines))
    names: dict[str, str] = {}
    for host in reversed(hosts.in_use):
        names |= host.names | (host.fragment_names if stage == "frag" else {})
    names = {old: new for old, new in names.items() if old in used}
    lines = rename(lines, names, users_only=True)
    ignored = {word for host in hosts.recognised for word in host.ignored_layouts}
    return _without_layouts(lines, ignored) if ignored else lines


def with_main(lines: Sequence[Line], hosts: Hosts, is_buffer: bool) -> list[Line]:
    """Add the main() that calls a shader's entry. It counts as the entry's line."""
    if not (host := hosts.entered):
        return list(lines)
    entry = next(found for found in declarations(lines) if found.name == host.entry)
    if not (code := host.main):
        raise entry.line.error(f"the host {host.name} has an entry, and no main() to call it")
    if host.ignores_alpha and not is_buffer:
        code = code.removesuffix("}") + "renderer_FragColor.a = 1.0; }"
    return [*lines, entry.line._replace(code=code)]


def with_declarations(
    lines: Sequence[Line], stage: str, hosts: Hosts, sampler_types: Mapping[str, str]
) -> list[Line]:
    """Declare whatever a shader uses that its hosts would have.

    Each added line counts as the one that needed it. `sampler_types` replace the hosts' own.
    """
    needed = _needed(lines, _on_offer(lines, stage, hosts))
    added = [_as_users(found, lines, stage, sampler_types) for found in needed]
    # The compiler keeps names that start with gl_, and a newer GLSL may have a function built in.
    reserved = [
        found.name
        for found in needed
        if found.name.startswith("gl_") or found.storage == "function"
    ]
    return rename([*added, *lines], {name: RENAMED + name for name in reserved}, users_only=True)


def with_meanings(lines: Sequence[Line], hosts: Hosts) -> list[Line]:
    """Note on each line what the hosts feed to the names in it."""
    used = mentions(_users_text(lines))
    inputs = {
        name: input_
        for host in reversed(hosts.in_use)
        for name, input_ in host.inputs.items()
        if name in used
    }

    def noted(line: Line) -> Line:
        own = tuple((name, input_) for name, input_ in inputs.items() if name in line.code)
        return line._replace(inputs=own) if own else line

    return list(map(noted, lines))


def _users_text(lines: Sequence[Line]) -> str:
    return text_of([line for line in lines if line.is_users])


def _without_layouts(lines: Sequence[Line], ignored: set[str]) -> list[Line]:
    tokens, edits = tokenize(code_of(lines)), []
    for at, token in enumerate(tokens):
        if token.text == "layout":
            end = find(tokens, ")", at + 2)
            entries = filter(None, split(tokens[at + 2 : end], ","))
            kept = [joined(entry, " ") for entry in entries if entry[0].text not in ignored]
            edits += [Edit(old.start, " ", len(old.text)) for old in tokens[at + 1 : end + 1]]
            restated = f"layout({', '.join(kept)})" if kept else " "
            edits.append(Edit(token.start, restated, len(token.text)))
    return Code(lines).edited(edits)


def _on_offer(lines: Sequence[Line], stage: str, hosts: Hosts) -> list[Declaration]:
    """Return what the hosts declare for a stage, under names that the shader has left free."""
    declared = declarations(lines)
    taken = {found.name for found in declared}
    blocks = [found.members or "" for found in declared if not found.name]
    taken |= {member.name for block in blocks for member in members_of(block)}
    # A varying would have to be written, so none is added for what may be a local variable.
    words = spellings(_users_text(lines))
    types = ("float", "vec2", "vec3", "vec4", "mat2", "mat3", "mat4")
    local_names = {name for type_, name in itertools.pairwise(words) if type_ in types}
    # One that declares its positions is not three.js's, so a name that it has left undeclared is a
    # mistake.
    takes_attributes = not any(found.storage == "in" and _is_position(found) for found in declared)

    def suits(found: Declaration, is_recognised: bool) -> bool:
        if found.storage == "out":
            return found.name not in local_names
        if found.storage != "in" or is_recognised:
            return True
        return stage == "vert" and (takes_attributes or found.name.startswith("gl_"))

    offered: list[Declaration] = []
    for host in hosts.in_use:
        own = [found for found in host.declared if found.name not in taken | {"main"}]
        own = [found for found in own if suits(found, host in hosts.recognised)]
        offered += own
        taken |= {found.name for found in own}
    return offered


def _needed(lines: Sequence[Line], offered: list[Declaration]) -> list[Declaration]:
    """Return those that a shader uses, directly or through one another."""
    words = set(mentions(_users_text(lines)))
    needed: list[Declaration] = []
    for found in reversed(offered):  # each comes after all that it uses
        if found.name in words:
            needed.append(found)
            words.update(spellings(found.line.code))
    return needed[::-1]


def _is_position(found: Declaration) -> bool:
    meaning = of_vertex(found.name, found.type, ATTRIBUTES)
    return found.location == 0 or bool(meaning and meaning.input == "positions")


def _as_users(
    found: Declaration, lines: Sequence[Line], stage: str, sampler_types: Mapping[str, str]
) -> Line:
    users = [line for line in lines if line.is_users]
    mentioning = (line for line in users if found.name in line.code)
    needing = next((line for line in mentioning if found.name in spellings(line.code)), users[0])
    code = found.line.code.replace(found.type, sampler_types.get(found.name, found.type), 1)
    if stage == "frag" and found.storage == "out":
        code = code.replace("out ", "in ", 1)
    return needing._replace(code=code, is_supplied=True)
