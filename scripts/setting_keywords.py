"""Rewrite renderer/scene/keywords.py from the settings' own declarations.

Other groups of settings get their constructors' types from `dataclass_transform`. It cannot
describe these two, which also take positional arguments.
"""

import ast
import inspect
import subprocess
import sys
from pathlib import Path

import renderer as r

MODULE = Path(__file__).parent.parent / "renderer" / "scene" / "keywords.py"
START = '''"""What Scene and Object take by name, for type checkers.

scripts/setting_keywords.py writes this file.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypedDict

from numpy.typing import ArrayLike

from renderer.scene.buffers import Buffer
from renderer.scene.camera import Camera
from renderer.scene.fields import ColorLike, FileLike, FilesLike, Keys, Numbers, SizeLike
from renderer.scene.lights import Light
from renderer.scene.material import Material, TextureLike
'''
# Object's own type cannot be named here, since its module imports this one; and its mesh is also
# given by position.
LOOSE = {"objects": "Any", "mesh": None}


def given_type(annotation: ast.expr) -> str:
    """Return the second type of a Field, or any other annotation as it stands."""
    match annotation:
        case ast.Subscript(ast.Name("Field" | "OptionalField" as field), ast.Tuple([_, given])):
            return ast.unparse(given) + (" | None" if field == "OptionalField" else "")
    return ast.unparse(annotation)


def keywords(group: type) -> str:
    types = {}
    for base in reversed(group.__mro__[:-1]):
        for line in ast.parse(inspect.getsource(base)).body[0].body:
            if isinstance(line, ast.AnnAssign) and (name := line.target.id) in group.declared:
                types[name] = LOOSE.get(name, given_type(line.annotation))
    lines = (f"    {name}: {given}\n" for name, given in types.items() if given)
    return f"\n\nclass {group.__name__}Keywords(TypedDict, total=False):\n{''.join(lines)}"


def classes() -> str:
    return keywords(r.Scene) + keywords(r.Object)


if __name__ == "__main__":
    MODULE.write_text(START + classes(), "utf-8")
    for command in (["check", "--fix", "--select", "F401,I"], ["format"]):
        subprocess.run([sys.executable, "-m", "ruff", *command, "--quiet", MODULE], check=True)
