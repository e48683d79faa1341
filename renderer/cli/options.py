"""The options that `view` and `render` share.

Each is a setting, and takes its name, help and checks from there.
"""

import argparse
import re
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from renderer.errors import RendererWarning
from renderer.headless.overrides import light_from_text, override
from renderer.scene import kinds
from renderer.scene.camera import Camera
from renderer.scene.environments import Surroundings
from renderer.scene.material import Map, Material
from renderer.scene.parts import hide_parts
from renderer.scene.playback import clips_of
from renderer.scene.scene import Object, Scene
from renderer.scene.settings import Settings
from renderer.scene.shaders import STAGES
from renderer.scene.watch import Watched

_GROUPS: dict[str, tuple[type[Settings], str]] = {
    "shaders": (Scene, f"shading lighting {' '.join(STAGES)} time frame time_step mouse watch"),
    "picture": (Scene, "size samples background background_map exposure tone_map shutter"),
    "camera": (Camera, "eye target orbit fov projection near far aperture focus"),
    "light": (Scene, "ambient sky_light ground_light shadows ground occlusion"),
    "environment": (
        Scene,
        "environment environment_intensity environment_rotate skybox skybox_blur",
    ),
    "indirect light": (Scene, "indirect bounces denoise"),
    "the model's own": (Scene, "model_camera model_lights"),
    "every object": (Object, "animation instances matrix up crease recompute_normals"),
    "every material": (
        Material,
        "diffuse specular shininess opacity roughness metallic transmission ior cull filter",
    ),
    "inspection": (Scene, "view section wireframe normals grid axes markers line_width"),
}
_METAVARS = {
    kinds.Number: "N",
    kinds.NameOrNumber: "NAME|N",
    kinds.Color: "COLOR",
    kinds.Size: "WxH",
    kinds.Matrix: "ROWS",
    Map: "FILE",
    kinds.File: "FILE",
    kinds.Lighting: "NAME|FILE",
    Surroundings: "NAME|COLOR|FILE",
    kinds.Plane: "A,B,C,D",
    kinds.Mouse: "X,Y",
    Watched: "FILE:LINE:EXPRESSION",
}
_LIGHT_HELP = (
    "a point light at X,Y,Z, or TYPE:X,Y,Z[:KEY=VALUE...] such as directional:-1,-1,-1:color=gold, "
    "or none; "
    "repeat it for more; replaces the scene's lights"
)


def add_scene_options(parser: argparse.ArgumentParser) -> None:
    groups = {title: parser.add_argument_group(title) for title in _GROUPS}
    for title, (owner, names) in _GROUPS.items():
        for name in names.split():
            groups[title].add_argument(
                f"--{name.replace('_', '-')}", default=argparse.SUPPRESS, **_flag(owner, name)
            )
    add_shader_options(groups["shaders"])
    groups["shaders"].add_argument(
        "--set",
        action="append",
        default=[],
        type=_assignment,
        metavar="NAME=VALUE",
        help="a uniform of your own",
    )
    groups["shaders"].add_argument(
        "--post",
        action="append",
        type=_usage(kinds.File().parse),
        metavar="FILE",
        help=Scene.declared["post"].help,
    )
    groups["every object"].add_argument(
        "--hide",
        action="append",
        metavar="PART",
        help="a part that is not drawn; repeat it for more",
    )
    groups["light"].add_argument(
        "--light", action="append", type=_usage(light_from_text), metavar="LIGHT", help=_LIGHT_HELP
    )
    parser.add_argument(
        "--assets",
        action="append",
        default=[],
        type=Path,
        metavar="FOLDER",
        help=Scene.declared["assets"].help,
    )
    parser.add_argument(
        "--compare",
        nargs="?",
        const="shadings",
        metavar="A,B,...",
        help="show variants together. Each is a shading, a lighting model, "
        "a kind of indirect light or a shader file, "
        "or several joined by +; "
        "'shadings' (the default), 'lightings' and 'all' stand for the built-in ones",
    )


def add_shader_options(group: "argparse._ActionsContainer") -> None:
    group.add_argument(
        "-I",
        "--include",
        action="append",
        default=[],
        metavar="FOLDER",
        help=Scene.declared["include"].help,
    )
    group.add_argument(
        "-D",
        "--define",
        action="append",
        default=[],
        type=_definition,
        metavar="NAME=VALUE",
        help="a macro",
    )
    group.add_argument(
        "--bind",
        action="append",
        default=[],
        type=_binding,
        metavar="NAME=INPUT",
        help=(
            "feed an attribute, varying, uniform or sampler from an input, "
            "such as normals or model_view"
        ),
    )


def apply_options(scene: Scene, args: argparse.Namespace) -> Scene:
    """Override a scene, and its objects' own choices, with the options that were given."""
    given = {
        name: getattr(args, name)
        for _, names in _GROUPS.values()
        for name in names.split()
        if name in args
    }
    given |= {"post": args.post} if args.post else {}
    tables = {"set": dict(args.set), "define": dict(args.define), "bind": dict(args.bind)}
    lights = args.light and [light for light in args.light if light]
    override(scene, **given, **tables, include=args.include, light=lights)
    hide_parts(scene.objects, args.hide or [])
    movable = [obj for obj in scene.objects if clips_of(obj)]
    if (
        ("time" in args or vars(args).get("time_range"))
        and movable
        and all(obj.animation is None for obj in movable)
    ):
        warnings.warn(
            "the model stays at rest; --animation 0 plays its first clip",
            RendererWarning,
            stacklevel=2,
        )
    return scene


def scene_from(args: argparse.Namespace, inputs: list[Path]) -> Scene:
    from renderer.headless.opening import open_files

    return apply_options(
        open_files(inputs, args.assets, include=args.include, defines=dict(args.define)), args
    )


def _flag(owner: type[Settings], name: str) -> dict[str, Any]:
    kind, purpose, default = owner.declared[name]
    if isinstance(kind, kinds.Flag):
        return {"action": argparse.BooleanOptionalAction, "help": purpose}
    metavar = _METAVARS.get(type(kind), "X,Y,Z" if getattr(kind, "length", 0) == 3 else "A,B")
    if isinstance(kind, kinds.Choice):
        metavar = "|".join(kind.options)
    if default is not None:
        shown = str(round(default, 4) if isinstance(default, float) else default)
        purpose += f" (default {re.sub(r'[() ]', '', shown)})"
    return {"type": _usage(kind.parse), "metavar": metavar, "help": purpose}


def _usage(parse: Callable[[str], Any]) -> Callable[[str], Any]:
    """Let argparse show why a value was refused."""

    def convert(text: str) -> Any:
        try:
            return parse(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(f"{text!r}: {error}") from None

    return convert


def _assignment(text: str) -> tuple[str, Any]:
    from renderer.formats.sources import is_picture_name

    name, equals, value = (part.strip() for part in text.partition("="))
    if not (equals and re.fullmatch(r"[A-Za-z_][\w.\[\]]*", name, re.ASCII)):
        raise argparse.ArgumentTypeError(f"{text!r}: expected NAME=VALUE")
    return name, kinds.File().parse(value) if is_picture_name(value) else value


def _binding(text: str) -> tuple[str, str]:
    if not (
        match := re.fullmatch(
            r"\s*([A-Za-z_][\w.\[\]]*)\s*=\s*([A-Za-z_][\w.\[\]]*)\s*", text, re.ASCII
        )
    ):
        raise argparse.ArgumentTypeError(f"{text!r}: expected NAME=INPUT")
    return match[1], match[2]


def _definition(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
        raise argparse.ArgumentTypeError(f"{text!r}: expected NAME or NAME=VALUE")
    return name, value if equals else "1"
