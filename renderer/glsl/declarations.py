"""What a preprocessed shader declares outside its functions, and how to restate it."""

import functools
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from renderer.glsl.source import Line, text_of

RENAMED = "renderer_user_"  # prefixes a name of the user's that had to make way

_STORAGES = ("in", "out", "uniform", "buffer")
_INTERPOLATIONS = ("flat", "smooth", "noperspective", "centroid")
_QUALIFIERS = re.compile(
    r"\b(?:const|in|out|inout|uniform|buffer(?=\s+\w+\s*\{)|flat|smooth|noperspective|"
    r"centroid|invariant|precise"
    r"|(?:patch|sample)(?=\s+(?:in|out)\b)|highp|mediump|lowp|coherent|volatile|restrict|"
    r"readonly|writeonly)\b"
)
_LAYOUT = re.compile(r"\blayout\s*\((?:[^()]|\([^()]*\))*\)")
_DIRECTIVES = re.compile(r"#.*")
_BRACKETS = re.compile(r"\([^()]*\)|\{[^{}]*\}")
_WORD = re.compile(r"\s*(\w*)\s*(?:\[([^]]*)\])?")  # a type or a name, with its array length


class Variable(NamedTuple):
    name: str
    type: str  # with its array length
    has_initialiser: bool = False


class Declaration(NamedTuple):
    name: str  # as the user wrote it
    type: str  # without its array length; a block's name, for its instance
    storage: str  # "in", "out", "uniform", "buffer" or ""; or else "function" or "struct"
    line: Line
    spelled: str  # its name in the text, where it may have been renamed
    array: str = ""  # such as "[4]"
    qualifiers: str = ""  # such as "flat"
    location: int | None = None
    has_initialiser: bool = False
    members: str | None = None  # the text inside a block. One with no instance has the name ""
    span: tuple[int, int] = 0, 0  # of its whole statement, in the text of all the lines


def variables(declaration: str) -> list[Variable]:
    """Return what a global, a struct's member or a function's parameter declares, as in `const vec3
    a[2], b`.
    """
    text = _without_brackets(_QUALIFIERS.sub("", _LAYOUT.sub("", declaration)))
    _, base, shared_length, names = _WORD.split(text, maxsplit=1)
    found = []
    for part in names.split(","):
        name = _WORD.findall(part)[0][0]
        array = re.search(r"\[[^]]*\]", part.partition("=")[0])
        length = array[0] if array else "" if shared_length is None else f"[{shared_length}]"
        found.append(Variable(name, base + "".join(length.split()), "=" in part))
    return found


def members_of(body: str) -> list[Variable]:
    """Return what the text between a struct's or a block's braces declares."""
    return [
        found
        for declaration in body.split(";")
        if declaration.strip()
        for found in variables(declaration)
    ]


def declarations(lines: Sequence[Line]) -> list[Declaration]:
    """Return each global variable, block, struct and function."""
    return [found._replace(line=lines[index]) for index, found in _parsed(_code(lines))]


def restated(
    lines: Sequence[Line], statement_for: Callable[[Declaration], str | None]
) -> list[Line]:
    """Replace declarations.

    Each statement that has one to replace keeps its place, and the lines their numbers.
    """
    text, edits = _code(lines), []
    for span, group in itertools.groupby(declarations(lines), lambda found: found.span):
        pairs = [(found, statement_for(found)) for found in group if found.storage != "struct"]
        if any(new is not None for _, new in pairs):
            edits.append(
                (span, " ".join(statement(found) if new is None else new for found, new in pairs))
            )
    if not edits:
        return list(lines)
    for (start, end), new in reversed(edits):
        text = (
            text[:start]
            + new
            + "\n" * (text.count("\n", start, end) - new.count("\n"))
            + text[end:]
        )
    pairs_ = zip(lines, text.split("\n"), strict=True)
    return [
        line if code == line.code or "#" in line.code else line._replace(code=code)
        for line, code in pairs_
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
    storage = (
        f"flat {found.storage}" if re.search(r"\bflat\b", found.members or "") else found.storage
    )
    if not found.name:
        return " ".join(f"{storage} {member}" for member in members)
    struct = RENAMED + found.type
    return (
        f"struct {struct} {{ {' '.join(members)} }}; "
        f"{storage} {struct} {found.spelled}{found.array};"
    )


def _code(lines: Sequence[Line]) -> str:
    return _DIRECTIVES.sub("", text_of(lines))


@functools.lru_cache(64)
def _parsed(text: str) -> list[tuple[int, Declaration]]:
    """Return the declarations without their lines, each with the index of the line that has its
    name.
    """
    found, index, counted = [], 0, 0
    for start, end, is_function in _statements(text):
        index, counted = index + text.count("\n", counted, start), start
        head_end = text.index("{", start) if is_function else end
        for down, each in _in_statement(text[start:head_end], is_function):
            found.append((index + down, each._replace(span=(start, end))))
    return found


@functools.lru_cache(4096)  # most statements are the same from one save to the next
def _in_statement(source: str, is_function: bool) -> list[tuple[int, Declaration]]:
    found = []
    for each in _function(source) if is_function else _declared_by(source):
        place = next(
            (word.start() for word in re.finditer(r"\w+", source) if word[0] == each.spelled), 0
        )
        found.append(
            (source.count("\n", 0, place), each._replace(name=each.spelled.removeprefix(RENAMED)))
        )
    return found


def _statements(text: str) -> Iterator[tuple[int, int, bool]]:
    """Yield where each statement outside all braces starts and ends, and whether it defines a
    function.
    """
    start, depth, is_function = 0, 0, False
    for mark in re.finditer(r"[{};]", text):
        if mark[0] == "{" and depth == 0:
            head = text[start : mark.start()].rstrip()
            is_function = head.endswith(")") and "=" not in _LAYOUT.sub("", head)
        depth = max(depth + {"{": 1, "}": -1, ";": 0}[mark[0]], 0)
        if depth == 0 and (mark[0] == ";" or is_function):
            yield mark.end() - len(text[start : mark.end()].lstrip()), mark.end(), is_function
            start, is_function = mark.end(), False
    if depth and is_function:  # the compiler will say what is missing
        yield start, len(text), True


def _function(source: str) -> list[Declaration]:
    head = re.search(r"(\w+)\s*(?:\[[^]]*\])?\s+(\w+)\s*\(", source)
    return [Declaration("", head[1], "function", Line(""), head[2])] if head else []


def _declared_by(source: str) -> list[Declaration]:
    location = re.search(r"\blocation\s*=\s*\(?\s*(\d+)", " ".join(_LAYOUT.findall(source)))
    source = _LAYOUT.sub("", source).removesuffix(";")
    head, brace, rest = source.partition("{")
    words = _QUALIFIERS.findall(re.split(r"[=(]", head)[0])
    common = Declaration(
        name="",
        type="",
        storage=next(
            (word for word in words if word in _STORAGES),
            "buffer" if "buffer" in head.split() else "",
        ),
        line=Line(""),
        spelled="",
        qualifiers=" ".join(word for word in words if word in _INTERPOLATIONS),
        location=int(location[1]) if location else None,
    )
    found = []
    if brace and "=" not in head and (named := head.split()):
        body, _, names = rest.rpartition("}")
        if "struct" in named:
            found.append(common._replace(storage="struct", spelled=named[-1], members=body))
        elif not names.strip():
            return [common._replace(type=named[-1], members=body)]
        else:
            common = common._replace(members=body)
        source = f"{named[-1]} {names}"
    elif "(" in _without_indices(source.partition("=")[0]) or source.split()[:1] == ["precision"]:
        return []  # a prototype
    for name, type_, has_initialiser in variables(source):
        base, bracket, length = type_.partition("[")
        # `invariant NAME;` has a type and no name.
        if name or (not found and len(source.split()) == 1):
            found.append(
                common._replace(
                    spelled=name, type=base, array=bracket + length, has_initialiser=has_initialiser
                )
            )
    return found


def _without_indices(text: str) -> str:
    return re.sub(r"\[[^]]*\]", "", text)


def _without_brackets(text: str) -> str:
    """Drop the arguments and lists of initialisers, whose commas part no variables.

    An array's length stays.
    """
    text, nested = re.sub(r"\[[^]]*\]", lambda length: length[0].translate(_HIDE), text), 1
    while nested:
        text, nested = _BRACKETS.subn("", text)
    return text.translate(_SHOW)


_HIDE, _SHOW = str.maketrans("()", "\x01\x02"), str.maketrans("\x01\x02", "()")
