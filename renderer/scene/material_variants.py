"""An object's `material_variant`: which of its mesh's materials each part is drawn with."""

from collections.abc import Sequence

from renderer.scene.material import Material
from renderer.scene.playback import choose
from renderer.scene.rig import MaterialVariant
from renderer.scene.scene import Object


def variants_of(obj: Object) -> Sequence[MaterialVariant]:
    return obj.mesh.rig.variants if obj.mesh.rig else ()


def material_drawn(obj: Object, name: str | None) -> Material:
    """Return the material of the parts that name one, after the object's variant has swapped it."""
    if obj.material_variant is None:
        return obj.material_named(name)
    variants = variants_of(obj)
    names = [[variant.name] for variant in variants]
    chosen = variants[choose(obj.material_variant, names, "material_variant", "variant")]
    return obj.material_named(name and chosen.swaps.get(name, name))
