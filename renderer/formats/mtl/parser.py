"""Reading a material library, with pywavefront's parser for the loop and our own handlers for the statements."""

import logging
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from renderer.formats.model_files import ModelFiles
from renderer.formats.mtl.maps import number, parse_map
from renderer.formats.mtl.materials import Definition
from renderer.formats.names import clean_name, unquoted
from renderer.formats.text import encoding_of

_imported_already = "pywavefront" in sys.modules
import pywavefront.material  # noqa: E402

if not _imported_already:  # a program that never asked for pywavefront should not gain its log handler
    logging.getLogger("pywavefront").removeHandler(pywavefront.log_handler)

_COLORS = {"kd": "diffuse", "ks": "specular", "ke": "emissive"}
_NUMBERS = {
    "ns": "shininess",
    "d": "opacity",
    "tr": "transparency",
    "pr": "roughness",
    "pm": "metallic",
    "illum": "illum",
}
_MAPS = {
    "map_kd": "diffuse_map",
    "map_ks": "specular_map",
    "map_ke": "emissive_map",
    "map_ns": "shininess_map",
    "map_d": "opacity_map",
    "map_opacity": "opacity_map",
    "map_pr": "roughness_map",
    "map_pm": "metallic_map",
    "norm": "normal_map",
    "map_norm": "normal_map",
    "map_normal": "normal_map",
    "map_kn": "normal_map",
    "bump": "bump",
    "map_bump": "bump",
    "disp": "displacement",
    "map_disp": "displacement",
}
# Proper MTL that no term of the lighting uses. Ka is among them: exporters write 0 or 1 there without meaning it.
_UNUSED = ("ka", "ni", "tf", "kt", "km", "sharpness", "ps", "pc", "pcr", "aniso", "anisor")
_UNUSED_MAPS = ("map_ka", "map_ps", "map_pc", "map_pcr", "map_tr", "map_aat", "map_refl", "refl", "decal")


class LibraryParser(pywavefront.material.MaterialParser):  # type: ignore[misc]
    """Fills `materials` with a Definition for each `newmtl`. A bad line is reported and skipped."""

    materials: dict[str, Definition]
    this_material: Definition | None

    def __init__(self, path: Path, files: ModelFiles) -> None:
        self.path, self.files = path, files
        self.line_number = 0
        self.unknown: Counter[str] = Counter()
        self.faults: list[str] = []
        super().__init__(path)

    def create_line_generator(self) -> Iterator[str]:
        """Yield each statement as a keyword in lower case, one blank, and the rest."""
        data = self.path.read_bytes()
        held = ""
        for self.line_number, line in enumerate(re.split(r"\r*\n|\r", data.decode(encoding_of(data), "replace")), 1):  # noqa: B020
            line = held + clean_name(line.replace("\ufeff", ""))
            if line.endswith(" \\"):
                held = line[:-1]
            elif line:
                held = ""
                keyword, *rest = line.split(maxsplit=1)
                # The loop skips a keyword that stands alone, but a bare `newmtl` is a material.
                yield " ".join([keyword.lower(), *(rest or ['""'] * (keyword.lower() == "newmtl"))])

    def _build_dispatch_map(self) -> dict[str, Callable[[], None]]:
        handlers: list[tuple[dict[str, str], Callable[[Definition, str], None]]] = [
            (_COLORS, self._color),
            (_NUMBERS, self._number),
            (_MAPS, self._map),
        ]
        dispatch: dict[str, Callable[[], None]] = {"newmtl": self.parse_newmtl}
        for keywords, handler in handlers:
            dispatch |= {keyword: partial(self._statement, handler, key) for keyword, key in keywords.items()}
        return dispatch | dict.fromkeys(_UNUSED + _UNUSED_MAPS, self.consume_line)

    def parse_newmtl(self) -> None:
        self.this_material = self.materials[unquoted(self._rest())] = Definition({}, {})
        self.consume_line()

    def parse_fallback(self) -> None:
        self.unknown[self.values[0][:20]] += 1
        self.consume_line()

    def post_parse(self) -> None:
        self.files.report_unknown(self.path, self.unknown)
        if self.faults:
            others = f" and {len(self.faults) - 1} more" * (len(self.faults) > 1)
            self.files.report(f"{self.faults[0]}; skipped this line{others}")

    def _statement(self, handler: Callable[[Definition, str], None], key: str) -> None:
        try:
            if self.this_material is None:
                raise ValueError("expected 'newmtl' first")
            handler(self.this_material, key)
        except ValueError as error:
            self.faults.append(f"{self.path}:{self.line_number}: {error}")
        self.consume_line()

    def _color(self, material: Definition, key: str) -> None:
        numbers = [max(value, 0) for value in self._numbers()]
        if len(numbers) == 2:
            raise ValueError("expected 1 or 3 numbers, found 2")
        material.values[key] = tuple((numbers * 3)[:3])

    def _number(self, material: Definition, key: str) -> None:
        material.values[key] = self._numbers()[0]

    def _map(self, material: Definition, key: str) -> None:
        found = parse_map(self._rest(), self.path.parent, f"{self.path}:{self.line_number}")
        if found.name.strip("./\\"):  # exporters write "map_Kd ." for a picture that has no file
            material.maps[key] = found

    def _rest(self) -> str:
        return str(self.line.partition(" ")[2])

    def _numbers(self) -> list[float]:
        words = [word for word in self._rest().partition("#")[0].split() if word.lower() not in ("-halo", "xyz")]
        return [number(word) for word in words or [""]]
