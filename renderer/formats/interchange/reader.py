"""Handing a file or an object to the code that suits it, and turning whatever trimesh raises into our own error."""

import logging
import re
import warnings
import zipfile
from importlib.util import find_spec
from typing import Any

from renderer.errors import RendererError, SettingError
from renderer.formats.interchange.objects import from_trimesh
from renderer.formats.models.model_files import ModelFiles
from renderer.scene.mesh import Mesh

MAX_UNPACKED_BYTES = 2 << 30

# The name of each format, and the modules that it needs, with their packages.
_FORMATS = {
    ".dae": ("Collada", {"trimesh": "trimesh", "collada": "pycollada"}),
    ".3mf": ("3MF", {"trimesh": "trimesh", "lxml": "lxml", "networkx": "networkx"}),
}

logging.getLogger("trimesh").addHandler(logging.NullHandler())  # or it prints tracebacks of what it got past


def read_with_trimesh(files: ModelFiles) -> Mesh:
    path, suffix = files.model, files.model.suffix.lower()
    name, needs = _FORMATS[suffix]
    if missing := " ".join(package for module, package in needs.items() if not find_spec(module)):
        raise RendererError(f"{path}: reading {suffix} needs the 'formats' extra; run `pip install {missing}`")
    from renderer.formats.interchange.collada import read_collada

    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Setting the shape", DeprecationWarning)  # as pycollada does to arrays
            return read_collada(files) if suffix == ".dae" else from_trimesh(_load_3mf(files), files)
    except SettingError as error:
        raise RendererError(f"{path}: {error}") from error
    except (RendererError, MemoryError):
        raise
    except Exception as error:  # trimesh checks little, and fails wherever a damaged file trips it
        raise RendererError(f"{path}: cannot read it as {name}: it is damaged or cut off ({error!r:.200})") from error


def _load_3mf(files: ModelFiles) -> Any:
    import trimesh

    with zipfile.ZipFile(files.model) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise RendererError(f"{files.model}: unpacked, it is over the limit of {MAX_UNPACKED_BYTES >> 30} GiB")
        for model in (archive.read(name) for name in archive.namelist() if name.lower().endswith(".model")):
            if re.search(rb"(basematerials|colorgroup|texture2d)[ >]", model):
                files.report(f"{files.model}: ignored its colours and textures")
            if re.search(rb"<item\s[^<>]*:path=", model):  # trimesh would drop them, or show another in their place
                raise RendererError(f"{files.model}: build items that lie in other parts of the archive cannot be read")
    with files.model.open("rb") as file:
        return trimesh.load_scene(file, file_type="3mf", process=False)
