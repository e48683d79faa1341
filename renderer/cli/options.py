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
from renderer.headless.overrides import OWNERS, light_from_text, override
from renderer.scene import kinds
from renderer.scene.camera import Camera
from renderer.scene.environments import Surroundings
from renderer.scene.keyboard import KeyPresses
from renderer.scene.material import Map, Material, Photograph
from renderer.scene.playback import clips_of
from renderer.scene.scene import Object, Scene
from renderer.scene.settings import Settings
from renderer.scene.shaders import STAGES
from renderer.scene.watch import Watched

# Every setting that a word can give is an option. These titles only sort the scene's for --help.
_SCENE_TITLES = {
    "shaders": f"shading lighting {' '.join(STAGES)} time frame time_step mouse keys sound watch",
    "light": "ambient sky_light ground_light shadows ground occlusion",
    "environment": "environment environment_intensity environment_rotate skybox skybox_blur",
    "indirect light": "indirect bounces denoise",
    "the model's own": "model_camera model_lights",
    "inspection": "view section section_caps wireframe normals grid axes markers "
    "point_size line_width",
}
_TITLES: dict[type[Settings], str] = {
    Scene: "picture",
    Object: "every object",
    Camera: "camera",
    Material: "every material",
}
_METAVARS = {
    kinds.Number: "N",
    kinds.NameOrNumber: "NAME|N",
    kinds.Color: "COLOR",
    kinds.Size: "WxH",
    kinds.Matrix: "ROWS",
    Map: "FILE",
    Photograph: "FILE",
    kinds.File: "FILE",
    kinds.Lighting: "NAME|FILE",
    Surroundings: "NAME|COLOR|FILE",
    kinds.Plane: "A,B,C,D",
    kinds.Mouse: "X,Y",
    KeyPresses: "KEY[@FRAME],...",
    Watched: "FILE:LINE:EXPRESSION",
    kinds.Text: "TEXT",
}
_WORDED = (*_METAVARS, kinds.Flag, kinds.Choice, kinds.Vector)
_OF_ONE_OBJECT = "name", "visible"  # which make no sense for all at once
_OF_THE_WINDOW = "arrangement", "paused"  # which a scene file keeps for the viewer
_NO_OPTION = *_OF_ONE_OBJECT, *_OF_THE_WINDOW
_GLSL_NAME = r"[A-Za-z_][\w.\[\]]*"  # such as lights[0].color
_LIGHT_HELP = (
    "a point light at X,Y,Z, or TYPE:X,Y,Z[:KEY=VALUE...] such as directional:-1,-1,-1:color=gold, "
    "or none; "
    "repeat it for more; replaces the scene's lights"
)


def options() -> dict[str, list[type[Settings]]]:
    """Return the settings that are options, each with the groups that declare it."""
    found: dict[str, list[type[Settings]]] = {}
    for owner in OWNERS:
        for name, setting in owner.declared.items():
            if isinstance(setting.kind, _WORDED) and name not in _NO_OPTION:
                found.setdefault(name, []).append(owner)
    return found


def add_scene_options(parser: argparse.ArgumentParser) -> None:
    titles = "shaders", "picture", "camera", *_SCENE_TITLES, *_TITLES.values()
    groups = {title: parser.add_argument_group(title) for title in dict.fromkeys(titles)}
    sorted_by = {name: title for title, names in _SCENE_TITLES.items() for name in names.split()}
    for name, owners in options().items():
        group = groups[sorted_by.get(name, _TITLES[owners[0]])]
        flag = f"--{name.replace('_', '-')}"
        group.add_argument(flag, default=argparse.SUPPRESS, **_flag(owners, name))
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
        "'shadings' (the default), 'lightings' and 'all' stand for the built-in ones, "
        "and 'variants' for the scene's own",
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
    given = {name: getattr(args, name) for name in options() if name in args}
    given |= {"post": args.post} if args.post else {}
    tables = {"set": dict(args.set), "define": dict(args.define), "bind": dict(args.bind)}
    lights = args.light and [light for light in args.light if light]
    override(scene, **given, **tables, include=args.include, light=lights, hide=args.hide or [])
    movable = [obj for obj in scene.objects if clips_of(obj)]
    has_time = "time" in args or vars(args).get("time_range")
    if has_time and movable and all(obj.animation is None for obj in movable):
        warnings.warn(
            "the model stays at rest; --animation 0 plays its first clip",
            RendererWarning,
            stacklevel=2,
        )
    return scene


def scene_from(args: argparse.Namespace, inputs: list[Path]) -> Scene:
    from renderer.headless.opening import open_files

    scene = open_files(inputs, args.assets, include=args.include, defines=dict(args.define))
    return apply_options(scene, args)


def _flag(owners: list[type[Settings]], name: str) -> dict[str, Any]:
    kind, purpose, default, _ = owners[0].declared[name]
    if isinstance(kind, kinds.Flag):
        return {"action": argparse.BooleanOptionalAction, "help": purpose}
    metavar = _METAVARS.get(type(kind), "X,Y,Z" if getattr(kind, "length", 0) == 3 else "A,B")
    if isinstance(kind, kinds.Choice):
        metavar = "|".join(kind.options)
    if default is not None:
        shown = str(round(default, 4) if isinstance(default, float) else default)
        purpose += f" (default {re.sub(r'[() ]', '', shown)})"
    parsers = [owner.parser_of(name) for owner in owners]
    return {"type": _usage(*parsers), "metavar": metavar, "help": purpose}


def _usage(*parsers: Callable[[str], Any]) -> Callable[[str], Any]:
    """Take what any parser makes of a value, or let argparse show why the first refused it."""

    def convert(text: str) -> Any:
        errors = []
        for parse in parsers:
            try:
                return parse(text)
            except ValueError as error:
                errors.append(error)
        raise argparse.ArgumentTypeError(f"{text!r}: {errors[0]}")

    return convert


def _assignment(text: str) -> tuple[str, str | Path]:
    from renderer.formats.sources import is_sampler_file

    name, equals, value = (part.strip() for part in text.partition("="))
    if not (equals and re.fullmatch(_GLSL_NAME, name, re.ASCII)):
        raise argparse.ArgumentTypeError(f"{text!r}: expected NAME=VALUE")
    return name, kinds.File().parse(value) if is_sampler_file(value) else value


def _binding(text: str) -> tuple[str, str]:
    if not (match := re.fullmatch(rf"\s*({_GLSL_NAME})\s*=\s*({_GLSL_NAME})\s*", text, re.ASCII)):
        raise argparse.ArgumentTypeError(f"{text!r}: expected NAME=INPUT")
    return match[1], match[2]


def _definition(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
        raise argparse.ArgumentTypeError(f"{text!r}: expected NAME or NAME=VALUE")
    return name, value if equals else "1"
