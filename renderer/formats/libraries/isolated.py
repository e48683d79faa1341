"""Running a library in a process of its own.

These libraries are C and C++, and a damaged file can make one crash, spin or take all the memory.
In a child, that costs no more than an error for the one file, and what they print is not seen.
The child has a copy of the model in an empty folder. It gives only the names of pictures, which we
then look for where the model may read.
"""

import os
import pickle
import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from renderer.errors import RendererError

# The child's module: the library's module, and its name for pip.
_LIBRARIES = {
    "fbx": ("ufbx", "ufbx"),
    "assimp": ("assimp_py", "assimp-py"),
    "cad": ("cascadio", "cascadio"),
}
_CHILD = "renderer.formats.libraries.child"


def read_isolated(module: str, model: Path) -> Any:
    """Return what the `read` of one of this package's modules does."""
    library, package = _LIBRARIES[module]
    if not find_spec(library):
        raise RendererError(
            f"{model}: {model.suffix} files need the 'formats' extra: `pip install {package}`"
        )
    with tempfile.TemporaryDirectory() as folder:
        name = shutil.copyfile(model, Path(folder, f"model{model.suffix.lower()}")).name
        done = subprocess.run(
            [sys.executable, "-P", "-m", _CHILD, f"{__package__}.{module}", name, "answer"],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        if done.returncode:
            fate = "took too long over" if b"Timeout (" in done.stderr else "crashed on"
            raise RendererError(f"{model}: {package} {fate} it; the file may be damaged")
        with Path(folder, "answer").open("rb") as file:
            answer = pickle.load(file)
    if isinstance(answer, str):
        raise RendererError(f"{model}: {package} cannot read it: {answer}")
    return answer
