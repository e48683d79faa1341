"""Names, as the window shows them."""

from collections.abc import Sequence
from pathlib import Path

from renderer.scene.sampling import is_path_traced
from renderer.scene.scene import Object, Scene
from renderer.scene.shaders import Shaders
from renderer.viewer.lighting import as_lit


def printable(text: str) -> str:
    """Return text that is valid UTF-8, which a file's name need not be, and has nothing that ImGui
    would act on.
    """
    return text.encode(errors="replace").decode().replace("\0", " ").replace("##", "# #")


def methods_in(scenes: Sequence[Scene]) -> str:
    """Name the shading, the lighting and the term view, where all the objects of all the scenes
    have the same.
    """
    scenes = list(map(as_lit, scenes))
    choices = {
        (Shaders.of(scene, obj), scene.view, is_path_traced(scene))
        for scene in scenes
        for obj in scene.objects
        if obj.visible
    }
    columns = zip(*(_methods(*choice) for choice in choices), strict=True)
    return ", ".join(column[0] for column in columns if column[0] and len(set(column)) == 1)


def _methods(shaders: Shaders, view: str, is_traced: bool) -> tuple[str, str, str]:
    lighting = shaders.lighting.name if isinstance(shaders.lighting, Path) else shaders.lighting
    term = "" if view == "shaded" else f"{view} view"
    if shaders.frag:
        return shaders.frag.name, "", term
    method = "Path tracing" if is_traced else f"{shaders.shading.title()} shading"
    return method, f"{lighting} lighting", term


def object_name(obj: Object) -> str:
    return obj.name or (obj.mesh.path.name if obj.mesh.path else "mesh")
