"""Scene data that shows itself in a notebook."""

from importlib import import_module


class Shown:
    def _repr_png_(self) -> bytes:
        # By name, and only when a notebook asks: scene data itself depends on nothing that draws.
        picture: bytes = import_module("renderer.headless.notebook").preview(self)
        return picture
