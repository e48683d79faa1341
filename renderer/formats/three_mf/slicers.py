"""The volumes in a slicer's project that are not printed: modifiers, blockers and their like.

3MF has no word for them, so each slicer saves them as ordinary meshes, and marks them its own way.
"""

from xml.parsers.expat import ExpatError

import numpy as np

from renderer.formats.models.faults import InvalidError
from renderer.formats.three_mf.markup import MarkupElement, listed
from renderer.formats.three_mf.package import Package
from renderer.geometry.vectors import Floats

_PAINTING = (b'paint_color="', b'mmu_segmentation="')  # attributes of a triangle
_CURA_TOOLS = ("cura:anti_overhang_mesh", "cura:cutting_mesh", "cura:infill_mesh")


class Slicer:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._prusa = self._notes("Metadata/Slic3r_PE_model.config")
        self._bambu = self._notes("Metadata/model_settings.config")

    def check_colors(self, model: bytes) -> None:
        """Report a print in several filaments, by its objects' settings or a model's text."""
        objects = [*self._prusa.values(), *self._bambu.values()]
        owners = (owner for own in objects for owner in (own, *own.children))
        extruders = {_settings(owner).get("extruder") for owner in owners} - {None, "0"}
        if len(extruders) > 1 or (objects and any(mark in model for mark in _PAINTING)):
            self._package.report(
                "ignored", "ignored the colours of the filaments that a slicer gave it"
            )

    def name(self, object_id: str) -> str | None:
        settings = self._prusa.get(object_id) or self._bambu.get(object_id)
        return _settings(settings).get("name") if settings else None

    def printed_triangles(self, object_id: str, triangles: Floats) -> Floats:
        """PrusaSlicer and SuperSlicer keep all of an object's volumes in one mesh."""
        printed = np.ones(len(triangles), bool)
        for volume in self._prusa[object_id].all("volume") if object_id in self._prusa else ():
            settings = _settings(volume)
            before_types = "Modifier" if settings.get("modifier") == "1" else "ModelPart"
            if not self._is_printed(settings.get("volume_type", before_types)):
                first, last = listed(volume, "firstid") + listed(volume, "lastid")
                printed[int(first) : int(last) + 1] = False
        return triangles if printed.all() else triangles[printed]

    def unprinted_components(self, object_id: str) -> set[str | None]:
        """Bambu Studio and OrcaSlicer make each volume a component."""
        parts = self._bambu[object_id].all("part") if object_id in self._bambu else ()
        return {
            part.attributes.get("id")
            for part in parts
            if not self._is_printed(part.attributes.get("subtype", "normal_part"))
        }

    def _notes(self, name: str) -> dict[str | None, MarkupElement]:
        try:
            return {own.attributes.get("id"): own for own in self._package.entries(name, "object")}
        except (ExpatError, InvalidError):  # as Bambu Studio's command line leaves them
            self._package.report(
                "faulty", f"{name} is damaged, so any modifiers are shown as parts"
            )
            return {}

    def _is_printed(self, kind: str) -> bool:
        if kind.lower().startswith("negative"):
            self._package.report("ignored", "its negative volumes are not cut out of the model")
        return kind in ("ModelPart", "normal_part")


def is_cura_tool(found: MarkupElement) -> bool:
    return any(
        entry.attributes.get("name") in _CURA_TOOLS and entry.text.strip().lower() == "true"
        for entry in found.all("metadatagroup", "metadata")
    )


def _settings(owner: MarkupElement) -> dict[str | None, str]:
    entries = (entry.attributes for entry in owner.all("metadata"))
    return {entry.get("key"): entry.get("value", "") for entry in entries}
