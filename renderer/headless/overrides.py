"""Changing a scene, its camera, objects and materials by the names of the command's options."""

from collections.abc import Mapping
from typing import Any

from renderer.errors import SettingError, suggest
from renderer.headless.variants import choose_shaders, lay_material_over
from renderer.scene import kinds
from renderer.scene.camera import Camera
from renderer.scene.lights import LIGHT_TYPES, Light
from renderer.scene.material import Material
from renderer.scene.material_variants import variants_of
from renderer.scene.parts import hide_parts
from renderer.scene.playback import clips_of
from renderer.scene.scene import Lights, Object, Scene
from renderer.scene.settings import Settings
from renderer.scene.shaders import STAGES

# A name that two declare goes to the first that takes its value: up="z" to objects, and up=(0, 0,
# 1) to the camera.
OWNERS: tuple[type[Settings], ...] = (Scene, Object, Camera, Material)
# Options that add to a setting.
_TABLES = {"set": "parameters", "define": "defines", "bind": "bind"}


def with_overrides(scene: Scene, /, **named: Any) -> Scene:
    """Return a changed copy of a scene."""
    twin = scene.replace(camera=scene.camera.replace())
    objects = Scene.parse("objects", named.pop("objects", scene.objects))
    twin.objects = [obj.replace() for obj in objects]
    if "camera" in named:
        twin.camera = Scene.parse("camera", named.pop("camera")).replace()
    override(twin, **named)
    return twin


def override(scene: Scene, /, **named: Any) -> None:
    """Change a scene, and whatever its objects have of their own under the same names.

    `set`, `define`, `bind`, `include` and `hide` add to what the scene has, and `light` replaces
    its lights.
    """
    tables = {
        key: Scene.parse(key, named.pop(name)) for name, key in _TABLES.items() if name in named
    }
    if folders := Scene.parse("include", named.pop("include", ())):
        scene.include = (*folders, *scene.include)
    if (lights := named.pop("light", None)) is not None:
        scene.lights = _lights(lights)
    hide_parts(scene.objects, Object.parse("hide", named.pop("hide", ())))
    given = _by_owner(named)

    scene.update(**given[Scene])
    shader_settings = [name for name in ("shading", "lighting", *STAGES) if name in named]
    choose_shaders(scene, {name: given[Scene][name] for name in shader_settings})
    if "orbit" in named:
        scene.camera.eye = None
    scene.camera.update(**given[Camera])
    if "model_camera" not in named and named.keys() & {"eye", "orbit"}:
        scene.model_camera = None
    # A floor beside an animated model has no clips, and is left as it is.
    for key, choices_of in (("animation", clips_of), ("material_variant", variants_of)):
        if key in given[Object]:
            choice = given[Object].pop(key)
            for obj in [obj for obj in scene.objects if choices_of(obj)] or scene.objects:
                setattr(obj, key, choice)
    for key, table in tables.items():
        setattr(scene, key, getattr(scene, key) | table)
    for obj in scene.objects:
        obj.update(**given[Object])
        for key, table in tables.items():
            kept = {name: value for name, value in getattr(obj, key).items() if name not in table}
            setattr(obj, key, kept)
        if given[Material]:
            lay_material_over(obj, Material(**given[Material]))


def _by_owner(named: Mapping[str, Any]) -> dict[type[Settings], dict[str, Any]]:
    given: dict[type[Settings], dict[str, Any]] = {owner: {} for owner in OWNERS}
    for name, value in named.items():
        errors = []
        for owner in (owner for owner in OWNERS if name in owner.declared):
            try:
                given[owner][name] = owner.parse(name, value)
                break
            except SettingError as error:
                errors.append(error)
        else:
            if errors:
                raise errors[0]
            known = [*_TABLES, "light", *(known for owner in OWNERS for known in owner.declared)]
            raise SettingError(f"unknown setting '{name}'{suggest(name, known)}")
    return given


def _lights(value: Any) -> list[Light]:
    """Read one light or several: each a Light, a table, a position, or the text of `--light`."""
    items = value if isinstance(value, list | tuple) and not kinds.numbers(value) else [value]
    lights: list[Light] = []
    for item in items:
        if isinstance(item, str):
            item = light_from_text(item)
        elif kinds.numbers(item):
            item = {"position": item}
        lights += Scene.parse("lights", item) or []
    return lights


def light_from_text(text: str) -> Light | None:
    """Read X,Y,Z, or TYPE:X,Y,Z[:KEY=VALUE...], or none."""
    if text.lower() == "none":
        return None
    values: dict[str, str] = {}
    for field in text.split(":"):
        name, equals, value = field.partition("=")
        if equals:
            values[name.strip().replace("-", "_")] = value
        elif kinds.numbers(field):
            is_directional = values.setdefault("type", "point") == "directional"
            values["direction" if is_directional else "position"] = field
        elif field.lower() in LIGHT_TYPES:
            values["type"] = field.lower()
        else:
            raise SettingError(
                f"expected X,Y,Z, KEY=VALUE or one of {', '.join(LIGHT_TYPES)}, not '{field}'"
            )
    light = Lights.one(values)
    position = vars(light).get("position", ())
    if light.type == "spot" and "direction" not in values and any(position):
        light.update(direction=[-axis for axis in position])  # at the origin
    return light
