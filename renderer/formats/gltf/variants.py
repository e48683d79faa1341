"""KHR_materials_variants: other materials for a model's primitives, in named sets."""

from renderer.formats.gltf.document import Document, Json, extension
from renderer.formats.gltf.materials import Materials, Use
from renderer.scene.rig import MaterialVariant

VARIANTS = "KHR_materials_variants"


class Variants:
    def __init__(self, document: Document, materials: Materials) -> None:
        self._document, self._materials = document, materials
        self.found: list[MaterialVariant] = []
        with document.optional("its material variants"):
            given = (extension(document.json, VARIANTS) or {}).get("variants", ())
            self.found = [MaterialVariant(str(each.get("name", "")), {}) for each in given]

    def use(self, primitive: Json) -> Use:
        """Return a primitive's usual material, and note what each variant swaps it for."""
        swaps: dict[int, int] = {}
        with self._document.optional("a primitive's material variants"):
            swaps = self._swaps(primitive)
        usual = self._materials.use(primitive.get("material"), tuple(sorted(swaps.items())))
        for number, material in swaps.items():
            self.found[number].swaps[usual.name] = self._materials.name_of(material)
        return usual

    def _swaps(self, primitive: Json) -> dict[int, int]:
        """Return a material's index by the number of each variant that has one for it."""
        return {
            int(number): int(mapping["material"])
            for mapping in (extension(primitive, VARIANTS) or {}).get("mappings", ())
            for number in mapping["variants"]
            if number in range(len(self.found))
        }
