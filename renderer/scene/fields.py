"""Types for settings that take more than they hold, as a colour takes "red" and holds numbers.

These are for type checkers and editors alone. At run time a setting's kind does the work.
"""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Protocol, TypeVar

from numpy.typing import NDArray

Held = TypeVar("Held", covariant=True)
Given = TypeVar("Given", contravariant=True)

Numbers = Sequence[float] | NDArray[Any]
ColorLike = Numbers | float | str
SizeLike = Sequence[int] | NDArray[Any] | str
FileLike = str | os.PathLike[str]
FilesLike = FileLike | Sequence[FileLike]
Keys = Mapping[str, Any]  # a group's settings by name, in place of the group


class Field(Protocol[Held, Given]):
    def __get__(self, instance: object, owner: object = None, /) -> Held: ...

    def __set__(self, instance: object, value: Given, /) -> None: ...


OptionalField = Field[Held | None, Given | None]
