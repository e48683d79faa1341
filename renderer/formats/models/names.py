"""Names as OBJ and MTL write them: the rest of a line, with no agreed way to quote or comment."""

import re
import unicodedata
from collections.abc import Collection, Iterable

_COMMENT = re.compile(r"(?<!\S)#(?!\S)")
_QUOTED = re.compile(r"""(["'])((?:(?!\1).)*)\1\s*(#.*)?""")
_BLANKS = "".join(map(chr, range(ord(" ") + 1)))
_CODE_PAGES = ("utf-8", "latin-1", "cp1250", "cp1251", "cp1252", "cp932", "gbk", "cp949", "cp950")


def clean_name(text: str) -> str:
    """Drop the blanks round a name, and a comment after it.

    "Material #25" and "#ff0000" are names.
    """
    return _COMMENT.split(text.replace("\0", ""), maxsplit=1)[0].replace("\v", " ").strip(_BLANKS)


def unquoted(name: str) -> str:
    quoted = _QUOTED.fullmatch(name)
    return quoted[2] if quoted else name


def without_comment(name: str) -> str:
    """Drop what may be a comment, from a name that was not found with it.

    A number after '#' is none.
    """
    return re.sub(r"(?<=\S)\s*+#(?!\d+$).*", "", name)


def unused_name(name: str, taken: Collection[str]) -> str:
    """Return a material's name, with a number after it if another has that name."""
    while name in taken:
        name = f"{name}.{len(taken)}"
    return name


def match_names(wanted: list[str], known: Iterable[str]) -> dict[str, str]:
    """Return the known name that is meant by each wanted one, for those that have one."""
    exact = dict.fromkeys(known)
    matches = {name: name for name in wanted if name in exact}
    if others := [name for name in wanted if name not in exact]:
        # Letter case, code page, blanks for underscores and a comment may differ between the two
        # files.
        loose: dict[bytes, str] = {}
        for forgive in (str, without_comment):
            for name in exact:
                for spelling in _loose_spellings(forgive(name)):
                    loose.setdefault(spelling, name)
        for name in others:
            tries = [*_loose_spellings(name), *_loose_spellings(without_comment(name))]
            if found := [loose[spelling] for spelling in tries if spelling in loose]:
                matches[name] = found[0]
    return matches


def spellings(name: str) -> list[bytes]:
    """Return keys by which to match a name in a model with one in its library or on the disk.

    Those may differ in letter case, and in the code page of the machine that wrote them.
    """
    if name.isascii():
        return [name.lower().encode()]
    name = unicodedata.normalize("NFC", name)
    keys = (
        form.encode(page, "replace").lower()
        for form in (name, name.lower())
        for page in _CODE_PAGES
    )
    return [key for key in dict.fromkeys(keys) if key.count(b"?") == name.count("?")]


def _loose_spellings(name: str) -> list[bytes]:
    return spellings(re.sub(r"[ \t]+", "_", name))
