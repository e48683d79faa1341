"""A Shadertoy as it is saved: the JSON that the site's API and its browser plug-in export, or a
folder with a file for each tab.
"""

import functools
import json
import re
from pathlib import Path
from typing import Any, NamedTuple

BUFFERS = ("Buffer A", "Buffer B", "Buffer C", "Buffer D")
IMAGE, COMMON, CUBE = "Image", "Common", "Cube A"

# The API numbers what each tab draws, and the site itself has codes.
_TABS_BY_ID = {
    **dict(zip(("257", "258", "259", "260", "41"), (*BUFFERS, CUBE), strict=True)),
    **dict(zip(("4dXGR8", "XsXGR8", "4sXGR8", "XdfGR8", "4dX3Rr"), (*BUFFERS, CUBE), strict=True)),
}
_TABS_BY_TYPE = {"image": IMAGE, "common": COMMON, "cubemap": CUBE, "sound": "Sound"}
_TAB_FILE = re.compile(r"(?i)(image|common)|(cube)[ _-]?a|buf(?:fer)?[ _-]?([a-d])")
_SUFFIXES = (".glsl", ".frag", ".fs")


class ChannelInput(NamedTuple):
    channel: int
    kind: str  # such as "texture", "buffer", "cubemap", "volume", "keyboard" or "music"
    file: str  # as the site has it
    tab: str  # that draws it, if one does
    filter: str  # "nearest", "linear" or "mipmap"
    wrap: str
    vflip: bool
    srgb: bool


class Tab(NamedTuple):
    code: str
    inputs: list[ChannelInput]


def is_export(path: Path) -> bool:
    return path.suffix.lower() == ".json" and path.is_file()


def tab_named(path: Path) -> str | None:
    """Return the tab that a file such as buffer_a.glsl holds."""
    if not (match := _TAB_FILE.fullmatch(path.stem)):
        return None
    if match[3]:
        return f"Buffer {match[3].upper()}"
    return CUBE if match[2] else match[1].title()


def main_tab(path: Path) -> Path:
    """Return the Image tab of an export or a folder, or else the path itself.

    A tab of an export goes by a path within it, such as `toy.json/Buffer A`.
    """
    if is_export(path):
        return path / IMAGE
    files = sorted(path.glob("*")) if path.is_dir() else []
    images = (file for file in files if tab_named(file) == IMAGE and file.suffix in _SUFFIXES)
    return next(images, path)


@functools.lru_cache(8)
def tabs_in(export: bytes) -> dict[str, Tab]:
    """Raises ValueError if it is not one Shadertoy."""
    try:
        passes = _only_shader(json.loads(export, strict=False))["renderpass"]
        drawn = {_tab_of(each): each for each in passes}
        tabs = {
            name: Tab(each["code"] + "", [_input(own, drawn) for own in each.get("inputs", [])])
            for name, each in drawn.items()
        }
    except (LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(f"its renderpass is missing or malformed, at {error}") from None
    if IMAGE not in tabs:
        raise ValueError("it has no Image tab")
    return tabs


def _only_shader(document: Any) -> Any:
    shaders = document.get("shaders", [document]) if isinstance(document, dict) else document
    if len(shaders) != 1:
        raise ValueError(f"it holds {len(shaders)} shaders; export one by itself")
    return shaders[0].get("Shader", shaders[0])


def _tab_of(render_pass: dict[str, Any]) -> str:
    if render_pass["type"] in _TABS_BY_TYPE:
        return _TABS_BY_TYPE[render_pass["type"]]
    return _TABS_BY_ID[str(render_pass["outputs"][0]["id"])]


def _input(table: dict[str, Any], tabs: dict[str, Any]) -> ChannelInput:
    kind, sampler = table.get("ctype") or table["type"], table.get("sampler", {})
    tab = _TABS_BY_ID.get(str(table.get("id")), "") if kind in ("buffer", "cubemap") else ""
    return ChannelInput(
        channel=int(table["channel"]),
        kind=kind,
        file=str(table.get("src") or table.get("filepath", "")),
        tab=tab if tab in tabs else "",
        filter=sampler.get("filter", "mipmap"),
        wrap=sampler.get("wrap", "repeat"),
        vflip=str(sampler.get("vflip")).lower() == "true",
        srgb=str(sampler.get("srgb")).lower() == "true",
    )
