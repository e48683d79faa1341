"""Finding the files that channels name. Nothing is ever fetched."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from renderer.errors import printable
from renderer.glsl.channels import Channel
from renderer.glsl.source import Reader, file_of, shown

# What is read in place of a missing file, and how the warning puts that.
_STAND_INS = {
    "sampler2D": ("picture", "a test picture"),
    "samplerCube": ("picture", "the environment, or a test picture,"),
    "sampler3D": ("noise", "noise"),
    "sound": ("sound", "the scene's sound, or silence,"),
}


def with_files(
    channel: Channel, choices: Iterable[Sequence[str]], asker: Path, reader: Reader, what: str
) -> Channel:
    """Return a channel with the first choice of names whose files are all on disk.

    If there is none, it gets a stand-in and a warning, which starts with `what`.
    """
    for names in choices:
        found = [reader.find_media(name, asker) for name in names]
        if all(found):
            return channel._replace(source="file", files=tuple(filter(None, found)))
    source, words = _STAND_INS["sound" if channel.source == "sound" else channel.type]
    folder = shown(file_of(asker).parent)
    warning = f"{printable(what)}, which is not in {folder} or an -I folder; {words} stands in"
    return channel._replace(source=source, warning=warning)
