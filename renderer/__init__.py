"""An OpenGL viewer and headless renderer for 3D models and your own GLSL shaders.

Names are imported on first use, so that `import renderer` costs nothing and opens nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from renderer.errors import RendererError as RendererError
    from renderer.errors import RendererWarning as RendererWarning
    from renderer.errors import ShaderError as ShaderError
    from renderer.formats.load import load as load
    from renderer.formats.scenes.reader import load_scene as load_scene
    from renderer.formats.scenes.writer import save_scene as save_scene
    from renderer.gpu.user_context import context as context
    from renderer.headless.batch import render_batch as render_batch
    from renderer.headless.check import check as check
    from renderer.headless.check import problems as problems
    from renderer.headless.compare import compare as compare
    from renderer.headless.frame import Frame as Frame
    from renderer.headless.offscreen import Offscreen as Offscreen
    from renderer.headless.probe import falloff as falloff
    from renderer.headless.probe import probe as probe
    from renderer.headless.probe import trace as trace
    from renderer.headless.sequence import Animation as Animation
    from renderer.scene.buffers import Buffer as Buffer
    from renderer.scene.camera import Camera as Camera
    from renderer.scene.lights import DirectionalLight as DirectionalLight
    from renderer.scene.lights import PointLight as PointLight
    from renderer.scene.lights import SpotLight as SpotLight
    from renderer.scene.material import Material as Material
    from renderer.scene.material import Texture as Texture
    from renderer.scene.mesh import Mesh as Mesh
    from renderer.scene.scene import Object as Object
    from renderer.scene.scene import Scene as Scene
    from renderer.testing.distances import distances as distances
    from renderer.viewer.launch import view as view

_EXPORTS = {
    "errors": ["RendererError", "RendererWarning", "ShaderError"],
    "formats.load": ["load"],
    "formats.scenes.reader": ["load_scene"],
    "formats.scenes.writer": ["save_scene"],
    "gpu.user_context": ["context"],
    "headless.batch": ["render_batch"],
    "headless.check": ["check", "problems"],
    "headless.compare": ["compare"],
    "headless.frame": ["Frame"],
    "headless.offscreen": ["Offscreen"],
    "headless.probe": ["falloff", "probe", "trace"],
    "headless.sequence": ["Animation"],
    "scene.buffers": ["Buffer"],
    "scene.camera": ["Camera"],
    "scene.lights": ["DirectionalLight", "PointLight", "SpotLight"],
    "scene.material": ["Material", "Texture"],
    "scene.mesh": ["Mesh"],
    "scene.scene": ["Object", "Scene"],
    "testing.distances": ["distances"],
    "viewer.launch": ["view"],
}
_MODULE_OF = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'renderer' has no attribute {name!r}")
    return getattr(import_module(f"renderer.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
