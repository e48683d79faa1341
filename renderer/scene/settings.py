"""Settings, declared once: the attribute, the scene-file key, the flag and the panel control."""

import reprlib
from collections.abc import Callable
from inspect import Parameter, Signature, signature
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self, dataclass_transform

from renderer.errors import SettingError, suggest
from renderer.scene.kinds import Kind


class Setting(NamedTuple):
    kind: Kind
    help: str
    default: Any  # None makes the setting optional
    row: Any = None  # what else its group knows of it


def setting(kind: Kind, help: str, *, default: Any) -> Any:
    """Declare a setting in the body of a Settings class."""
    return Setting(kind, help, default)


@dataclass_transform(kw_only_default=True, eq_default=False, field_specifiers=(setting,))
class Settings:
    """A group of settings that checks every assignment.

    Defaults live on the class, so `vars(group)` holds just the values that were given. That is what
    gets saved, and what one material lays over another.
    """

    declared: ClassVar[dict[str, Setting]] = {}
    __signature__: ClassVar[Signature]

    def __init_subclass__(cls) -> None:
        own = {name: value for name, value in vars(cls).items() if isinstance(value, Setting)}
        cls.declared = cls.declared | own
        for name, declaration in own.items():
            setattr(cls, name, declaration.default)
        # For help() and notebooks, which would show only **values.
        cls.__signature__ = _signature(cls)

    def __init__(self, **values: Any) -> None:
        self.update(**values)

    @classmethod
    def parse(cls, name: str, value: object) -> Any:
        """Return `value` in the form that the setting holds, or raise SettingError."""
        if name not in cls.declared:
            raise SettingError(f"unknown key '{name}'{suggest(name, cls.declared)}")
        is_unset = value is None and cls.declared[name].default is None
        try:
            return None if is_unset else cls.parser_of(name)(value)
        except SettingError as error:
            raise SettingError(f"{name}: {error}") from None
        except ValueError as error:
            raise SettingError(f"{name} = {reprlib.repr(value)}: {error}") from None

    @classmethod
    def parser_of(cls, name: str) -> Callable[[Any], Any]:
        """Return the function that checks a setting's value, and raises ValueError at a bad one."""
        return cls.declared[name].kind.parse

    if not TYPE_CHECKING:  # which would then let any name be assigned

        def __setattr__(self, name, value):
            vars(self)[name] = self.parse(name, value)

    def update(self, /, **values: Any) -> None:
        """Assign several settings."""
        for name, value in values.items():
            setattr(self, name, value)

    def replace(self, /, **values: Any) -> Self:
        """Return a shallow copy with some settings changed."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin.update(**values)
        return twin

    def __repr__(self) -> str:
        values = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({values})"


def _signature(group: type[Settings]) -> Signature:
    _, *positional, _ = signature(group.__init__).parameters.values()
    taken = {parameter.name for parameter in positional}
    named = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=declaration.default)
        for name, declaration in group.declared.items()
        if name not in taken
    ]
    return Signature([*positional, *named])
