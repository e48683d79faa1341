"""Turning a driver's compile or link log into `file:line: message`, in the user's own numbering."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence

from renderer.errors import ShaderError
from renderer.glsl.declarations import RENAMED, Declaration, declarations
from renderer.glsl.diagnostics import Diagnostic
from renderer.glsl.source import Line, shown

_FORMATS = [
    # Mesa.
    re.compile(
        r"\d+:(?P<line>\d+)\((?P<column>\d+)\): (?:preprocessor )?"
        r"(?P<level>error|warning): (?P<message>.*)"
    ),
    # NVIDIA.
    re.compile(r"\d+\((?P<line>\d+)\) ?: (?:fatal )?(?P<level>error|warning) \w+: (?P<message>.*)"),
    # Apple, AMD, Intel on Windows.
    re.compile(r"(?P<level>ERROR|WARNING): \d+:(?P<line>\d+): (?P<message>.*)"),
]
_OUR_NAMES = {RENAMED: "", "renderer_main": "main", "renderer_Frag": "gl_Frag"}
_OLD_NAMES = (
    r"Point\b|ClipPlane|EyePlane|ObjectPlane|TextureEnv|MultiTexCoord[2-7]|FogCoord|\w+Transpose"
)
_OLD_NAME = rf"^(\W*|global variable |undefined variable .)gl_({_OLD_NAMES})"
_THREES_NAMES = "instanceMatrix|instanceColor|skinIndex|morphTarget"
# By a pattern in the message or in its line.
_ADVICE = {
    r"sampler2D, vec3.*iChannel": (
        "set a cube-map channel to a folder of six faces, and a volume to a .npy file"
    ),
    r"gl_(Base(Instance|Vertex)|DrawID)": (
        "on this driver, GLSL 4.60's draw parameters are not supported"
    ),
    _THREES_NAMES: "three.js's instancing, skinning and morphing are not supported",
    _OLD_NAME: "some parts of OpenGL 2, such as this one, are not supported",
}
_NOT_WATCHABLE = "only a scalar or a vector can be watched; pick a member, an element or a column"
_MAX_ERRORS = 8  # later ones mostly follow from the first


def compile_error(log: str, lines: Sequence[Line]) -> ShaderError:
    """Explain why one stage, made of `lines`, did not compile.

    A log in no known format is passed on whole.
    """
    errors: dict[Line, str] = {}
    log = re.sub(
        r"(?i)(error\b[^\n]*?:) [^\n:]*renderer_note\b(?!\(int, error)[^\n]*",
        rf"\1 {_NOT_WATCHABLE}",
        log,
    )
    columns: dict[str, int] = {}
    for line, column, message in _entries(log, lines, "error"):
        errors.setdefault(line, message.removeprefix("#error").strip())
        columns.setdefault(f"{shown(line.path)}:{line.number}", column)
    if not errors:
        file = shown(_blame(lines, len(lines)).path)
        return ShaderError(*f"{file}: {log.strip()}".splitlines())
    first = [
        line.error(message + _advice(line, message))
        for line, message in list(errors.items())[:_MAX_ERRORS]
    ]
    whole = ShaderError(*(text for error in first for text in error.args))
    whole.columns = columns
    return whole


def warnings_in(log: str, lines: Sequence[Line]) -> list[Diagnostic]:
    """Return what a compiler doubted in the user's lines.

    Its word on unset variables is left out: it cannot follow a value through a function.
    """
    return [
        Diagnostic.at(line, "warning", "compile", message)._replace(column=column)
        for line, column, message in _entries(log, lines, "warning")
        if "initialized" not in message and line.is_users
    ]


def _entries(log: str, lines: Sequence[Line], level: str) -> Iterator[tuple[Line, int, str]]:
    """Yield the line, the column and the message of each error, or of each warning."""
    for entry in _in_users_words(log).splitlines():
        match = next(filter(None, (pattern.match(entry.strip()) for pattern in _FORMATS)), None)
        if not match or match["level"].lower() != level:
            continue
        number = int(match["line"])
        line = _blame(lines, number)
        own = lines[min(max(number, 1), len(lines)) - 1]
        column = int(match.groupdict().get("column") or 1)
        # The driver counts in the line as it was translated.
        is_as_written = line is own and line.written.startswith(line.code[:column])
        if level == "error" or line is own:
            yield line, max(column, 1) if is_as_written else 1, match["message"].strip()


def link_error(log: str, lines: Sequence[Line]) -> ShaderError:
    """Explain why a program did not link.

    Logs give no line, so it is the first that has the name they quote.
    """
    message = " ".join(re.sub(r"(?im)^error: ", "", _in_users_words(log)).split())
    users = [line for line in lines if line.is_users] or [line for line in lines if line.path]
    quoted = re.findall(r"[`'\"](\w+)['\"(]", message)
    culprits = (
        line for name in quoted for line in users if re.search(rf"\b{name}\b", line.written)
    )
    return next(culprits, users[0]).error(message)


def mismatched_varying(stages: Iterable[Sequence[Line]]) -> ShaderError | None:
    """Find an input whose type is not that of the stage before it.

    NVIDIA's linker names neither type.
    """
    for before, after in itertools.pairwise(stages):
        outputs = _plain_variables(before, "out")
        for name, read in _plain_variables(after, "in").items():
            written = outputs.get(name)
            if written and {it.type for it in written}.isdisjoint(it.type for it in read):
                source = f"{shown(written[0].line.path)}:{written[0].line.number}"
                return read[0].line.error(
                    f"{name} is a {read[0].type} here, but {source} writes a {written[0].type}"
                )
    return None


def _plain_variables(lines: Sequence[Line], storage: str) -> dict[str, list[Declaration]]:
    """Return those that are not blocks, by name. A built-in file may have one in each branch."""
    by_name: dict[str, list[Declaration]] = {}
    for found in declarations(lines):
        if found.storage == storage and found.members is None:
            by_name.setdefault(found.name, []).append(found)
    return by_name


def _advice(line: Line, message: str) -> str:
    """Name what is not supported, where the compiler would only call it unknown."""
    for sign, advice in _ADVICE.items():
        if re.search(sign, f"{message} in {line.written}"):
            return f"; {advice}"
    return ""


def _blame(lines: Sequence[Line], number: int) -> Line:
    """Return the line at fault.

    If that is ours, the user's code before it left something open or took a name.
    """
    before = list(reversed(lines[: max(number, 1)]))
    users = [line for line in before if line.is_users]
    in_files = [line for line in (*before, *lines) if line.path]
    return (users or in_files)[0]


def _in_users_words(log: str) -> str:
    return re.sub("|".join(_OUR_NAMES), lambda match: _OUR_NAMES[match[0]], log)
