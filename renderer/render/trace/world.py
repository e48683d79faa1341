"""A draw list as rays see it: its triangles, their tree and their materials, in the tables that
shaders/trace reads.
"""

from typing import Any
from weakref import WeakKeyDictionary

from renderer.gpu.device import Gpu
from renderer.render.draw_list import DrawList
from renderer.render.state import FrameState
from renderer.render.trace.background import Job, Steps
from renderer.render.trace.materials import lighting_of, material_features, material_table
from renderer.render.trace.soup import Soup
from renderer.render.trace.tables import Table
from renderer.scene.shaders import Macros

_soups: WeakKeyDictionary[DrawList, Job[Soup]] = WeakKeyDictionary()  # that are being made
_worlds: WeakKeyDictionary[DrawList, "World"] = WeakKeyDictionary()


def has_world(frame: FrameState) -> bool:
    return frame.draw_list in _worlds


def world_of(frame: FrameState) -> "World":
    list(build_world(frame))
    return _worlds[frame.draw_list]


def build_world(frame: FrameState) -> Steps[None]:
    draw_list = frame.draw_list
    if draw_list in _worlds:
        return
    if draw_list not in _soups:
        objects = [instance.calls for instance in draw_list.instances.values()]
        _soups[draw_list] = Job(lambda _: Soup(objects))
    soup = yield from _soups[draw_list].wait()
    if draw_list not in _worlds:  # another pane may have waited for it too
        _worlds[draw_list] = World(frame.gpu, soup)
        del _soups[draw_list], soup.tree  # the driver has its own copy


class World:
    def __init__(self, gpu: Gpu, soup: Soup) -> None:
        self.soup, self.calls = soup, soup.calls
        self.lightings = list(dict.fromkeys(map(lighting_of, self.calls)))
        materials, atlas = material_table(gpu, self.calls, self.lightings, soup.densities)
        self.uniforms: dict[str, Any] = {
            "u_Tree": Table(gpu.ctx, soup.tree),
            "u_Triangles": len(soup.triangles),
            "u_Root": len(soup.tree) - 1,
            "u_Vertices": Table(gpu.ctx, soup.vertices),
            "u_Materials": Table(gpu.ctx, materials),
            "u_Atlas": atlas,
            "u_Emitters": Table(gpu.ctx, soup.emitters),
        }
        self.tree_macros: Macros = (("RENDERER_TREE_DEPTH", 32 * (soup.depth // 32 + 1)),)
        has_emitters = "RENDERER_EMITTERS", int(soup.densities.any())
        self.macros = (*self.tree_macros, has_emitters, *material_features(self.calls))
