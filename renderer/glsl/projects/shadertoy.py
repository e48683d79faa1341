"""The channels of one tab of a Shadertoy, from its export or from a folder of its tabs."""

from collections.abc import Collection
from pathlib import Path, PurePosixPath

from renderer.formats.shadertoy import BUFFERS, ChannelInput, is_export, tab_named
from renderer.glsl.channels import Channel, Channels, Sampling
from renderer.glsl.projects.media import with_files
from renderer.glsl.source import Reader, export_at, shown

_TYPES = {"cubemap": "samplerCube", "volume": "sampler3D"}
_SOUNDS = ("music", "musicstream", "mic")
_NAMES = [f"iChannel{number}" for number in range(4)]


def tab_beside(path: Path, tab: str, reader: Reader) -> Path | None:
    """Return another tab of the Shadertoy that a file is a tab of."""
    if not tab_named(path):
        return None
    if reader.has(usual := path.with_stem(tab)):
        return usual
    others = sorted(path.parent.glob(f"*{path.suffix}"))
    return next((other for other in others if tab_named(other) == tab and reader.has(other)), None)


def exported_channels(path: Path, reader: Reader) -> Channels:
    """Return those that an export gives to a tab. One that it leaves empty is black."""
    if not is_export(path.parent):
        return {}
    inputs = export_at(path.parent)[path.name].inputs
    given = {f"iChannel{each.channel}": _channel(each, path, reader) for each in inputs}
    return dict.fromkeys(_NAMES, Channel("black")) | given


def _channel(given: ChannelInput, path: Path, reader: Reader) -> Channel:
    sampling = Sampling(
        nearest=given.filter == "nearest",
        wrap="repeat" if given.wrap == "repeat" else "clamp",
        mipmaps=given.filter == "mipmap",
        # A cube's faces have their first row at the top already.
        upside_down=given.vflip if given.kind == "cubemap" else not given.vflip,
        srgb=given.srgb,
    )
    channel = Channel(type=_TYPES.get(given.kind, "sampler2D"), sampling=sampling)
    what = f"{shown(path)}: iChannel{given.channel} reads"
    if given.tab:
        return channel._replace(source="shader", files=(path.with_name(given.tab),))
    if given.kind == "buffer":  # whose tab has been closed
        return channel._replace(source="black")
    if given.kind == "keyboard":
        return channel._replace(source="keyboard")
    if given.kind == "mic":
        return channel._replace(source="sound")
    if given.kind == "webcam":
        warning = f"{what} a webcam; a test picture stands in, until it is --set to a video"
        return channel._replace(source="picture", warning=warning)
    if given.kind in _SOUNDS:
        channel = channel._replace(source="sound")
    # The site's own path, such as /media/a/NAME.png, or else just the file's name.
    file = PurePosixPath(given.file.lstrip("/") or "?")
    choices = [_faces(each, given.kind) for each in (file, PurePosixPath(file.name))]
    return with_files(channel, choices, path, reader, f"{what} {given.file}")


def _faces(file: PurePosixPath, kind: str) -> list[str]:
    more = range(1, 6) if kind == "cubemap" else ()
    return [str(file), *(f"{file.parent}/{file.stem}_{number}{file.suffix}" for number in more)]


def guessed_channels(path: Path, read: Collection[str], reader: Reader) -> Channels:
    """Guess which buffer each of the channels that a tab reads is. A folder does not say.

    As most public Shadertoys have it, a lone channel is the buffer before the tab, and otherwise
    iChannel0 is Buffer A, iChannel1 is Buffer B, and so on.
    """
    beside = {tab: file for tab in BUFFERS if (file := tab_beside(path, tab, reader))}
    if not beside:
        return {}
    read = [name for name in _NAMES if name in read]
    own = tab_named(path) or ""
    if len(read) == 1:
        before = [tab for tab in beside if tab < own]  # Image sorts after them all
        tabs = {read[0]: before[-1] if before else own}
    else:
        tabs = {name: tab for name, tab in zip(_NAMES, BUFFERS, strict=True) if name in read}

    def channel(name: str, tab: str) -> Channel:
        line = f'#{name} "file://{beside[tab].name}"'
        warning = f"{shown(path)}: {name} is guessed to read {tab}; the line {line} would settle it"
        has_choice = len(beside) > 1
        return Channel("shader", (beside[tab],), how="guess", warning=warning * has_choice)

    return {name: channel(name, tab) for name, tab in tabs.items() if tab in beside}
