"""Which of a model's materials, and which of their settings, have a part in the picture."""

import functools
from itertools import pairwise
from pathlib import Path

import numpy as np

from renderer.bundled import lighting_models
from renderer.errors import SettingError
from renderer.glsl.source import contents
from renderer.glsl.tokens import spellings
from renderer.scene.material import Material
from renderer.scene.material_variants import swapped, variants_of
from renderer.scene.scene import Object, Scene
from renderer.scene.shaders import Shaders
from renderer.viewer.lighting import as_lit

_LOBE = {"specular", "shininess", "roughness", "metallic"}
# These reach a lighting file through lib/extensions.glsl, if it asks for them.
_EXTENDED = "specular_strength", "specular_tint", "anisotropy", "iridescence", "ior"
_EXTENSIONS = {name for name in Material.declared if name.startswith(_EXTENDED)}


# Each of these is off at 0, and then the settings after it do nothing.
_DETAILS = {
    "clearcoat": ["clearcoat_roughness"],
    "sheen": ["sheen_roughness"],
    "anisotropy": ["anisotropy_rotate"],
    "iridescence": ["iridescence_ior", "iridescence_thickness"],
    "transmission": ["thin", "thickness", "attenuation_color", "attenuation_distance"],
}


def materials_in_use(obj: Object) -> list[str]:
    """Return the names of a mesh's materials, less those of the variants that are not chosen."""
    if not variants_of(obj):
        return list(obj.mesh.materials)
    try:
        names = [swapped(obj, part.material) for part in obj.mesh.parts]
    except SettingError:  # it has no such variant, which drawing has reported
        return list(obj.mesh.materials)
    return list(dict.fromkeys(filter(None, names)))


def ignored_settings(scene: Scene, obj: Object, material: Material) -> set[str]:
    """Return those that change nothing. Where that cannot be told, a setting counts as used."""
    shaders = Shaders.of(as_lit(scene), obj)
    if shaders.stages:
        return set()
    ignored = set()
    for name, details in _DETAILS.items():
        if not np.any(getattr(material, name)):
            ignored.update(details)
    if material.transmission:  # glass has a lobe of its own
        return ignored
    lighting = shaders.lighting
    path = lighting if isinstance(lighting, Path) else lighting_models()[lighting]
    read = _members_read(contents(path) or b"", is_built_in=path is not lighting)
    if "roughness" in read and material.roughness is None:  # then it follows the shininess
        read |= {"shininess"}
    return ignored | ((_LOBE | _EXTENSIONS) - read)


@functools.lru_cache(8)
def _members_read(data: bytes, is_built_in: bool) -> frozenset[str]:
    text = data.decode(errors="replace")
    if not is_built_in and text.count("#include") > text.count("lib/reflection.glsl"):
        return frozenset(_LOBE | _EXTENSIONS)  # another file may read them
    words = spellings(text)
    members = frozenset(name for before, name in pairwise(words) if before == ".")
    return members | _EXTENSIONS if "USES_EXTENSIONS" in words else members
