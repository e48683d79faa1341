"""Opening a mesh file of any kind."""

import contextlib
import os
import stat
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from renderer.errors import RendererError, RendererWarning, suggest
from renderer.formats.files.progress import Progress, terminal_bar
from renderer.formats.files.signatures import refuse_impostor
from renderer.formats.models.model_files import ModelFiles
from renderer.scene.mesh import Mesh

if TYPE_CHECKING:
    from pywavefront import Wavefront

MESH_SUFFIXES = (".obj", ".stl", ".ply", ".gltf", ".glb")
MAX_FILE_BYTES = 8 << 30


def load(
    source: "str | os.PathLike[str] | Wavefront",
    *,
    assets: Iterable[str | os.PathLike[str]] = (),
    progress: Progress | None = None,
) -> Mesh:
    """Read an OBJ, STL, PLY or glTF file, or take over a `pywavefront.Wavefront`.

    The model may read materials and textures from its own folder, the one above, and the `assets`
    folders. Whatever is missing gives a RendererWarning and is listed in `Mesh.problems`; a file that
    cannot be shown raises RendererError. `progress` is called with the fraction done. Without it, a
    slow load draws a bar on the terminal. The arrays can be edited in place; see `Mesh.freeze`.
    """
    is_path = isinstance(source, str | os.PathLike)
    name = source if is_path else getattr(source, "file_name", None)
    if name is None:
        raise TypeError(f"load takes a path or a pywavefront.Wavefront, not {type(source).__name__}")
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path.expanduser raises on a name such as "~draft.obj")
    files = ModelFiles(path, [assets] if isinstance(assets, str | os.PathLike) else assets)

    with contextlib.nullcontext(progress) if progress else terminal_bar(path.name) as advance:
        try:
            if is_path:
                mesh = _read(files, advance)
            else:
                from renderer.formats.obj.wavefront import from_wavefront

                mesh = from_wavefront(source, files)
        except OSError as error:
            raise RendererError(f"{path}: cannot read it: {error.strerror or error}") from error
        except MemoryError:
            raise RendererError(f"{path}: there is not enough memory to load it") from None
        advance(1.0)

    mesh.sources, mesh.problems = list(files.sources), list(files.problems)
    mesh.path = mesh.sources[0]
    for problem in mesh.problems:
        warnings.warn(problem, RendererWarning, stacklevel=2)
    return mesh


def _read(files: ModelFiles, progress: Progress) -> Mesh:
    path = files.model
    _check_file(path)
    if path.suffix.lower() == ".obj":
        from renderer.formats.obj.reader import read_obj

        return read_obj(files, progress)
    if path.suffix.lower() in (".gltf", ".glb"):
        from renderer.formats.gltf.reader import read_gltf

        return read_gltf(files)
    from renderer.formats.interchange.reader import read_with_trimesh

    return read_with_trimesh(files)


def _check_file(path: Path) -> None:
    try:
        status = path.stat()
    except FileNotFoundError:
        meshes = (other.name for other in path.parent.glob("*") if other.suffix.lower() in MESH_SUFFIXES)
        raise RendererError(f"{path}: no such file{suggest(path.name, meshes)}") from None
    if not stat.S_ISREG(status.st_mode):
        raise RendererError(f"{path}: this is {'a folder' if path.is_dir() else 'not a regular file'}")
    if path.suffix.lower() not in MESH_SUFFIXES:
        advice = (
            "open the .obj that uses it" if path.suffix.lower() == ".mtl" else f"expected {', '.join(MESH_SUFFIXES)}"
        )
        raise RendererError(f"{path}: not a kind of mesh that can be read; {advice}")
    if status.st_size > MAX_FILE_BYTES:
        raise RendererError(f"{path}: {status.st_size / 2**30:.1f} GiB is over the limit of {MAX_FILE_BYTES >> 30} GiB")
    refuse_impostor(path)
