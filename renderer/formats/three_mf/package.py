"""The zip archive of a 3MF file, whose members are named without regard to letter case."""

import zipfile
from urllib.parse import unquote

from renderer.formats.models.faults import InvalidError
from renderer.formats.models.model_files import ModelFiles
from renderer.formats.three_mf.markup import MarkupElement, parse_markup

MAX_UNPACKED_BYTES = 2 << 30


class Package:
    def __init__(self, archive: zipfile.ZipFile, files: ModelFiles) -> None:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise files.error(f"unpacked, it is over the limit of {MAX_UNPACKED_BYTES >> 30} GiB")
        self._archive, self.files, self.report = archive, files, files.report
        self._members = {plain_name(member.filename): member for member in archive.infolist()}

    def __contains__(self, name: str) -> bool:
        return plain_name(name) in self._members

    def read(self, name: str) -> bytes:
        if name not in self:
            raise InvalidError(f"the archive has no {name!r}")
        return self._archive.read(self._members[plain_name(name)])

    def entries(self, name: str, tag: str) -> list[MarkupElement]:
        """Return the root's children of one tag, from an XML file that need not be there."""
        return list(parse_markup(self.read(name)).all(tag)) if name in self else []

    def main_model(self) -> str:
        for link in self.entries("_rels/.rels", "Relationship"):
            if link.attributes.get("Type", "").endswith("/3dmodel"):
                return plain_name(link.attributes["Target"])
        return "3d/3dmodel.model"


def plain_name(name: str) -> str:
    return unquote(name).replace("\\", "/").lstrip("/").lower()
