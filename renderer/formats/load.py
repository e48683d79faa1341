"""Opening a mesh file of any kind."""

import contextlib
import gc
import os
import stat
import warnings
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from renderer.errors import RendererError, RendererWarning, suggest
from renderer.formats.files.progress import Progress, terminal_bar
from renderer.formats.files.signatures import refuse_impostor
from renderer.formats.models.model_files import ModelFiles
from renderer.formats.shapes import is_shape, make_shape
from renderer.scene.mesh import Mesh

if TYPE_CHECKING:
    from pywavefront import Wavefront
    from trimesh.parent import Geometry

# The module and the function that read each kind of file. Only the one that is needed is imported.
_READERS = {
    ".obj": ("obj.reader", "read_obj"),
    ".stl": ("stl.reader", "read_stl"),
    ".ply": ("ply.reader", "read_ply"),
    ".gltf": ("gltf.reader", "read_gltf"),
    ".glb": ("gltf.reader", "read_gltf"),
    ".off": ("ply.off", "read_off"),
    ".xyz": ("ply.xyz", "read_xyz"),
    ".pts": ("ply.xyz", "read_xyz"),
    ".dae": ("collada.reader", "read_collada"),
    ".3mf": ("three_mf.reader", "read_3mf"),
    ".fbx": ("libraries.reader", "read_fbx"),
    **dict.fromkeys((".step", ".stp", ".iges", ".igs"), ("libraries.reader", "read_cad")),
    **dict.fromkeys(
        (".3ds", ".amf", ".dxf", ".ifc", ".lwo", ".md2", ".ms3d", ".x"),
        ("libraries.reader", "read_by_assimp"),
    ),
}
MESH_SUFFIXES = tuple(_READERS)
MAX_FILE_BYTES = 8 << 30


def load(
    source: "str | os.PathLike[str] | Wavefront | Geometry",
    *,
    assets: Iterable[str | os.PathLike[str]] = (),
    progress: Progress | None = None,
) -> Mesh:
    """Read a model, and return it as one `Mesh`.

    Whatever is missing or ignored gives a `RendererWarning`, and is listed in `Mesh.problems`. The
    arrays can be edited in place; see `Mesh.freeze`.

    Args:
        source: The path of a file such as OBJ, glTF or FBX; a built-in shape at some resolution,
            such as "shape:sphere:12"; or an object of pywavefront or trimesh.
        assets: More folders that the model may read materials and textures from, besides its own
            and the one above.
        progress: Called with the fraction done. Without it, a slow load draws a bar on a terminal.

    Raises:
        RendererError: The model cannot be shown. The message says why.
    """
    is_path = isinstance(source, str | os.PathLike)
    is_trimesh = any(kind.__module__.startswith("trimesh.") for kind in type(source).__mro__)
    name: Any = source
    if not is_path:
        name = type(source).__name__ if is_trimesh else getattr(source, "file_name", None)
    if name is None:
        raise TypeError(
            "load takes a path, a pywavefront.Wavefront or a trimesh object, "
            f"not {type(source).__name__}"
        )
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path.expanduser raises on a name such as "~draft.obj")
    if is_path and is_shape(path):
        return make_shape(path)
    files = ModelFiles(path, [assets] if isinstance(assets, str | os.PathLike) else assets)

    with contextlib.nullcontext(progress) if progress else terminal_bar(path.name) as advance:
        try:
            if is_path:
                mesh = _read(files, advance)
            elif is_trimesh:
                from renderer.formats.trimesh_objects import from_trimesh

                mesh = from_trimesh(source, files)
            else:
                from renderer.formats.obj.wavefront import from_wavefront

                mesh = from_wavefront(source, files)
        except OSError as error:
            raise RendererError(f"{path}: cannot read it: {error.strerror or error}") from error
        except MemoryError:
            raise RendererError(f"{path}: there is not enough memory to load it") from None
        advance(1.0)

    mesh.problems = list(files.problems)
    if not is_trimesh:
        mesh.path, *_ = mesh.sources = list(files.sources)
    for problem in mesh.problems:
        warnings.warn(problem, RendererWarning, stacklevel=2)
    return mesh


def _read(files: ModelFiles, progress: Progress) -> Mesh:
    path = files.model
    _check_file(path)
    module, function = _READERS[path.suffix.lower()]
    read = getattr(import_module(f"renderer.formats.{module}"), function)
    # A file may hold any number; readers check those that they keep.
    with _uncollected(), np.errstate(all="ignore"):
        mesh: Mesh = read(files, progress) if module == "obj.reader" else read(files)
    return mesh


@contextlib.contextmanager
def _uncollected() -> Iterator[None]:
    """Pause the collector, which would search a file's nodes again and again for no garbage."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _check_file(path: Path) -> None:
    try:
        status = path.stat()
    except FileNotFoundError:
        others = path.parent.glob("*")
        meshes = (other.name for other in others if other.suffix.lower() in MESH_SUFFIXES)
        raise RendererError(f"{path}: no such file{suggest(path.name, meshes)}") from None
    if not stat.S_ISREG(status.st_mode):
        kind = "a folder" if path.is_dir() else "not a regular file"
        raise RendererError(f"{path}: this is {kind}")
    if path.suffix.lower() not in MESH_SUFFIXES:
        advice = f"expected {', '.join(MESH_SUFFIXES)}"
        if path.suffix.lower() == ".mtl":
            advice = "open the .obj that uses it"
        raise RendererError(f"{path}: not a kind of mesh that can be read; {advice}")
    if status.st_size > MAX_FILE_BYTES:
        size = f"{status.st_size / 2**30:.1f} GiB"
        raise RendererError(f"{path}: {size} is over the limit of {MAX_FILE_BYTES >> 30} GiB")
    refuse_impostor(path)
