"""The readers of the formats that need a library, which runs in a process of its own.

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
from renderer.formats.files.text import decoded
from renderer.formats.models.model_files import ModelFiles, listing
from renderer.scene.material import Material
from renderer.scene.mesh import Mesh

# The child's module: the library's module, and its name for pip.
_LIBRARIES = {
    "fbx": ("ufbx", "ufbx"),
    "assimp": ("assimp_py", "assimp-py"),
    "cad": ("cascadio", "cascadio"),
}
_CHILD = "renderer.formats.libraries.child"


def read_fbx(files: ModelFiles) -> Mesh:
    from renderer.formats.libraries.adapter import mesh_from

    return mesh_from(_read_in_child("fbx", files.model), files)


def read_by_assimp(files: ModelFiles) -> Mesh:
    from renderer.formats.libraries.adapter import mesh_from

    return mesh_from(_read_in_child("assimp", files.model), files)


def read_cad(files: ModelFiles) -> Mesh:
    """It comes in millimetres, as the STL and 3MF files of the same parts do."""
    from renderer.formats.gltf.reader import read_gltf

    glb, other_files, empty_parts = _read_in_child("cad", files.model)
    if names := other_files or empty_parts:
        kind = "are in other files" if other_files else "have no surfaces"
        listed = listing([repr(decoded(name)) for name in dict.fromkeys(names)])
        files.report("ignored", f"left out the parts that {kind}: {listed}")
    if b'"POSITION"' not in glb:
        cause = "cascadio cannot read it: it is damaged, or has no surfaces"
        if names:
            cause = "it has no surfaces of its own"
        raise files.error(cause, *files.problems)
    mesh = read_gltf(files, glb)
    mesh.positions, mesh.up = 1000 * mesh.positions, "z"
    # Only the colours are the file's. The rest would be glTF's defaults, which are rough metal.
    for name, own in mesh.materials.items():
        colors = {} if name == "default" else {"diffuse": own.diffuse, "opacity": own.opacity}
        mesh.materials[name] = Material().replace(**colors)
    return mesh


def _read_in_child(module: str, model: Path) -> Any:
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
