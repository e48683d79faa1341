"""What is kept from frame to frame, and what is worked out once for each frame."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import moderngl

from renderer.errors import SettingError
from renderer.formats.images.prefiltered import prefiltered
from renderer.gpu.device import Gpu
from renderer.gpu.targets import Rect
from renderer.render.draw_list import DrawCall, DrawLists
from renderer.scene.default_lighting import sun_light, with_default_lighting
from renderer.scene.indoors import rig_indoors
from renderer.scene.lights import MAX_LIGHTS, default_rig
from renderer.scene.model_choices import with_model_choices
from renderer.scene.origin import measured_from
from renderer.scene.overlays import Overlays
from renderer.scene.placed_light import place_light
from renderer.scene.placement import Bounds
from renderer.scene.scene import Scene
from renderer.scene.shaders import Macros
from renderer.scene.view import View, view_of

Step = TypeVar("Step")

_RIG = default_rig()


@dataclass(frozen=True)
class ShaderInputs:
    """What a pass hands to the shaders of those after it. `a | b` has what is in either."""

    uniforms: dict[str, Any] = field(default_factory=dict)
    macros: Macros = ()  # values for lib/features.glsl, and RENDERER_ switches
    # More uniforms, for one lighting model each.
    by_lighting: dict[Any, dict[str, Any]] = field(default_factory=dict)

    def __or__(self, other: "ShaderInputs") -> "ShaderInputs":
        return ShaderInputs(
            self.uniforms | other.uniforms,
            self.macros + other.macros,
            self.by_lighting | other.by_lighting,
        )


class Pass(NamedTuple):
    """How a pass draws meshes."""

    output: str  # what it writes: passes/write_<output>.glsl
    view: View
    inputs: ShaderInputs = ShaderInputs()
    depth_offset: tuple[float, float] = (0, 0)  # as glPolygonOffset takes it
    enables: int = 0  # such as moderngl.BLEND


class Shortcuts:
    """The places where work can be left out.

    This leaves out none; speedups/ has a subclass that does.
    """

    def merge(self, frame: "FrameState") -> list[DrawCall]:
        """Return the calls that draw the scene."""
        return frame.draw_list.calls

    def crop(self, frame: "FrameState", tile: Rect) -> Rect:
        """Return the part of a tile that can differ from the background."""
        return tile

    def cull(
        self, frame: "FrameState", calls: Iterable[DrawCall], pass_: Pass
    ) -> Iterable[DrawCall]:
        """Return calls for what can be seen. Each is drawn before the next is taken."""
        return calls

    def instead_of(self, step: Step) -> Step:
        """Return a function that draws what some step of a pass does."""
        return step


class Renderer:
    def __init__(self, gpu: Gpu, shortcuts: Shortcuts) -> None:
        self.gpu, self.shortcuts = gpu, shortcuts
        self.draw_lists = DrawLists()
        self.overlays, self.overlay_lists = Overlays(), DrawLists()


class FrameState:
    """A scene made ready to draw at one size: its draw list, its view and its lights."""

    # The window's, while the view moves: shadows are not filtered, and deep layers are left out.
    is_draft = False
    keeps: Callable[[DrawCall], bool] | None = None  # for a pass that draws only some of the calls
    own_calls: list[DrawCall] | None = None  # radiosity's, in place of the draw list's
    gathered = ShaderInputs()  # and the light at their vertices

    def __init__(
        self,
        renderer: Renderer,
        scene: Scene,
        size: tuple[int, int],
        measured: Bounds | None = None,
    ) -> None:
        """`measured` bounds replace those of the meshes."""
        self.renderer, self.gpu, self.size, self.measured = renderer, renderer.gpu, size, measured
        self.textures: Mapping[str, moderngl.Texture] = {}  # the user's buffers, by name
        self.last_textures = self.textures  # and as they were a frame ago
        self.identity = object()  # marks what was drawn for this frame alone
        scene = with_default_lighting(with_model_choices(scene))
        draw_list = renderer.draw_lists.of(scene)
        self.origin = draw_list.origin  # zero, unless the scene is very far out
        if any(self.origin.tolist()):
            scene = measured_from(self.origin, scene)
            draw_list = renderer.draw_lists.of(scene)
        self.scene, self.draw_list = scene, draw_list
        self.bounds = bounds = measured or draw_list.bounds
        # Room for what a vertex shader may do to the model.
        self.reach = bounds.grown(2 * bounds.radius) if draw_list.moves_vertices else bounds
        self.view = view_of(
            scene.camera, bounds, size[0] / size[1], self.reach, draw_list.clearance
        )
        self.point_size = max(2, round(size[1] / 300))

        lights = _RIG if scene.lights is None else scene.lights
        if scene.lights is None and (scene.shadows or scene.ground):
            lights = rig_indoors(lights, self.view, bounds, draw_list.clearance)
        if len(lights) > MAX_LIGHTS:
            raise SettingError(f"lights: a scene may have {MAX_LIGHTS}, not {len(lights)}")
        self.environment = prefiltered(scene.environment) if scene.environment else None
        if self.environment and self.environment.sun:
            lights = [*lights, sun_light(self.environment.sun, scene)]
        world_from_view = self.view.world_from_view
        self.lights = [place_light(light, world_from_view, bounds) for light in lights]

        self.overlay_calls: list[DrawCall] = []
        model = (
            (instance.mesh, instance.world_from_object) for instance in draw_list.instances.values()
        )
        if guides := renderer.overlays.objects(scene, model, bounds, self.origin, self.lights):
            overlay = renderer.overlay_lists.of(Scene(guides))
            self.overlay_calls, self.reach = (
                overlay.calls,
                Bounds.around([self.reach, overlay.bounds]),
            )
            self.view = view_of(
                scene.camera, bounds, size[0] / size[1], self.reach, draw_list.clearance
            )

    def with_scene(self, scene: Scene, size: tuple[int, int]) -> "FrameState":
        """Return another moment of this frame, or a draft of it."""
        twin = FrameState(self.renderer, scene, size, self.measured)
        twin.textures, twin.last_textures = self.textures, self.last_textures
        return twin

    @property
    def calls(self) -> list[DrawCall]:
        calls = self.own_calls or self.renderer.shortcuts.merge(self)
        return list(filter(self.keeps, calls)) if self.keeps else calls

    def is_translucent(self, call: DrawCall) -> bool:
        if call.translucent or not call.shaders.stages:
            return call.translucent
        return self.gpu.programs.version_of(call.shaders).traits.translucent

    def aim(self, target: moderngl.Framebuffer, rect: Rect) -> None:
        """Draw into `target` from now on, with `rect` of the picture at its bottom left."""
        target.viewport = -rect.x, -rect.y, *self.size
        target.use()
