"""A scene made ready to draw at one size. Every pass reads this value, and none can change it.

A variation of a frame, such as the scene without its glass, is `dataclasses.replace(frame, ...)`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import moderngl

from renderer.errors import SettingError
from renderer.formats.images.prefiltered import Prefiltered, prefiltered
from renderer.glsl.screens import ScreenPasses, screen_passes
from renderer.glsl.traits import Traits
from renderer.gpu.device import Gpu
from renderer.gpu.targets import Rect, RenderTargets
from renderer.render.clock import Moment
from renderer.render.draw_list import DrawCall, DrawList, DrawLists
from renderer.render.light_inputs import light_inputs
from renderer.render.pass_inputs import Pass, ShaderInputs
from renderer.scene.default_lighting import (
    Room,
    dimmed_for_bounces,
    placed_sun,
    rig_indoors,
    with_default_lighting,
)
from renderer.scene.lights import MAX_LIGHTS, Light, default_rig
from renderer.scene.model_choices import with_model_choices
from renderer.scene.origin import measured_from
from renderer.scene.overlays import Overlays
from renderer.scene.placed_light import PlacedLight, place_light
from renderer.scene.placement import Array, Bounds
from renderer.scene.scene import Scene
from renderer.scene.shaders import Shaders
from renderer.scene.view import View, view_of

_RIG = default_rig()
_NO_SCREENS = ScreenPasses(buffers=[], canvas=None, post=[])


@dataclass(frozen=True, eq=False, kw_only=True)
class ResolvedFrame:
    renderer: "Renderer"
    scene: Scene  # with its defaults filled in
    size: tuple[int, int]
    clock: Moment
    is_draft: bool  # the window's, while the view moves: no filtered shadows or deep layers

    draw_list: DrawList  # the objects, one by one
    calls: Sequence[DrawCall]  # what draws them
    overlay_calls: Sequence[DrawCall]  # the grid and the other guides
    screens: ScreenPasses  # the user's buffers, canvas and post-processing

    origin: Array  # what coordinates are measured from: zero, unless the scene is very far out
    measured: Bounds | None  # where a vertex shader put its instances
    bounds: Bounds  # that, or else the meshes' own
    reach: Bounds  # with room for the guides, and for what a vertex shader may do
    view: View

    room: Room | None  # round the eye, if the default lights bounce in one
    lights: Sequence[PlacedLight]
    environment: Prefiltered | None
    sun: PlacedLight | None  # the environment's, which the rasteriser draws as one more light

    textures: Mapping[str, moderngl.Texture] = field(default_factory=dict)  # the user's buffers
    last_textures: Mapping[str, moderngl.Texture] = field(default_factory=dict)  # a frame ago

    @cached_property
    def gpu(self) -> Gpu:
        return self.renderer.gpu

    @property
    def point_size(self) -> int:
        return self.scene.point_size or max(2, round(self.size[1] / 300))

    @property
    def lights_and_sun(self) -> Sequence[PlacedLight]:
        return (*self.lights, self.sun) if self.sun else self.lights

    @cached_property
    def light_inputs(self) -> ShaderInputs:
        """What lib/lights.glsl reads."""
        return light_inputs(self.scene, self.view, self.lights_and_sun)

    def traits(self, shaders: Shaders) -> Traits:
        return self.gpu.programs.traits_of(shaders)

    def is_translucent(self, call: DrawCall) -> bool:
        if call.translucent or not call.shaders.stages:
            return call.translucent
        return self.traits(call.shaders).translucent

    def aim(self, target: moderngl.Framebuffer, rect: Rect) -> None:
        """Draw into `target` from now on, with `rect` of the picture at its bottom left."""
        target.viewport = -rect.x, -rect.y, *self.size
        target.use()

    def with_scene(
        self, scene: Scene, size: tuple[int, int], is_draft: bool = False
    ) -> "ResolvedFrame":
        """Return another moment of this frame, or a draft of it. Its buffers are not run again."""
        other = resolve(
            self.renderer, scene, size, measured=self.measured, room=self.room, is_draft=is_draft
        )
        return replace(other, textures=self.textures, last_textures=self.last_textures)


# It lays the mean of a pixel's samples over what a rectangle of the picture has so far.
SmoothOpaque = Callable[
    [ResolvedFrame, ShaderInputs, RenderTargets, moderngl.Framebuffer, Rect], None
]


class Shortcuts:
    """The places where work can be left out. This leaves out none; speedups/ has a subclass."""

    def merge(self, draw_list: DrawList) -> Sequence[DrawCall]:
        """Return the calls that draw some objects."""
        return draw_list.calls

    def crop(self, frame: ResolvedFrame, tile: Rect) -> Rect:
        """Return the part of a tile that can differ from the background."""
        return tile

    def cull(
        self, frame: ResolvedFrame, calls: Iterable[DrawCall], pass_: Pass
    ) -> Iterable[DrawCall]:
        """Return calls for what can be seen. Each is drawn before the next is taken."""
        return calls

    def smooth_opaque(self, frame: ResolvedFrame) -> SmoothOpaque | None:
        """Return what draws the opaque pass with its edges already smooth, if that will do."""
        return None

    # A quicker way than passes/translucency.py has to finish a DepthPeeling.
    peel: Callable[..., None] | None = None


class Renderer:
    """What is kept from one frame to the next."""

    def __init__(self, gpu: Gpu, shortcuts: Shortcuts) -> None:
        self.gpu = gpu
        self.shortcuts = shortcuts
        self.draw_lists = DrawLists()
        self.overlays = Overlays()
        self.overlay_lists = DrawLists()


def resolve(
    renderer: Renderer,
    scene: Scene,
    size: tuple[int, int],
    *,
    measured: Bounds | None = None,
    room: Room | None = None,
    is_draft: bool = False,
) -> ResolvedFrame:
    """Settle everything that a scene leaves open. `measured` bounds replace the meshes' own."""
    scene = with_default_lighting(with_model_choices(scene.with_time()))
    draw_list = renderer.draw_lists.of(scene)
    origin = draw_list.origin
    if any(origin.tolist()):
        scene = measured_from(origin, scene)
        draw_list = renderer.draw_lists.of(scene)

    aspect = size[0] / size[1]
    bounds = measured or draw_list.bounds
    reach = bounds.grown(2 * bounds.radius) if draw_list.moves_vertices else bounds
    view = view_of(scene.camera, bounds, aspect, reach, draw_list.clearance)

    world_from_view = view.world_from_view
    lights = [
        place_light(light, world_from_view, bounds)
        for light in _lights_of(scene, view, bounds, draw_list, room)
    ]
    environment = prefiltered(scene.environment) if scene.environment else None
    sun = placed_sun(environment.sun, scene, bounds) if environment and environment.sun else None

    overlay_calls: Sequence[DrawCall] = ()
    model = ((each.mesh, each.world_from_object) for each in draw_list.instances.values())
    marked = [*lights, sun] if sun else lights
    if guides := renderer.overlays.objects(scene, model, bounds, origin, marked):
        overlay = renderer.overlay_lists.of(Scene(guides))
        overlay_calls = overlay.calls
        reach = Bounds.around([reach, overlay.bounds])
        view = view_of(scene.camera, bounds, aspect, reach, draw_list.clearance)

    return ResolvedFrame(
        renderer=renderer,
        scene=scene,
        size=size,
        clock=Moment(scene.time, scene.frame, scene.time_step),
        is_draft=is_draft,
        draw_list=draw_list,
        calls=renderer.shortcuts.merge(draw_list),
        overlay_calls=overlay_calls,
        screens=_screens_of(scene, draw_list, renderer.gpu),
        origin=origin,
        measured=measured,
        bounds=bounds,
        reach=reach,
        view=view,
        room=room,
        lights=lights,
        environment=environment,
        sun=sun,
    )


def _lights_of(
    scene: Scene, view: View, bounds: Bounds, draw_list: DrawList, room: Room | None
) -> list[Light]:
    if scene.lights is None and scene.indirect != "ambient":
        if room is None:
            return _RIG
        lamps = rig_indoors(_RIG, view, bounds, draw_list.clearance)
        return dimmed_for_bounces(lamps, room, scene.bounces)
    if scene.lights is None and (scene.shadows or scene.ground):
        return rig_indoors(_RIG, view, bounds, draw_list.clearance)
    if scene.lights is None:
        return _RIG
    if len(scene.lights) > MAX_LIGHTS:
        raise SettingError(f"lights: a scene may have {MAX_LIGHTS}, not {len(scene.lights)}")
    return scene.lights


def _screens_of(scene: Scene, draw_list: DrawList, gpu: Gpu) -> ScreenPasses:
    has_stages = any(shaders.stages for shaders in draw_list.shaders)
    if scene.frag or scene.post or scene.buffers or has_stages:
        return screen_passes(scene, draw_list.shaders, gpu.programs.traits_of)
    return _NO_SCREENS
