"""What a user gives to their shaders."""

from collections.abc import Mapping
from typing import Any

from renderer.scene.fields import Field
from renderer.scene.kinds import Names, ValueTable
from renderer.scene.settings import Settings, setting


class ShaderValues(Settings):
    """A scene has these, and its objects and buffers lay their own over them."""

    parameters: Field[dict[str, Any], Mapping[str, Any]] = setting(
        ValueTable(), "values for the shaders' own uniforms", default={}
    )
    defines: Field[dict[str, Any], Mapping[str, Any]] = setting(
        ValueTable(), "preprocessor macros for the shaders", default={}
    )
    bind: Field[dict[str, str], Mapping[str, str]] = setting(
        Names(), "the inputs or buffers that feed the shaders' own names", default={}
    )
