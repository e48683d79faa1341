"""What a preprocessed shader declares outside its functions, and how to restate it."""

import functools
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from renderer.glsl.expressions import whole_number
from renderer.glsl.source import Line, text_of
from renderer.glsl.tokens import Token, Tokens, find, joined, mentions, split, tokenize
from renderer.glsl.variables import Variable, after_lengths, qualified, variables

RENAMED = "renderer_user_"  # prefixes a name of the user's that had to make way

_STORAGES = ("in", "out", "uniform", "buffer")
_INTERPOLATIONS = ("flat", "smooth", "noperspective", "centroid")
_DIRECTIVES = re.compile(r"#.*")


class Argument(NamedTuple):
    """One of a function's parameters."""

    name: str
    type: str  # with its array length
    direction: str  # "in", "out" or "inout"


class Declaration(NamedTuple):
    name: str  # as the user wrote it
    type: str  # without its array length; a block's name, for its instance
    storage: str  # "in", "out", "uniform", "buffer" or ""; or else "function" or "struct"
    line: Line
    spelled: str  # its name in the text, where it may have been renamed
    array: str = ""  # such as "[4]"
    qualifiers: str = ""  # such as "flat"
    location: int | None = None
    initialiser: str = ""
    members: str | None = None  # the text inside a block. One with no instance has the name ""
    span: tuple[int, int] = 0, 0  # of its whole statement, in the text of all the lines
    arguments: tuple[Argument, ...] = ()  # a function's

    @property
    def has_initialiser(self) -> bool:
        return bool(self.initialiser)


def declarations(lines: Sequence[Line]) -> list[Declaration]:
    """Return each global variable, block, struct and function."""
    return [found._replace(line=lines[index]) for index, found in _parsed(code_of(lines))]


def declarations_in(text: str) -> list[Declaration]:
    """The same for a text with no comments. They have no lines."""
    return [found for _, found in _parsed(_DIRECTIVES.sub("", text))]


def members_of(body: str) -> list[Variable]:
    """Return what the text between a struct's or a block's braces declares."""
    return [found for member in split(tokenize(body), ";") for found in variables(member)]


def is_used(found: Declaration, lines: Sequence[Line]) -> bool:
    """Say whether a name comes up again after its declaration."""
    return mentions(text_of(lines))[found.spelled] > 1


def code_of(lines: Sequence[Line]) -> str:
    """Return the text in which spans are counted, which has no directives."""
    return _DIRECTIVES.sub("", text_of(lines))


def restated(
    lines: Sequence[Line], statement_for: Callable[[Declaration], str | None]
) -> list[Line]:
    """Replace declarations.

    Each statement that has one to replace keeps its place, and the lines their numbers.
    """
    edits = []
    for span, group in itertools.groupby(declarations(lines), lambda found: found.span):
        pairs = [(found, statement_for(found)) for found in group if found.storage != "struct"]
        if any(new is not None for _, new in pairs):
            statements = [statement(found) if new is None else new for found, new in pairs]
            edits.append((span, " ".join(statements)))
    if not edits:
        return list(lines)

    text = code_of(lines)
    for (start, end), new in reversed(edits):
        lost_breaks = text.count("\n", start, end) - new.count("\n")
        text = text[:start] + new + "\n" * lost_breaks + text[end:]
    return [
        line if code == line.code or "#" in line.code else line._replace(code=code)
        for line, code in zip(lines, text.split("\n"), strict=True)
    ]


def statement(found: Declaration, storage: str | None = None) -> str:
    """Return a variable's declaration, as it is or with another storage, such as "" for a plain
    global.
    """
    if storage is not None:
        return f"{storage} {found.type} {found.spelled}{found.array};"
    layout = "" if found.location is None else f"layout(location = {found.location})"
    return f"{layout} {found.qualifiers} {statement(found, found.storage)}"


def without_block(found: Declaration) -> str:
    """Return a block's members as plain variables, or as a struct if it has an instance."""
    members = [f"{member.type} {member.name};" for member in members_of(found.members or "")]
    storage = f"flat {found.storage}" if mentions(found.members or "")["flat"] else found.storage
    if not found.name:
        return " ".join(f"{storage} {member}" for member in members)
    struct = RENAMED + found.type
    return (
        f"struct {struct} {{ {' '.join(members)} }}; "
        f"{storage} {struct} {found.spelled}{found.array};"
    )


def whole_constants(declared: Sequence[Declaration]) -> dict[str, int]:
    """Return the global integers whose values can be worked out."""
    constants: dict[str, int] = {}
    for found in declared:
        is_constant = found.type in ("int", "uint") and not found.storage
        if is_constant and (value := whole_number(found.initialiser, constants)) is not None:
            constants[found.spelled] = value
    return constants


@functools.lru_cache(64)
def _parsed(text: str) -> list[tuple[int, Declaration]]:
    """Return the declarations without their lines, each with the index of the line that has its
    name.
    """
    found: list[tuple[int, Declaration]] = []
    index, counted = 0, 0
    for start, end, is_function in _statements(text):
        index += text.count("\n", counted, start)
        counted = start
        head_end = text.index("{", start) if is_function else end
        place, declared = _in_statement(text[start:head_end], is_function)
        location = _location(place, [each for _, each in found]) if place else None
        for down, each in declared:
            found.append((index + down, each._replace(span=(start, end), location=location)))
    return found


def _location(written: str, before: Sequence[Declaration]) -> int | None:
    return whole_number(written, {} if written.isdigit() else whole_constants(before))


@functools.lru_cache(4096)  # most statements are the same from one save to the next
def _in_statement(source: str, is_function: bool) -> tuple[str, list[tuple[int, Declaration]]]:
    """Return a statement's location as it is written, and what it declares, on which of its
    lines.
    """
    tokens = tokenize(source.removesuffix(";"))
    qualifiers, layout, rest = qualified(tokens)
    found = []
    for each in _function(rest) if is_function else _declared_by(source, qualifiers, rest):
        place = next((token.start for token in tokens if token.text == each.spelled), 0)
        named = each._replace(name=each.spelled.removeprefix(RENAMED))
        found.append((source.count("\n", 0, place), named))
    return layout.get("location", ""), found


def _statements(text: str) -> Iterator[tuple[int, int, bool]]:
    """Yield where each statement outside all braces starts and ends, and whether it defines a
    function.

    Only three marks matter, so the bodies of functions need not be cut into tokens.
    """
    start, depth, is_function = 0, 0, False
    for mark in re.finditer(r"[{};]", text):
        if mark[0] == "{" and depth == 0:
            is_function = text[start : mark.start()].rstrip().endswith(")")
        depth = max(depth + {"{": 1, "}": -1, ";": 0}[mark[0]], 0)
        if depth == 0 and (mark[0] == ";" or is_function):
            end = mark.end()
            length = len(text[start:end].lstrip())
            yield end - length, end, is_function
            start, is_function = end, False
    if depth and is_function:  # the compiler will say what is missing
        yield start, len(text), True


def _function(tokens: Tokens) -> list[Declaration]:
    opening = find(tokens, "(")
    name_at = opening - 1
    if not (name_at > 0 and tokens[name_at].is_name):
        return []
    arguments = []
    for listed in split(tokens[opening + 1 : -1], ","):
        qualifiers, _, rest = qualified(listed)
        direction = next((word for word in qualifiers if word in ("out", "inout")), "in")
        arguments += [Argument(each.name, each.type, direction) for each in variables(rest)]
    function = Declaration(
        name="",
        type=tokens[0].text,
        storage="function",
        line=Line(""),
        spelled=tokens[name_at].text,
        array=joined(tokens[1:name_at]),
        arguments=tuple(arguments),
    )
    return [function]


def _declared_by(source: str, qualifiers: list[str], tokens: Tokens) -> list[Declaration]:
    common = Declaration(
        name="",
        type="",
        storage=next((word for word in qualifiers if word in _STORAGES), ""),
        line=Line(""),
        spelled="",
        qualifiers=" ".join(word for word in qualifiers if word in _INTERPOLATIONS),
    )
    found, opening = [], find(tokens, "{")
    if 0 < opening < find(tokens, "="):
        closing = find(tokens, "}", opening + 1)
        name = tokens[opening - 1].text
        body = source[tokens[opening].end :].rpartition("}")[0]
        if tokens[0].text == "struct":
            found.append(common._replace(storage="struct", spelled=name, members=body))
        elif closing + 1 >= len(tokens):
            return [common._replace(type=name, members=body)]
        else:
            common = common._replace(members=body)
        tokens = [Token(name, 0), *tokens[closing + 1 :]]
    elif len(tokens) == 1 and "invariant" in qualifiers:
        return [common._replace(type=tokens[0].text)]
    elif joined(tokens[:1]) == "precision" or _is_prototype(tokens):
        return []
    for name, type_, initialiser in variables(tokens):
        base, bracket, length = type_.partition("[")
        typed = common._replace(spelled=name, type=base, array=bracket + length)
        found.append(typed._replace(initialiser=joined(initialiser, " ")))
    return found


def _is_prototype(tokens: Tokens) -> bool:
    after_name = after_lengths(tokens, 1) + 1
    return joined(tokens[after_name : after_name + 1]) == "("
