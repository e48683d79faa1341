"""Reading a material library, with pywavefront's loop and our own handlers for the statements."""

import logging
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from renderer.formats.files.text import encoding_of
from renderer.formats.models.model_files import ModelFiles
from renderer.formats.models.names import clean_name, unquoted
from renderer.formats.mtl.maps import MapStatement, number, parse_map
from renderer.formats.mtl.materials import Definition
from renderer.scene.color import linear_from_srgb
from renderer.scene.kinds import Color
from renderer.scene.material import CONSTANTS, MAPS, Material

_imported_already = "pywavefront" in sys.modules
import pywavefront.material  # noqa: E402

# A program that never asked for pywavefront should not gain its log handler.
if not _imported_already:
    logging.getLogger("pywavefront").removeHandler(pywavefront.log_handler)

# A backslash after anything else ends a folder's name.
_CONTINUED = r"(?!#)(?:.*\s)?(?:[-\d.]*\d)?\\"
_CONSTANTS = {word.lower(): name for name, row in CONSTANTS.items() for word in row.mtl}
_COLORS = {
    word: name
    for word, name in _CONSTANTS.items()
    if isinstance(Material.declared[name].kind, Color)
}
_NUMBERS = {word: name for word, name in _CONSTANTS.items() if word not in _COLORS}
_NUMBERS |= {"tr": "transparency", "illum": "illum"}
_MAPS = {word.lower(): name for name, row in MAPS.items() for word in row.mtl}
# These may hold heights or normals, which only the picture can tell.
_MAPS |= {"bump": "bump", "map_bump": "bump", "disp": "displacement", "map_disp": "displacement"}
# From version 3.2 Blender names itself so, and writes its roughness and metallic maps under these
# keywords.
_BLENDER = r"# Blender \d\S* .*MTL File"
_BLENDER_MAPS = {"map_ns": "roughness_map", "map_refl": "metallic_map"}
_TINKERCAD = r"(?i)\s*#.*\bTinkercad"
# What a user's shader can ask for. Ka is only here: exporters write 0 or 1 without meaning it.
_EXTRA_COLORS = ("Ka", "Tf", "Kt")
_EXTRA_NUMBERS = ("Ni", "Km", "sharpness", "Ps", "Pc", "Pcr", "aniso", "anisor")
_EXTRA_MAPS = (
    "map_Ka",
    "map_Ps",
    "map_Pc",
    "map_Pcr",
    "map_Tr",
    "map_refl",
    "refl",
    "decal",
    "map_RMA",
    "map_ORM",
)

_Store = tuple[Callable[[], object], str, str]  # what reads a line, its table, and its key there


class LibraryParser(pywavefront.material.MaterialParser):  # type: ignore[misc]
    """Fills `materials` with a Definition for each `newmtl`. A bad line is reported and skipped."""

    materials: dict[str, Definition]
    this_material: Definition | None

    def __init__(self, path: Path, files: ModelFiles) -> None:
        self.path, self.files = path, files
        data = path.read_bytes()
        self.text = data.decode(encoding_of(data)).replace("\ufeff", "")
        self.line_number = 0
        self.unknown: Counter[str] = Counter()
        self.faults: list[tuple[str, str]] = []  # each a file and line, and a cause
        super().__init__(path)

    def create_line_generator(self) -> Iterator[str]:
        """Yield each statement as a keyword in lower case, one blank, and the rest."""
        held: list[str] = []
        for line in re.split(r"\r{0,2}\n|\r", self.text + "\n"):
            self.line_number += 1
            held.append(clean_name(line))
            if held[-1].endswith("\\") and re.fullmatch(_CONTINUED, held[-1]):
                held[-1] = held[-1][:-1]
                continue
            words, held = " ".join(held).split(maxsplit=1), []
            if words:
                # The loop skips a keyword that stands alone, but a bare `newmtl` is a material.
                keyword, *rest = words
                if keyword.lower() == "newmtl" and not rest:
                    rest = ['""']
                yield " ".join([keyword.lower(), *rest])

    def _build_dispatch_map(self) -> dict[str, Callable[[], None]]:
        maps = _MAPS | (_BLENDER_MAPS if re.match(_BLENDER, self.text) else {})
        dispatch: dict[str, Callable[[], None]] = {
            "newmtl": self.parse_newmtl,
            "map_aat": self.consume_line,
        }
        stores: defaultdict[str, list[_Store]] = defaultdict(list)
        for read, table, keys, extras in (
            (self._color, "values", _COLORS, _EXTRA_COLORS),
            (self._number, "values", _NUMBERS, _EXTRA_NUMBERS),
            (self._map, "maps", maps, _EXTRA_MAPS),
        ):
            for keyword, key in keys.items():
                stores[keyword].append((read, table, key))
            for key in extras:  # a shader may ask for one that the built-in lighting reads too
                stores[key.lower()].append((read, "extras", key))
        return dispatch | {word: partial(self._statement, own) for word, own in stores.items()}

    def parse_newmtl(self) -> None:
        self.this_material = self.materials[unquoted(self._rest())] = Definition({}, {}, {})
        self.consume_line()

    def parse_fallback(self) -> None:
        self.unknown[self.values[0][:20]] += 1
        self.consume_line()

    def post_parse(self) -> None:
        # Its colours are as on the screen, and it calls lit surfaces `illum 0`.
        if re.match(_TINKERCAD, self.text):
            for values, _, _ in self.materials.values():
                values.pop("illum", None)
                if "diffuse" in values:
                    values["diffuse"] = tuple(linear_from_srgb(values["diffuse"]).tolist())
        self.files.report_unknown(self.path, self.unknown)
        if self.faults:
            others = f" and {len(self.faults) - 1} more" if len(self.faults) > 1 else ""
            where, cause = self.faults[0]
            self.files.report("faulty", f"{cause}; skipped this line{others}", where)

    def _statement(self, stores: list[_Store]) -> None:
        """Put what is read of the line into the current Definition's tables."""
        try:
            if self.this_material is None:
                raise ValueError("expected 'newmtl' first")
            for read, table, key in stores:
                if (value := read()) is not None:
                    getattr(self.this_material, table)[key] = value
        except ValueError as error:
            self.faults.append((f"{self.path}:{self.line_number}", str(error)))
        self.consume_line()

    def _color(self) -> tuple[float, ...]:
        numbers = [max(value, 0) for value in self._numbers()]
        if len(numbers) == 2:
            raise ValueError("expected 1 or 3 numbers, found 2")
        return tuple((numbers * 3)[:3])

    def _number(self) -> float:
        return self._numbers()[0]

    def _map(self) -> MapStatement | None:
        found = parse_map(self._rest(), self.path.parent, f"{self.path}:{self.line_number}")
        # Exporters write "map_Kd ." for a picture with no file.
        return found if found.name.strip("./\\") else None

    def _rest(self) -> str:
        return str(self.line.partition(" ")[2])

    def _numbers(self) -> list[float]:
        words = self._rest().partition("#")[0].split()
        words = [word for word in words if word.lower() not in ("-halo", "xyz")]
        return [number(word) for word in words or [""]]
