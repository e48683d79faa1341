"""Names, as the window shows them."""

from renderer.scene.scene import Object


def printable(text: str) -> str:
    """Return text that is valid UTF-8, which a file's name need not be, and has nothing that ImGui would act on."""
    return text.encode(errors="replace").decode().replace("\0", " ").replace("##", "# #")


def object_name(obj: Object) -> str:
    return obj.name or (obj.mesh.path.name if obj.mesh.path else "mesh")
