"""Supplying what other programs supply to their shaders: three.js, Shadertoy, glslViewer, F3D and
OpenGL 2.
"""

import functools
import re
from collections.abc import Sequence

from renderer.bundled import SHADERS
from renderer.glsl.conventions import ATTRIBUTES
from renderer.glsl.declarations import RENAMED, Declaration, declarations, members_of
from renderer.glsl.dialects import rename
from renderer.glsl.macros import WORD
from renderer.glsl.meanings import of_vertex
from renderer.glsl.source import Line, split_lines, text_of
from renderer.scene.shaders import SCREENS, Shaders

_HOSTS = SHADERS / "hosts"
_BACK_AS_FRONT = {
    f"gl_Back{name}": f"gl_Front{name}"
    for name in ("Material", "LightProduct", "LightModelProduct")
}
_SHADERTOY_MAIN = "void main() { mainImage(renderer_FragColor, gl_FragCoord.xy); %s }"
_F3D_MAIN = "in vec2 v_TexCoord; void main() { renderer_FragColor = pixel(v_TexCoord); }"


def with_host_supplies(lines: Sequence[Line], stage: str, shaders: Shaders) -> list[Line]:
    """Declare whatever a shader uses that its host would have.

    Each added line counts as the one that needed it.
    """
    lines, declared = list(lines), declarations(lines)
    functions = {found.name: found for found in declared if found.storage == "function"}
    entry = next(
        (name for name in ("main", "mainImage", "pixel") if name in functions and stage == "frag"),
        "main",
    )
    if entry == "mainImage":  # whose alpha counts only in a buffer
        opaque = "" if shaders.shading == "buffer" else "renderer_FragColor.a = 1.0;"
        lines.append(functions[entry].line._replace(code=_SHADERTOY_MAIN % opaque))
    elif entry == "pixel" and shaders.shading in SCREENS:
        lines.append(functions[entry].line._replace(code=_F3D_MAIN))
    supplies = _supplies(for_f3d=entry == "pixel")
    text = text_of([line for line in lines if line.is_users])
    if "gl_" in text:
        old_names = _BACK_AS_FRONT | ({"gl_Color": "gl_FrontColor"} if stage == "frag" else {})
        lines = rename(
            lines, {old: new for old, new in old_names.items() if old in text}, users_only=True
        )
        text = text_of([line for line in lines if line.is_users])

    taken = {found.name for found in declared}
    blocks = [found.members or "" for found in declared if not found.name]
    taken |= {member.name for block in blocks for member in members_of(block)}
    # A varying would have to be written, so none is added for what may be a local variable.
    taken |= set(re.findall(r"\b(?:float|vec\d|mat\d)\s+(v_\w+)", text))
    # One that declares its positions is not three.js's, so a name that it has left undeclared is a
    # mistake.
    takes_attributes = stage == "vert" and not any(
        found.storage == "in" and _is_position(found) for found in declared
    )
    supplied: dict[str, Declaration] = {}
    waiting = set(WORD.findall(text)) - taken
    while wanted := [found for found in supplies if found.name in waiting - supplied.keys()]:
        waiting = set()
        for found in wanted:
            if (
                found.storage != "in"
                or takes_attributes
                or (stage == "vert" and found.name.startswith("gl_"))
            ):
                supplied[found.name] = found
                waiting |= set(WORD.findall(found.line.code)) - taken
    if not supplied:
        return lines

    added = [
        _as_users(found, lines, stage, shaders) for found in supplies if found.name in supplied
    ]
    return rename(
        added + lines, {name: RENAMED + name for name in supplied if name.startswith("gl_")}
    )


def is_supplied(name: str) -> bool:
    """Say whether some host gives a name its meaning, which is then no guess."""
    return any(found.name == name for found in _supplies())


def was_added(found: Declaration) -> bool:
    """Say whether a shader left a name for its host to declare, which settles its meaning."""
    code = found.line.code.replace(RENAMED, "")
    return any(code == each.line.code for each in _supplies()) and code not in found.line.written


def _is_position(found: Declaration) -> bool:
    meaning = of_vertex(found.name, found.type, ATTRIBUTES)
    return found.location == 0 or bool(meaning and meaning.input == "positions")


def _as_users(found: Declaration, lines: Sequence[Line], stage: str, shaders: Shaders) -> Line:
    users = [line for line in lines if line.is_users]
    needing = next((line for line in users if re.search(rf"\b{found.name}\b", line.code)), users[0])
    code = (
        found.line.code.replace("2D", "Cube")
        if found.name in shaders.cube_channels
        else found.line.code
    )
    return needing._replace(code=re.sub(r"^out\b", "in", code) if stage == "frag" else code)


@functools.cache
def _supplies(for_f3d: bool = False) -> list[Declaration]:
    """F3D's names are such common words that any other shader which leaves one undeclared has made
    a mistake.
    """
    files = sorted(path for path in _HOSTS.glob("*.glsl") if (path.stem == "f3d") == for_f3d)
    return [
        found
        for path in files
        for found in declarations(split_lines(path, path.read_text("utf-8")))
    ]
