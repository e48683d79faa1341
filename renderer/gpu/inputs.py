"""The value of each quantity that a shader can ask for. glsl/conventions.py has the names."""

from collections.abc import Callable
from typing import Any

import numpy as np

from renderer.gpu.shot import Shot
from renderer.gpu.stage import Draw
from renderer.gpu.textures import Textures
from renderer.scene.lights import DirectionalLight
from renderer.scene.material import Material, Texture
from renderer.scene.placement import Array
from renderer.scene.view import View

_SUN_DISTANCE = 1000  # radii; stands in for a directional light where a shader wants a position


class PassInputs(dict[str, Any]):
    """The quantities that hold for a whole pass, each worked out when a shader first asks for it."""

    def __init__(self, shot: Shot, view: View, **given: Any) -> None:
        super().__init__(shot.inputs, **given)
        self.shot, self.view = shot, view

    def __missing__(self, quantity: str) -> Any:
        value = self[quantity] = OF_PASS[quantity](self.shot, self.view)
        return value

    def model(self, draw: Draw) -> Array:
        matrix = draw.world_from_mesh
        if self.shot.view is not self.shot.world_view:
            matrix = matrix.copy()
            matrix[:3, 3] -= self.shot.origin
        return matrix


def _first_light(shot: Shot) -> tuple[Array, Array, tuple[float, ...]]:
    """Return its position, the direction towards it, and its colour."""
    bounds = shot.stage.bounds
    center = bounds.center - shot.origin
    if not shot.lamps:
        return center + np.array([0, _SUN_DISTANCE * bounds.radius, 0]), np.array([0.0, 1, 0]), (0, 0, 0)
    light, place, direction = shot.lamps[0]
    color = tuple(channel * light.intensity for channel in light.color)
    if isinstance(light, DirectionalLight):
        return center - _SUN_DISTANCE * bounds.radius * direction, -direction, color
    return place, (place - center) / (np.linalg.norm(place - center) or 1), color


OF_PASS: dict[str, Callable[[Shot, View], Any]] = {
    "view": lambda shot, view: view.view_from_world,
    "projection": lambda shot, view: view.clip_from_view,
    "view_projection": lambda shot, view: view.clip_from_world,
    "view_rotation": lambda shot, view: view.view_from_world[:3, :3],
    "eye": lambda shot, view: tuple(shot.view.eye),
    "time": lambda shot, view: shot.scene.time,
    "resolution": lambda shot, view: shot.size,
    "light_position": lambda shot, view: tuple(_first_light(shot)[0]),
    "light_direction": lambda shot, view: tuple(_first_light(shot)[1]),
    "light_color": lambda shot, view: _first_light(shot)[2],
    "ambient_light": lambda shot, view: shot.scene.ambient,
    "renderer_DepthRange": lambda shot, view: (view.near, view.far, view.perspective),
    "renderer_DepthSpan": lambda shot, view: shot.world_view.depth_span(shot.stage.bounds),
    "renderer_ViewFromClip": lambda shot, view: np.linalg.inv(view.clip_from_view),
    "renderer_WorldFromView": lambda shot, view: view.world_from_view,
    "renderer_WorldFromClip": lambda shot, view: np.linalg.inv(view.clip_from_world),
    # What a pass gives when it has one. These let a shader name them in any pass.
    "renderer_Tile": lambda shot, view: (0, 0),
    "renderer_Jitter": lambda shot, view: (0, 0),
    "u_ShadowAtlas": lambda shot, view: shot.gpu.textures.white,
}

OF_PLACEMENT: dict[str, Callable[[PassInputs, Draw], Any]] = {
    "model": PassInputs.model,
    "model_view": lambda inputs, draw: inputs["view"] @ inputs.model(draw),
    "model_view_projection": lambda inputs, draw: inputs["view_projection"] @ inputs.model(draw),
    "world_normal": lambda inputs, draw: draw.normal_matrix,
    "view_normal": lambda inputs, draw: inputs["view_rotation"] @ draw.normal_matrix,
}

MAPS = [name for name in Material.declared if name.endswith("_map")]
_ROLES = {"diffuse_map": "color", "specular_map": "color", "emissive_map": "color", "opacity_map": "opacity"}


def of_material(material: Material, textures: Textures, linear: bool, wanted: set[str]) -> dict[str, Any]:
    """Return a material's quantities. A shader that does not work in `linear` light gets colour maps as stored."""
    values: dict[str, Any] = {
        name: getattr(material, name)
        for name in ("diffuse", "specular", "emissive", "shininess", "metallic", "opacity")
    }
    values["ambient"] = material.diffuse if material.ambient is None else material.ambient
    # A Blinn-Phong lobe is about as wide as a microfacet lobe of slope sqrt(2 / (n + 2)) (Walter et al. 2007).
    matching = 1.0 if material.roughness_map else (2 / (material.shininess + 2)) ** 0.25
    values["roughness"] = matching if material.roughness is None else material.roughness
    for name in MAPS:
        texture: Texture | None = getattr(material, name)
        kind = name.removesuffix("_map")
        role = _ROLES.get(name, "data") if linear or kind == "opacity" else "data"
        prefix = f"u_{kind.title()}"
        values[f"{prefix}Place"] = (*texture.scale, *texture.offset) if texture else (1, 1, 0, 0)
        values[f"{prefix}Strength"] = texture.strength if texture else 1
        if f"{prefix}Map" in wanted:
            values[f"{prefix}Map"] = textures.get(texture, role) if texture else textures.white
        if f"{kind}_picture" in wanted:  # a tutorial's sampler stands for the colour too
            values[f"{kind}_picture"] = textures.get(texture, role) if texture else textures.plain(values[kind])
    return values
