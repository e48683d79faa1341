"""An object's `material_variant`: which of its mesh's materials each part is drawn with."""

from collections.abc import Sequence

from renderer.scene.material import Material
from renderer.scene.playback import choose
from renderer.scene.rig import MaterialVariant
from renderer.scene.scene import Object


def variants_of(obj: Object) -> Sequence[MaterialVariant]:
    return obj.mesh.rig.variants if obj.mesh.rig else ()


def swapped(obj: Object, name: str | None) -> str | None:
    """Return the name of the material that the object's variant puts in place of one."""
    if obj.material_variant is None:
        return name
    variants = variants_of(obj)
    names = [[variant.name] for variant in variants]
    chosen = variants[choose(obj.material_variant, names, "material_variant", "variant")]
    return name and chosen.swaps.get(name, name)


def material_drawn(obj: Object, name: str | None) -> Material:
    """Return what the parts that name a material are drawn with."""
    return obj.material_named(swapped(obj, name))
