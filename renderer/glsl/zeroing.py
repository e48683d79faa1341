"""Setting every variable to zero that a shader leaves unset.

WebGL promises that, and short shaders rely on it. Elsewhere such a variable may hold anything, so
zero is as right as any value, and makes the picture the same in every run. It is done in the
text, since only Mesa has a switch for it.
"""

from collections.abc import Iterator, Mapping, Sequence

from renderer.glsl.code import Code
from renderer.glsl.declarations import Declaration, code_of, members_of
from renderer.glsl.source import Line
from renderer.glsl.statements import Edit
from renderer.glsl.syntax import Statement, body_of
from renderer.glsl.tokens import Tokens, split, tokenize
from renderer.glsl.variables import PLAIN_TYPES, variables

_DEEPEST = 16  # structs within structs; one that holds itself is for the compiler to refuse

Structs = Mapping[str, str]  # the text of each one's members


def zeroed(lines: Sequence[Line], known: Sequence[Declaration], stage: str) -> list[Line]:
    """Zero the user's locals, globals, `out` parameters and a vertex's outputs.

    Lines keep their numbers. `known` has the structs that they may use.
    """
    users = [line for line in lines if line.is_users]
    mended = iter(_zeroed(users, known, stage))
    return [next(mended) if line.is_users else line for line in lines]


def _zeroed(lines: Sequence[Line], known: Sequence[Declaration], stage: str) -> list[Line]:
    code, text = Code(lines), code_of(lines)
    structs = {found.spelled: found.members or "" for found in known if found.storage == "struct"}
    unset = [found for found in code.declared if not (found.storage or found.has_initialiser)]
    edits: list[Edit] = []
    for start, end in dict.fromkeys(found.span for found in unset):
        edits += _initialisers(tokenize(text, start, end - 1))

    compound = [found for found in unset if found.type + found.array not in PLAIN_TYPES]
    at_start = "".join(_zeroing(it.spelled, it.type + it.array, structs) for it in compound)
    if stage == "vert":  # a fragment's outputs are plain globals by now
        at_start += "".join(_zeroing(*output, structs) for output in _outputs(code.declared))
    for function in code.functions:
        # By now the user's main() has a name such as renderer_main.
        is_main = function.name.startswith(("main", "renderer_")) and function.name.endswith("main")
        edits += _in_function(text, function, at_start if is_main else "", structs)
    return code.edited(edits)


def _outputs(declared: Sequence[Declaration]) -> Iterator[tuple[str, str]]:
    """Yield the name and the type of each, and of each member of a block."""
    for found in declared:
        if found.storage != "out" or found.type == "gl_PerVertex":
            continue
        if found.members is None:
            yield found.spelled, found.type + found.array
        elif not found.array:
            prefix = f"{found.spelled}." if found.spelled else ""
            yield from ((prefix + it.name, it.type) for it in members_of(found.members))


def _in_function(text: str, function: Declaration, first: str, structs: Structs) -> list[Edit]:
    try:
        body = body_of(text, function.span)
        results = [each for each in function.arguments if each.direction == "out"]
        first += "".join(_zeroing(each.name, each.type, structs) for each in results)
        return [Edit(body.start + 1, first), *_in_statement(body, structs)]
    except (IndexError, ValueError, RecursionError):  # the compiler will say what is wrong
        return []


def _in_statement(statement: Statement, structs: Structs) -> Iterator[Edit]:
    if statement.kind in ("", "for"):
        yield from _initialisers(split(statement.tokens, ";")[0])
    for inner in statement.inner:
        yield from _in_statement(inner, structs)
        if statement.kind == "{" and not inner.kind:
            # An array or a struct has no short initialiser, so statements follow it.
            for name, type_, initialiser in variables(inner.tokens):
                if not initialiser and type_ not in PLAIN_TYPES:
                    yield Edit(inner.end, _zeroing(name, type_, structs))


def _initialisers(tokens: Tokens) -> Iterator[Edit]:
    """Give one to each scalar, vector and matrix of a declaration that has none."""
    parts = split(tokens, ",")
    for (name, type_, initialiser), part in zip(variables(tokens), parts, strict=False):
        if type_ in PLAIN_TYPES and not initialiser and part and part[-1].text == name:
            yield Edit(part[-1].end, f"= {type_}(0)")


def _zeroing(place: str, type_: str, structs: Structs, depth: int = 0) -> str:
    """Return the statements that zero a variable, or part of one."""
    if type_ in PLAIN_TYPES:
        return f"{place} = {type_}(0);"
    if depth > _DEEPEST or "[]" in type_:
        return ""
    if "[" in type_:
        index = f"renderer_i{depth}"
        element = type_.partition("[")[0] + type_.partition("]")[2]
        each = _zeroing(f"{place}[{index}]", element, structs, depth + 1)
        loop = f"for (int {index} = 0; {index} < {place}.length(); {index}++)"
        return each and f"{loop} {{ {each} }}"
    return "".join(
        _zeroing(f"{place}.{member.name}", member.type, structs, depth + 1)
        for member in members_of(structs.get(type_, ""))
    )
