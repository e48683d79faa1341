"""Files for meshes and textures that no file holds.

Each is named by its contents, so none replaces another.
"""

import functools
import io
import os
import re
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_hexdigest

from renderer.errors import RendererWarning, SettingError
from renderer.formats.files.atomic import replacing
from renderer.formats.images.hdr import encode_exr
from renderer.formats.images.reader import VERBATIM, Pixels, read_pixels
from renderer.formats.images.writer import encode_picture
from renderer.formats.obj.writer import obj_text
from renderer.formats.scenes.edits import takes_away, with_textures, with_true_paths
from renderer.formats.scenes.reader import unread_mesh
from renderer.formats.shapes import is_shape
from renderer.scene.material import Texture
from renderer.scene.material_variants import material_drawn
from renderer.scene.mesh import Mesh
from renderer.scene.model_choices import with_model_choices
from renderer.scene.playback import posed
from renderer.scene.scene import Object, Scene

# A scene file takes a backslash for a slash, and is UTF-8, which a file's name need not be.
_UNWRITABLE = re.compile(r"[\\\ud800-\udfff]")


def with_sidecars(scene: Scene, folder: Path) -> Scene:
    """Return a copy in which each mesh and texture has a file that can be named from `folder`."""
    picture_files: dict[int, Path] = {}  # by the id of the pixels, which many materials may share

    @functools.cache
    def mesh_file(mesh: Mesh, unnamed_material: str | None) -> Mesh:
        data = obj_text(mesh, unnamed_material).encode()
        return unread_mesh(_write(data, folder, "mesh", ".obj"))

    def object_in_file(obj: Object) -> Object:
        if obj.animation is not None:
            message = "an animated mesh that no file holds is saved in one pose"
            warnings.warn(message, RendererWarning, stacklevel=2)
            obj = posed(obj, scene.time).replace(animation=None)
        if obj.up != "y":  # which may be the mesh's own, and an OBJ file cannot say
            obj = obj.replace(up=obj.up)
        if not (len(obj.mesh.triangles) or len(obj.mesh.lines) or len(obj.mesh.points)):
            # No OBJ file may be empty.
            obj = obj.replace(mesh=Mesh(np.zeros((1, 3))), visible=False)
        obj, unnamed_material = _with_own_materials(obj)
        return obj.replace(mesh=mesh_file(obj.mesh, unnamed_material))

    def texture_in_file(texture: Texture) -> Texture:
        if _can_name(texture.path, folder):
            return texture
        if texture.pixels is None:
            if texture.path is None:
                raise SettingError("a Texture needs pixels or a path")
            return texture.replace(path=_write_pixels(read_pixels(texture.path), folder))
        if id(texture.pixels) not in picture_files:
            picture_files[id(texture.pixels)] = _write_pixels(texture.pixels, folder)
        return texture.replace(path=picture_files[id(texture.pixels)])

    if any(obj.mesh.rig and not _can_name(obj.mesh.path, folder) for obj in scene.objects):
        scene = with_model_choices(scene)  # an OBJ file has no cameras, lights or clips
    homeless = [obj for obj in scene.objects if not _can_name(obj.mesh.path, folder)]
    # The textures that come out of a mesh may be less than their files, such as one channel of
    # them.
    housed = with_true_paths(Scene([object_in_file(obj) for obj in homeless])).objects
    replacements = dict(zip(homeless, housed, strict=True))
    objects = [replacements.get(obj, obj) for obj in scene.objects]
    scene = with_textures(scene.replace(objects=objects), texture_in_file)
    for owner in (scene, *scene.objects, *scene.buffers):  # which are all copies by now
        volumes = {name: it for name, it in owner.parameters.items() if _is_volume(it)}
        owner.parameters |= {name: _write_array(it, folder) for name, it in volumes.items()}
    return scene


def _is_volume(value: object) -> bool:
    """Floats of three axes may as well be an array of matrices, which has no more than 4 x 4."""
    if not isinstance(value, np.ndarray):
        return False
    return value.ndim == 4 or (value.ndim == 3 and max(value.shape[1:]) > 4)


def _write_array(array: NDArray[Any], folder: Path) -> Path:
    data = io.BytesIO()
    np.save(data, array)
    return _write(data.getvalue(), folder, "texture", ".npy")


def name_from(folder: Path, path: Path) -> str:
    """Return a path as a scene file in `folder` gives it."""
    if is_shape(path):
        return path.name
    is_on_one_drive = path.absolute().drive == folder.drive
    name = Path(os.path.relpath(path, folder) if is_on_one_drive else path).as_posix()
    return f"./{name}" if name.startswith("~") else name


def _can_name(path: Path | None, folder: Path) -> bool:
    return path is not None and not _UNWRITABLE.search(name_from(folder, path))


def _with_own_materials(obj: Object) -> tuple[Object, str | None]:
    """Return an object that holds all its mesh's materials, and any name for elements with none."""
    names = dict.fromkeys([*obj.mesh.materials, *(part.material for part in obj.mesh.parts)])
    materials = {name: material_drawn(obj, name) for name in names if name is not None}
    obj = obj.replace(material_variant=None)
    if obj.material and any(takes_away(material, obj.material) for material in materials.values()):
        unused_name = max(materials, key=len) + "_"
        materials[unused_name] = obj.material_named(None)
        return obj.replace(material=None, materials=materials), unused_name
    return obj.replace(materials=obj.materials | materials), None


def _write_pixels(pixels: Pixels, folder: Path) -> Path:
    if pixels.dtype == np.float32:
        return _write(encode_exr(pixels), folder, "texture", ".exr")
    picture = pixels[:, :, 0] if pixels.shape[2] == 1 else pixels
    return _write(encode_picture(picture, notes={"Comment": VERBATIM}), folder, "texture", ".png")


def _write(data: bytes, folder: Path, stem: str, suffix: str) -> Path:
    path = folder / f"{stem}-{xxh3_64_hexdigest(data)}{suffix}"
    if not (path.is_file() and path.read_bytes() == data):
        with replacing(path) as scratch:
            scratch.write_bytes(data)
    return path
