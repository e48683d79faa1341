"""The types of a shader's variables, so that any of them can be looked at as scalars and
vectors.
"""

import re
from collections.abc import Sequence

from renderer.glsl.declarations import Declaration, members_of
from renderer.glsl.statements import Scope

_BUILT_IN = {"gl_Position": "vec4", "gl_PointSize": "float", "gl_FragDepth": "float"}
_MOST_ELEMENTS = 4  # of an array that is shown whole
_VECTOR = re.compile(r"[biu]?vec\d")


class Types:
    def __init__(self, declared: Sequence[Declaration]) -> None:
        self._globals = dict(_BUILT_IN)
        self._structs: dict[str, dict[str, str]] = {}
        for found in declared:
            members = {member.name: member.type for member in members_of(found.members or "")}
            if found.storage == "struct":
                self._structs[found.spelled] = members
            elif not found.name:  # a block with no instance
                self._globals |= members
            elif found.storage != "function":
                self._globals[found.spelled] = found.type + found.array
                if members:
                    self._structs[found.type] = members

    def parts_of(self, place: str, scope: Scope) -> list[str]:
        """Return the scalars and vectors that make up something such as `lights[i].color`; none if
        it is unknown.
        """
        name, *steps = re.findall(r"\w+|\[[^]]*\]", place)
        type_ = scope.get(name) or self._globals.get(name, "")
        for step in steps:
            type_ = _element_of(type_) if step[0] == "[" else self._member_of(type_, step)
        return self._parts(place, type_)

    def _member_of(self, type_: str, name: str) -> str:
        if _VECTOR.fullmatch(type_):
            return "vec4"
        return self._structs.get(type_, {}).get(name, "")

    def _parts(self, place: str, type_: str) -> list[str]:
        if re.fullmatch(r"float|u?int|bool|[biu]?vec\d", type_):
            return [place]
        if several := re.fullmatch(r"mat(\d)(?:x\d)?|\w+\[(\d+)\]", type_):
            count = min(int(several[1] or several[2]), _MOST_ELEMENTS)
            return [
                part
                for index in range(count)
                for part in self._parts(f"{place}[{index}]", _element_of(type_))
            ]
        members = self._structs.get(type_, {})
        return [
            part for name, own in members.items() for part in self._parts(f"{place}.{name}", own)
        ]


def _element_of(type_: str) -> str:
    """Only the kind of the result matters: an array's element, a matrix's column or a vector's
    component.
    """
    if "[" in type_:
        return type_.partition("[")[0]
    if type_.startswith("mat"):
        return "vec4"
    return "float" if _VECTOR.fullmatch(type_) else ""
