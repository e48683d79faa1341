"""What a user gives to their shaders."""

from typing import Any

from renderer.scene.kinds import Names, Table
from renderer.scene.settings import Settings, setting


class ShaderValues(Settings):
    """A scene has these, and its objects and buffers lay their own over them."""

    parameters: dict[str, Any] = setting(Table(), "values for the shaders' own uniforms", default={})
    defines: dict[str, Any] = setting(Table(), "preprocessor macros for the shaders", default={})
    bind: dict[str, str] = setting(Names(), "the inputs or buffers that feed the shaders' own names", default={})
