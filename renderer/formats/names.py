"""Names as OBJ and MTL write them: the rest of a line, with no agreed way to quote or to comment."""

import re
from collections.abc import Iterable

from renderer.formats.text import spellings


def clean_name(text: str) -> str:
    """Drop the blanks round a name, and a comment after it. "Material #25" and "#ff0000" are names."""
    return re.split(r"(?:^|\s)#(?:\s|$)", text.replace("\0", ""), maxsplit=1)[0].replace("\v", " ").strip()


def unquoted(name: str) -> str:
    quoted = re.fullmatch(r"""(["'])((?:(?!\1).)*)\1\s*(#.*)?""", name)
    return quoted[2] if quoted else name


def without_comment(name: str) -> str:
    """Drop what may be a comment, from a name that was not found with it. A number after '#' is none."""
    return re.sub(r"(?<=\S)\s*#(?!\d+$).*", "", name)


def match_names(wanted: list[str], known: Iterable[str]) -> dict[str, str]:
    """Return the known name that is meant by each wanted one, for those that have one."""
    exact = dict.fromkeys(known)
    matches = {name: name for name in wanted if name in exact}
    if others := [name for name in wanted if name not in exact]:
        # Letter case, code page, blanks for underscores and a comment may differ between the two files.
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


def _loose_spellings(name: str) -> list[bytes]:
    return sorted(spellings("_".join(name.split())))
