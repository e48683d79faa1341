"""Decoding with the ffmpeg that imageio-ffmpeg brings."""

from pathlib import Path
from types import ModuleType

from renderer.errors import RendererError

# A playlist, whatever its suffix, could have ffmpeg read other files or fetch addresses.
ONLY_THIS_FILE = [
    *("-protocol_whitelist", "file"),
    *("-format_whitelist", "mov,matroska,ogg,avi,mp3,wav,flac,aac"),
]


def imageio_ffmpeg(path: Path) -> ModuleType:
    """`path` is the file that needs it."""
    try:
        import imageio_ffmpeg
    except ImportError:
        advice = "video and sound need the 'video' extra: `pip install imageio-ffmpeg`"
        raise RendererError(f"{path}: {advice}") from None
    if not path.is_file():
        raise RendererError(f"{path}: no such file")
    library: ModuleType = imageio_ffmpeg
    return library
