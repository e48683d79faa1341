"""The keys that the window gives to a shader that reads the keyboard."""

import glfw

from renderer.scene.keyboard import KEY_CODES

# By glfw's number. Escape stays the viewer's.
_NAMES = {
    getattr(glfw, glfw_name): name
    for name in KEY_CODES.keys() - {"escape"}
    for glfw_name in (f"KEY_{side}{name.upper()}" for side in ("", "LEFT_", "RIGHT_"))
    if hasattr(glfw, glfw_name)
}


def name_of(key: int) -> str | None:
    """Return a key's name as the `keys` setting has it, if a shader can read it."""
    return _NAMES.get(key)
