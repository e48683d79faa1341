"""The options that `view` and `render` share. Each is a setting, and takes its name, help and checks from there."""

import argparse
import re
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from renderer.errors import RendererWarning, SettingError
from renderer.headless.variants import choose_shaders
from renderer.scene import kinds
from renderer.scene.camera import Camera
from renderer.scene.lights import LIGHT_TYPES, Light
from renderer.scene.material import Material
from renderer.scene.playback import clips_of
from renderer.scene.scene import Lights, Object, Scene
from renderer.scene.settings import Settings
from renderer.scene.shaders import STAGES
from renderer.scene.watch import Watched

_GROUPS: dict[str, tuple[type[Settings], str]] = {
    "shaders": (Scene, f"shading lighting {' '.join(STAGES)} time frame time_step mouse watch"),
    "picture": (Scene, "size samples background exposure tone_map shutter"),
    "camera": (Camera, "eye target orbit fov projection near far aperture focus"),
    "light": (Scene, "ambient sky_light ground_light shadows ground occlusion"),
    "the model's own": (Scene, "model_camera model_lights"),
    "every object": (Object, "animation instances up crease recompute_normals"),
    "every material": (Material, "diffuse specular shininess opacity roughness metallic cull filter"),
    "inspection": (Scene, "view wireframe normals grid axes markers"),
}
_METAVARS = {
    kinds.Number: "N",
    kinds.NameOrNumber: "NAME|N",
    kinds.Color: "COLOR",
    kinds.Size: "WxH",
    kinds.File: "FILE",
    kinds.Lighting: "NAME|FILE",
    kinds.Mouse: "X,Y",
    Watched: "FILE:LINE:EXPRESSION",
}
_LIGHT_HELP = (
    "a point light at X,Y,Z, or TYPE:X,Y,Z[:KEY=VALUE...] such as directional:-1,-1,-1:color=gold, or none; "
    "repeat it for more; replaces the scene's lights"
)


def add_scene_options(parser: argparse.ArgumentParser) -> None:
    groups = {title: parser.add_argument_group(title) for title in _GROUPS}
    for title, (owner, names) in _GROUPS.items():
        for name in names.split():
            groups[title].add_argument(f"--{name.replace('_', '-')}", default=argparse.SUPPRESS, **_flag(owner, name))
    add_shader_options(groups["shaders"])
    groups["shaders"].add_argument(
        "--set", action="append", default=[], type=_assignment, metavar="NAME=VALUE", help="a uniform of your own"
    )
    groups["shaders"].add_argument(
        "--post", action="append", type=_usage(kinds.File().parse), metavar="FILE", help=Scene.declared["post"].help
    )
    groups["light"].add_argument("--light", action="append", type=_usage(_light), metavar="LIGHT", help=_LIGHT_HELP)
    parser.add_argument(
        "--assets", action="append", default=[], type=Path, metavar="FOLDER", help=Scene.declared["assets"].help
    )
    parser.add_argument(
        "--compare",
        nargs="?",
        const="shadings",
        metavar="A,B,...",
        help="show variants together. Each is a shading, a lighting model or a shader file, or several joined by +; "
        "'shadings' (the default), 'lightings' and 'all' stand for the built-in ones",
    )


def add_shader_options(group: "argparse._ActionsContainer") -> None:
    group.add_argument(
        "-I", "--include", action="append", default=[], metavar="FOLDER", help=Scene.declared["include"].help
    )
    group.add_argument(
        "-D", "--define", action="append", default=[], type=_definition, metavar="NAME=VALUE", help="a macro"
    )
    group.add_argument(
        "--bind",
        action="append",
        default=[],
        type=_binding,
        metavar="NAME=INPUT",
        help="feed an attribute, varying, uniform or sampler from an input, such as normals or model_view",
    )


def apply_options(scene: Scene, args: argparse.Namespace) -> Scene:
    """Override a scene, and its objects' own choices, with the options that were given."""
    given: dict[type[Settings], dict[str, Any]] = {Scene: {}, Camera: {}, Object: {}, Material: {}}
    for owner, names in _GROUPS.values():
        given[owner] |= {name: getattr(args, name) for name in names.split() if name in args}
    parameters, defines, bind = dict(args.set), dict(args.define), dict(args.bind)

    scene.update(**given[Scene], parameters=scene.parameters | parameters, defines=scene.defines | defines)
    scene.bind = scene.bind | bind
    if args.include:
        scene.include = (*args.include, *scene.include)
    if args.post:
        scene.post = tuple(args.post)
    if args.light:
        scene.lights = [light for light in args.light if light]
    if "orbit" in given[Camera]:
        scene.camera.eye = None
    scene.camera.update(**given[Camera])
    if "model_camera" not in args and given[Camera].keys() & {"eye", "orbit"}:
        scene.model_camera = None
    _choose_clip(scene, given[Object].pop("animation", None), "time" in args or bool(vars(args).get("time_range")))
    choose_shaders(scene, {name: given[Scene][name] for name in ("shading", "lighting", *STAGES) if name in args})
    for obj in scene.objects:
        obj.update(**given[Object])
        obj.parameters = {name: value for name, value in obj.parameters.items() if name not in parameters}
        obj.defines = {name: value for name, value in obj.defines.items() if name not in defines}
        obj.bind = {name: value for name, value in obj.bind.items() if name not in bind}
        if given[Material]:
            layer = Material(**given[Material])
            obj.material = layer.over(obj.material or Material())
            obj.materials = {name: layer.over(material) for name, material in obj.materials.items()}
    return scene


def _choose_clip(scene: Scene, clip: str | None, time_is_given: bool) -> None:
    """A floor beside an animated model has no clips, and is left as it is."""
    movable = [obj for obj in scene.objects if clips_of(obj)]
    if clip is not None:
        for obj in movable or scene.objects:
            obj.animation = clip
    elif time_is_given and movable and all(obj.animation is None for obj in movable):
        warnings.warn("the model stays at rest; --animation 0 plays its first clip", RendererWarning, stacklevel=2)


def scene_from(args: argparse.Namespace, inputs: list[Path]) -> Scene:
    from renderer.headless.opening import open_files

    return apply_options(open_files(inputs, args.assets, include=args.include, defines=dict(args.define)), args)


def _flag(owner: type[Settings], name: str) -> dict[str, Any]:
    kind, purpose, default = owner.declared[name]
    if isinstance(kind, kinds.Flag):
        return {"action": argparse.BooleanOptionalAction, "help": purpose}
    metavar = _METAVARS.get(type(kind), "X,Y,Z" if getattr(kind, "length", 0) == 3 else "A,B")
    if isinstance(kind, kinds.Choice):
        metavar = "|".join(kind.options)
    if default is not None:
        purpose += (
            f" (default {re.sub(r'[() ]', '', str(round(default, 4) if isinstance(default, float) else default))})"
        )
    return {"type": _usage(kind.parse), "metavar": metavar, "help": purpose}


def _usage(parse: Callable[[str], Any]) -> Callable[[str], Any]:
    """Let argparse show why a value was refused."""

    def convert(text: str) -> Any:
        try:
            return parse(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(f"{text!r}: {error}") from None

    return convert


def _light(text: str) -> Light | None:
    if text.lower() == "none":
        return None
    values: dict[str, str] = {}
    for field in text.split(":"):
        name, equals, value = field.partition("=")
        if equals:
            values[name.strip().replace("-", "_")] = value
        elif kinds.numbers(field):
            values["direction" if values.setdefault("type", "point") == "directional" else "position"] = field
        elif field.lower() in LIGHT_TYPES:
            values["type"] = field.lower()
        else:
            raise SettingError(f"expected X,Y,Z, KEY=VALUE or one of {', '.join(LIGHT_TYPES)}, not '{field}'")
    light = Lights.one(values)
    if light.type == "spot" and "direction" not in values and any(place := vars(light).get("position", ())):
        light.update(direction=[-axis for axis in place])  # at the origin
    return light


def _assignment(text: str) -> tuple[str, Any]:
    from renderer.formats.sources import is_picture_name

    name, equals, value = (part.strip() for part in text.partition("="))
    if not (equals and re.fullmatch(r"[A-Za-z_][\w.\[\]]*", name, re.ASCII)):
        raise argparse.ArgumentTypeError(f"{text!r}: expected NAME=VALUE")
    return name, kinds.File().parse(value) if is_picture_name(value) else value


def _binding(text: str) -> tuple[str, str]:
    if not (match := re.fullmatch(r"\s*([A-Za-z_][\w.\[\]]*)\s*=\s*([A-Za-z_][\w.\[\]]*)\s*", text, re.ASCII)):
        raise argparse.ArgumentTypeError(f"{text!r}: expected NAME=INPUT")
    return match[1], match[2]


def _definition(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
        raise argparse.ArgumentTypeError(f"{text!r}: expected NAME or NAME=VALUE")
    return name, value if equals else "1"
