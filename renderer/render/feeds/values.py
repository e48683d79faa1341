"""Working out each input that a user's shader asks for, in the type that it was declared as."""

from collections.abc import Callable, Iterable
from functools import cached_property, reduce
from typing import Any

import numpy as np

from renderer.glsl.inputs import IN_A_SPACE, Feed, Level
from renderer.glsl.meanings import MATRICES, PURPOSES
from renderer.glsl.pass_inputs import channel_feed
from renderer.gpu.programs import Program, Slot
from renderer.gpu.samplers import set_texture
from renderer.render.draw_list import DrawCall
from renderer.render.feeds import channels, environment, lights
from renderer.render.feeds.pictures import texture_for
from renderer.render.resolved import ResolvedFrame
from renderer.scene.placed_light import PlacedLight
from renderer.scene.placement import Array

_SPACES = {"object": 0, "world": 1, "view": 2, "clip": 3}
_OF_THE_OBJECT = {name for name, span in MATRICES.items() if _SPACES["object"] in span}
_OF_THE_OBJECT |= {"normal_matrix", "view_normal_matrix", "picture", "picture_size"}
_OF_THE_MATERIAL = {
    "diffuse",
    "specular",
    "emissive",
    "shininess",
    "roughness",
    "metallic",
    "opacity",
    "scene_color",
}
_OF_THE_MATERIAL |= {name for name in PURPOSES if name.endswith(("_map", "_product"))} | {
    "material_ambient"
}

_AMBIENT = ("ambient_light", "light_ambient_product")

Values = dict[str, Any]


class Feeder:
    """Serves one pass, and works out only once whatever is the same for each of its draw calls."""

    def __init__(self, frame: ResolvedFrame) -> None:
        self._frame = frame
        self._known: dict[tuple[Slot, Feed, int], Any] = {}

    def values(self, call: DrawCall, program: Program, uniforms: Values) -> Values:
        """Return the values of the user's uniforms, by name: as they were set, or else as fed.

        `uniforms` are those of the built-in shaders.
        """
        if not program.parameters:
            return {}
        frame = self._frame
        given = {**frame.scene.parameters, **call.parameters}
        extras, time = call.material.extras, frame.clock.time
        parameters = frame.gpu.materials.parameters(program, given, extras, time=time)
        source = _Source(environment.seen_by(program, frame), call, program, uniforms, parameters)
        values = dict(parameters)
        for slot, feed in program.fed:
            if slot.name in values:
                continue
            key = slot, feed, id(call.material) if feed.input in _OF_THE_MATERIAL else 0
            if key not in self._known or feed.input in _OF_THE_OBJECT or feed.space == "object":
                self._known[key] = source.value_of(slot, feed)
            values[slot.name] = self._known[key]
        return values

    def key(self, call: DrawCall, program: Program, uniforms: Values) -> object:
        """Return those values, for the cache. A buffer's texture is drawn anew for each frame."""
        reads_buffer = any(feed.input == "earlier_pass" for _, feed in program.fed)
        drawn_for = self._frame if reads_buffer and self._frame.textures else None
        return self.values(call, program, uniforms), drawn_for


def is_animated(programs: Iterable[Program]) -> bool:
    """Say whether any of some programs is fed something that runs with the clock."""
    feeds = (feed for program in programs for _, feed in program.fed)
    return any(feed.input in _BY_THE_CLOCK or channels.is_moving(feed) for feed in feeds)


class _Source:
    """One draw call's inputs."""

    def __init__(
        self,
        frame: ResolvedFrame,
        call: DrawCall,
        program: Program,
        uniforms: Values,
        parameters: Values,
    ) -> None:
        self.frame = frame
        self.call = call
        self.program = program
        self.uniforms = uniforms
        self.parameters = parameters
        self._lights: dict[tuple[str | None, int], PlacedLight] = {}

    def value_of(self, slot: Slot, feed: Feed) -> Any:
        if feed.input in channels.SOURCES:
            return channels.source_texture(self.frame, feed, slot.type)
        if feed.input == "picture" and slot.type == "samplerCube" and self.frame.environment:
            feed = feed._replace(
                input="environment",
                notes=frozenset() if self.program.linear else frozenset({"as shown"}),
            )
        if feed.input in environment.TEXTURES:
            return environment.environment_texture(self.frame, feed)
        if feed.input == "harmonics":
            return np.resize(
                environment.environment_harmonics(self.frame), 3 * slot.uniform.array_length
            )
        if slot.unit is not None:
            return texture_for(self.frame.gpu, self.call, feed, slot.type, self.program.linear)
        if slot.uniform.array_length == 1:
            return self._fitted(self._value(feed), slot, feed)
        elements = [
            feed._replace(number=feed.number + offset)
            for offset in range(slot.uniform.array_length)
        ]
        return np.concatenate([self._fitted(self._value(each), slot, each) for each in elements])

    def _value(self, feed: Feed) -> Any:
        if feed.input in MATRICES:
            return self.matrix(*MATRICES[feed.input])
        if feed.input in lights.NUMBERS:
            return lights.NUMBERS[feed.input](self.light(feed), feed)
        return _VALUES[feed.input](self, feed)

    def _fitted(self, value: Any, slot: Slot, feed: Feed) -> Array:
        """Return as many numbers as one element of a uniform has. Matrices go column by column."""
        count = slot.uniform.dimension
        numbers: Array = np.asarray(value, float) / feed.factor
        if feed.component is not None and numbers.ndim == 1:
            return numbers[[feed.component]]
        numbers = numbers.T if "transposed" in feed.notes else numbers
        if numbers.size == count:
            return numbers.ravel("F")
        if numbers.ndim == 2:
            side, matrix = round(count**0.5), np.eye(4)
            matrix[: len(numbers), : len(numbers)] = numbers
            return np.resize(matrix[:side, :side].ravel("F"), count)
        if numbers.ndim == 0 or count == 1:
            return np.full(count, numbers.mean() if numbers.size == 3 else numbers.flat[0])
        fourth = self.call.material.opacity if "alpha" in feed.notes else 1
        return np.concatenate([numbers, (0, 0, 1, fourth)[len(numbers) :]])[:count]

    def matrix(self, start: int, end: int) -> Array:
        """Return the matrix that leads from one space to another."""
        if start > end:
            return np.asarray(np.linalg.pinv(self.matrix(end, start)), float)
        steps = self._steps[start:end]
        product: Array = reduce(np.matmul, reversed(steps)) if steps else np.eye(4)
        return product

    @cached_property
    def _steps(self) -> tuple[Array, Array, Array]:
        """The model, view and projection matrices."""
        model, view = self.uniforms["u_ModelMatrix"], self.uniforms["u_ViewMatrix"]
        if self.program.is_skybox:  # which goes wherever the eye does
            rotation = np.eye(4)
            rotation[:3, :3] = view[:3, :3]
            view = rotation
        if self._origin is not None:
            model = _translation(-self._origin) @ model
            view = view @ _translation(self._origin)
        return model, view, self.uniforms["u_ProjectionMatrix"]

    @cached_property
    def _origin(self) -> Array | None:
        """Where the shader's world has its origin, if that is at the light."""
        for _, feed in self.program.fed:
            if "about the light" in feed.notes:
                return lights.position(self.frame, self.light(feed), feed)[:3]
        return None

    def moved(self, vector: Array, feed: Feed) -> Array:
        """Return a point or a direction of the world, as four numbers, in the space that is asked
        for.
        """
        if self._origin is not None:
            vector = _translation(-self._origin) @ vector
        return self.matrix(_SPACES["world"], _SPACES[feed.space]) @ vector

    def direction(self, vector: Array, feed: Feed) -> Array:
        turned = self.moved(np.append(vector, 0), feed)
        unit: Array = turned / (np.linalg.norm(turned) or 1)
        return -unit if "reversed" in feed.notes else unit

    def length(self, length: float, feed: Feed) -> float:
        """Return a length along the line of sight, in the units of the space that is asked for."""
        step = self.moved(np.append(self.camera_axes[2], 0), feed)
        return length * float(np.linalg.norm(step))

    def frustum_edge(self, axis: int, side: int, feed: Feed) -> float:
        """Return one of glFrustum's arguments. `side` is -1 or 1, along x or y."""
        view = self.frame.view
        scale, shift = view.clip_from_view[axis, axis], view.clip_from_view[axis, 2]
        slope = (side + shift) / scale
        if not view.perspective:  # the nearest that a frustum comes is to match at the target
            slope /= np.linalg.norm(view.eye - view.target)
        return self.length(view.near * slope, feed)

    @cached_property
    def light_types(self) -> set[str | None]:
        """The types of light that the shader can place, or else that it has anything for."""
        feeds = [feed for _, feed in self.program.fed if feed.input.startswith("light_")]
        placing = [feed for feed in feeds if IN_A_SPACE.fullmatch(feed.input)]
        return {feed.light_type for feed in placing or feeds if feed.input != "light_count"}

    def light(self, feed: Feed) -> PlacedLight:
        key = feed.light_type, feed.skipped + feed.number
        if key not in self._lights:
            self._lights[key] = lights.choose(self.frame, feed, self.light_types)
        return self._lights[key]

    def light_count(self, feed: Feed) -> int:
        """No more than the shader has room for."""
        rooms = [
            other.number + slot.uniform.array_length
            for slot, other in self.program.fed
            if other.input.startswith("light_")
            and other.input != "light_count"
            and (other.lamp, other.light_type) == (feed.lamp, feed.light_type)
        ]
        own = lights.lights_for(self.frame, feed.light_type, self.light_types)[feed.skipped :]
        return min(len(own), max(rooms, default=0))

    @cached_property
    def _bearer_of_ambient(self) -> tuple[str, str | None]:
        """A shader that adds some for each light gets it once: for itself, or with a lit lamp."""
        takers = [it for _, it in self.program.fed if it.input.endswith(_AMBIENT)]
        takers.sort(key=lambda it: (bool(it.lamp), self.light(it).light is lights.DARK))
        return takers[0].lamp, takers[0].light_type

    def ambient_light(self, feed: Feed) -> Array:
        is_its_turn = feed.number == 0 and (feed.lamp, feed.light_type) == self._bearer_of_ambient
        has_it = feed.how == "bound" or (is_its_turn and "counted" not in feed.notes)
        return np.multiply(self.frame.scene.ambient, has_it * (feed.level or Level()).gain)

    def material(self, name: str) -> Array:
        return np.asarray(self.uniforms[f"u_Material.{name}"])

    def reflectance(self, name: str, feed: Feed) -> Array:
        """Return one of the material's colours, with the gain that no light's colour can carry."""
        return self.material(name) * (feed.level or Level()).gain

    def picture_size(self, feed: Feed) -> tuple[int, ...]:
        name = feed.of.format(feed.number)
        fed = next(((slot, own) for slot, own in self.program.fed if slot.name == name), None)
        texture = self.parameters.get(name) or (fed and self.value_of(*fed))
        return tuple((texture or self._unread_texture(name)).size)

    def _unread_texture(self, name: str) -> Any:
        """Return what a sampler that the compiler has dropped would have had."""
        frame, shaders = self.frame, self.call.shaders
        if drawn := frame.textures.get(dict(shaders.bind).get(name, name)):
            return drawn
        if (given := self.call.parameters.get(name, frame.scene.parameters.get(name))) is not None:
            type_ = dict(shaders.channel_types).get(name, "sampler2D")
            return set_texture(frame.gpu.textures, name, type_, given, "data", frame.clock.time)
        channel = frame.traits(shaders).channels.get(name)
        if channel and (feed := channel_feed(channel)).input in channels.SOURCES:
            return channels.source_texture(frame, feed, channel.type)
        return texture_for(frame.gpu, self.call, Feed("picture", "name"), "sampler2D", False)

    def viewport_matrix(self) -> Array:
        half_width, half_height = np.divide(self.size, 2)
        return np.array(
            [
                [half_width, 0, 0, half_width],
                [0, half_height, 0, half_height],
                [0, 0, 1, 0],
                [0, 0, 0, 1],
            ]
        )

    @property
    def size(self) -> tuple[int, int]:
        width, height = self.uniforms["u_Resolution"]
        return width, height

    @property
    def camera_axes(self) -> Array:
        """Right, up and backwards."""
        return self.frame.view.view_from_world[:3, :3]


def _translation(offset: Array) -> Array:
    matrix = np.eye(4)
    matrix[:3, 3] = offset
    return matrix


def _half_vector(source: _Source, feed: Feed) -> Array:
    return source.direction(
        lights.towards(source.frame, source.light(feed)) + source.camera_axes[2], feed
    )


def _mouse(source: _Source, feed: Feed) -> Array:
    width, height = source.frame.size
    x, y, *_ = source.frame.scene.mouse or (width / 2, height / 2)
    pixels = np.array([x, height - y if "from the top" in feed.notes else y])
    return pixels / (width, height) if "shares" in feed.notes else pixels


def _mouse_and_click(source: _Source, feed: Feed) -> tuple[float, ...]:
    """As Shadertoy has it: zeros until a click, whose x is positive while it is held, and whose y
    only at first.
    """
    x, y, *click = source.frame.scene.mouse or (0, 0, 0, 0)
    return x, y, *(click or (x, -y))


def _light_color(source: _Source, feed: Feed) -> Array:
    return lights.color(source.frame, source.light(feed), feed)


def _material_ambient(source: _Source, feed: Feed) -> Array:
    light = source.frame.scene.ambient if "alone" in feed.notes else 1
    return np.multiply(source.reflectance("ambient", feed), light)


def _light_target(source: _Source, feed: Feed) -> Array:
    placed = source.light(feed)
    step = np.append(lights.axis(source.frame, placed, feed), 0) * source.frame.bounds.radius
    if placed.is_distant:  # float32 would lose a short step from so far off
        return source.moved(np.append(source.frame.bounds.center, 1), feed)
    return source.moved(lights.position(source.frame, placed, feed) + step, feed)


_BY_THE_CLOCK: dict[str, Callable[[_Source, Feed], Any]] = {
    "time": lambda s, feed: s.frame.clock.time,
    "frame": lambda s, feed: s.frame.clock.frame,
    "progress": lambda s, feed: 1 - abs(s.frame.clock.time / 2 % 2 - 1),
    "date": lambda s, feed: (2000, 0, 1, s.frame.clock.time),
}
_VALUES: dict[str, Callable[[_Source, Feed], Any]] = {
    "normal_matrix": lambda s, feed: s.call.normal_matrix,
    "view_normal_matrix": lambda s, feed: s.matrix(1, 2)[:3, :3] @ s.call.normal_matrix,
    "view_rotation": lambda s, feed: s.matrix(1, 2)[:3, :3],
    "viewport_matrix": lambda s, feed: s.viewport_matrix(),
    "identity": lambda s, feed: np.eye(4),
    "one": lambda s, feed: 1,
    "is_orthographic": lambda s, feed: not s.frame.view.perspective,
    "constant": lambda s, feed: feed.constant,
    "shadow_matrix": lambda s, feed: np.diag([0, 0, 0, 1.0]),
    "shadow_coordinates": lambda s, feed: (0.5, 0.5, 0, 1),
    "camera_position": lambda s, feed: s.moved(np.append(s.frame.view.eye, 1), feed),
    "camera_target": lambda s, feed: s.moved(np.append(s.frame.view.target, 1), feed),
    "camera_right": lambda s, feed: s.direction(s.camera_axes[0], feed),
    "camera_up": lambda s, feed: s.direction(s.camera_axes[1], feed),
    "camera_direction": lambda s, feed: s.direction(-s.camera_axes[2], feed),
    "camera_distance": lambda s, feed: np.linalg.norm(s.frame.view.eye - s.frame.view.target),
    "scene_radius": lambda s, feed: s.frame.bounds.radius,
    "near": lambda s, feed: s.length(s.frame.view.near, feed),
    "far": lambda s, feed: s.length(s.frame.view.far, feed),
    "frustum_left": lambda s, feed: s.frustum_edge(0, -1, feed),
    "frustum_right": lambda s, feed: s.frustum_edge(0, 1, feed),
    "frustum_bottom": lambda s, feed: s.frustum_edge(1, -1, feed),
    "frustum_top": lambda s, feed: s.frustum_edge(1, 1, feed),
    **_BY_THE_CLOCK,
    "time_step": lambda s, feed: s.frame.clock.step,
    "frame_rate": lambda s, feed: 1 / (s.frame.clock.step or 1 / 60),
    "resolution": lambda s, feed: s.size,
    "pixel_size": lambda s, feed: np.divide(1, s.size),
    "width": lambda s, feed: s.size[0],
    "screen_height": lambda s, feed: s.size[1],
    "aspect": lambda s, feed: s.size[0] / s.size[1],
    "mouse": _mouse,
    "mouse_and_click": _mouse_and_click,
    "picture_size": _Source.picture_size,
    "ambient_light": _Source.ambient_light,
    "material_ambient": _material_ambient,
    "diffuse": lambda s, feed: s.reflectance("diffuse", feed),
    "specular": lambda s, feed: s.reflectance("specular", feed),
    "emissive": lambda s, feed: s.material("emissive"),
    "shininess": lambda s, feed: s.material("shininess"),
    "roughness": lambda s, feed: s.material("roughness"),
    "metallic": lambda s, feed: s.material("metallic"),
    "opacity": lambda s, feed: s.material("opacity"),
    "scene_color": lambda s, feed: (
        s.material("emissive") + s.material("ambient") * s.frame.scene.ambient
    ),
    "light_count": _Source.light_count,
    "light_position": lambda s, feed: s.moved(lights.position(s.frame, s.light(feed), feed), feed),
    "light_direction": lambda s, feed: s.direction(lights.towards(s.frame, s.light(feed)), feed),
    "light_axis": lambda s, feed: s.direction(lights.axis(s.frame, s.light(feed), feed), feed),
    "light_target": _light_target,
    "light_half_vector": _half_vector,
    "light_color": _light_color,
    "light_intensity": lambda s, feed: lights.intensity(s.frame, s.light(feed), feed),
    "light_diffuse_product": lambda s, feed: _light_color(s, feed) * s.material("diffuse"),
    "light_specular_product": lambda s, feed: _light_color(s, feed) * s.material("specular"),
    "light_ambient_product": lambda s, feed: s.ambient_light(feed) * s.material("ambient"),
}
