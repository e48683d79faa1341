"""The directives of VS Code's Shader Toy extension: #iChannel0, #iUniform and their like."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from renderer.glsl.channels import Channel, Channels, Sampling
from renderer.glsl.projects.media import with_files
from renderer.glsl.source import Line, Reader, shown
from renderer.glsl.tokens import find, joined, split, tokenize
from renderer.scene.shaders import STAGES

_IDLE = ("iKeyboard", "StrictCompatibility", "iFirstPersonControls")
_SHADERS = (".glsl", *STAGES["frag"].suffixes)
_SOUNDS = (".mp3", ".ogg", ".wav")
_SETTINGS = ("MinFilter", "MagFilter", "WrapMode", "Type")
_WRAPS = ("repeat", "clamp", "mirror")
# What may stand for the {} in the name of a cube's faces.
_FACES = (
    "e w u d n s",
    "east west up down north south",
    "px nx py ny pz nz",
    "posx negx posy negy posz negz",
)


def without_directives(lines: Sequence[Line]) -> list[Line]:
    """Return GLSL alone, with a uniform for each #iUniform."""
    kept = [line for line in lines if not (_is_channel(line) or line.directive[0] in _IDLE)]
    return [_uniform(line) if line.directive[0] == "iUniform" else line for line in kept]


def stated_channels(lines: Sequence[Line], shader: Path, reader: Reader) -> Channels:
    # By channel, and then by setting. The source is the setting with no name.
    stated: dict[str, dict[str, tuple[str, Line]]] = {}
    for line in filter(_is_channel, lines):
        name, argument = line.directive
        setting, quote, value = argument.replace("'", '"').partition('"')
        setting = setting.strip(": \t")
        if not quote or setting not in ("", *_SETTINGS):
            raise line.error(f'expected #{name} "file://NAME", or #{name}::WrapMode "Repeat"')
        stated.setdefault(name, {})[setting] = value.rpartition('"')[0], line
    return {name: _channel(name, own, shader, reader) for name, own in stated.items()}


def _is_channel(line: Line) -> bool:
    return line.directive[0].startswith("iChannel")


def _channel(name: str, own: dict[str, tuple[str, Line]], shader: Path, reader: Reader) -> Channel:
    words = {setting: value.lower() for setting, (value, _) in own.items()}
    if words.get("WrapMode", "repeat") not in _WRAPS:
        raise own["WrapMode"][1].error('expected "Repeat", "Clamp" or "Mirror"')
    sampling = Sampling(
        nearest=words.get("MagFilter", words.get("MinFilter", "")).startswith("nearest"),
        wrap=words.get("WrapMode", "repeat"),
        mipmaps="mipmap" in words.get("MinFilter", ""),
    )
    is_cube = words.get("Type") == "cubemap"
    channel = Channel(type="samplerCube" if is_cube else "sampler2D", sampling=sampling)
    if "" not in own:
        return channel
    source, line = own[""]
    if source == "self":
        return channel._replace(source="shader", files=(shader,))

    asker, file = line.path or shader, source.removeprefix("file://")
    if file.startswith(("http://", "https://")):  # a copy may have been saved under its name
        file = urlsplit(file).path.rpartition("/")[2]
    suffix = Path(file).suffix.lower()
    if suffix in _SHADERS:
        return channel._replace(source="shader", files=(reader.find(line, f'"{file}"'),))
    if suffix in _SOUNDS:
        channel = channel._replace(source="sound")
    choices = [[file]]
    if "{}" in file:
        choices = [[file.replace("{}", face) for face in faces.split()] for faces in _FACES]
    what = f"{shown(asker)}:{line.number}: {name} reads {source}"
    return with_files(channel, choices, asker, reader, what)


def _uniform(line: Line) -> Line:
    """Restate `#iUniform float size = 1.0 in { 0.0, 5.0 } step 0.2` as a parameter."""
    text = line.directive[1]
    tokens = tokenize(text.replace("color3", "vec3"))
    limits_at = find(tokens, "in")
    declaration = joined(tokens[: min(limits_at, find(tokens, "step"))], " ")
    limits = tokens[limits_at + 2 : find(tokens, "}", limits_at + 2)]
    comment = "color" if "color3" in text else "..".join(map(joined, split(limits, ",")))
    code = f"uniform {declaration};"
    return line._replace(code=code, written=f"{code} // {comment}")
