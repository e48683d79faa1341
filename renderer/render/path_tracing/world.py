"""A draw list as rays see it: its triangles, their tree and their materials, in tables."""

from renderer.gpu.device import Gpu
from renderer.gpu.tables import upload_table
from renderer.render.cache import cached
from renderer.render.draw_list import DrawList
from renderer.render.pass_inputs import ShaderInputs
from renderer.render.path_tracing.jobs import Job, Steps
from renderer.render.path_tracing.materials import lighting_of, material_inputs
from renderer.render.path_tracing.soup import Soup
from renderer.render.resolved import ResolvedFrame


class World:
    def __init__(self, gpu: Gpu, soup: Soup) -> None:
        self.soup = soup
        by_lighting = {lighting_of(call): call for call in soup.calls}
        self.lightings = list(by_lighting)
        self.lit_by = list(by_lighting.values())  # a call for each
        uniforms = {
            "u_Tree": upload_table(gpu.ctx, soup.tree),
            "u_Root": len(soup.tree) - 1,
        }
        depth = "RENDERER_TREE_DEPTH", 32 * (soup.depth // 32 + 1)
        self.tree = ShaderInputs(uniforms, (depth,))  # what cast.glsl reads

        uniforms = {
            "u_Vertices": upload_table(gpu.ctx, soup.vertices),
            "u_Emitters": upload_table(gpu.ctx, soup.emitters),
        }
        has_emitters = "RENDERER_EMITTERS", int(soup.emitter_pdfs.any())
        materials = material_inputs(gpu, soup.calls, self.lightings, soup.emitter_pdfs)
        self.inputs = self.tree | ShaderInputs(uniforms, (has_emitters,)) | materials
        del soup.tree  # the driver has its own copy


def finished_world(frame: ResolvedFrame) -> World | None:
    """Return it if it has been built, without waiting."""
    world: World | None = _uploaded.latest(frame.draw_list)
    return world


def build_world(frame: ResolvedFrame) -> Steps[World]:
    soup = yield from _sorting(frame.draw_list).wait()
    return _uploaded(frame.draw_list, frame.gpu, soup)


@cached
def _sorting(draw_list: DrawList) -> Job[Soup]:
    objects = list(map(draw_list.calls_of, draw_list.instances.values()))
    return Job(lambda _: Soup(objects))


@cached
def _uploaded(draw_list: DrawList, gpu: Gpu, soup: Soup) -> World:
    return World(gpu, soup)
