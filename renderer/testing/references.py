"""Where a test's references lie, and which no test uses."""

import glob
import re
import zlib
from collections.abc import Iterable
from pathlib import Path

import pytest

from renderer.testing.origins import Provenance

FOLDER = "renders"
_MAX_NAME = 100


def stem_for(node: pytest.Item, label: str) -> Path:
    """Return renders/MODULE/TEST beside the test's file, with no suffix."""
    classes = "".join(
        f"{parent.name}." for parent in node.listchain() if isinstance(parent, pytest.Class)
    )
    name = classes + node.name + label
    safe = re.sub(r"[^\w.\[\]=+,-]", "_", name, flags=re.ASCII)[:_MAX_NAME]
    # Names that differ only in what was replaced, or in case, must still be two files on any
    # system.
    chosen = node.name.partition("[")[2] + label
    if safe != name or chosen != chosen.lower():
        safe += f"~{zlib.crc32(name.encode(errors='replace')):08x}"
    return node.path.parent / FOLDER / node.path.stem / safe


def path_for(stem: Path, suffix: str, driver: str = "") -> Path:
    """Return TEST.png, or with a driver TEST@DEVICE.png. No test's own name holds an @."""
    device = "-".join(re.findall(r"[a-z0-9]+", driver.partition(", OpenGL ")[0].lower()))[:60]
    return stem.with_name(f"{stem.name}@{device}{suffix}" if device else stem.name + suffix)


def driver_of_reference(stem: Path) -> str:
    """Return the driver that drew a reference which all drivers share, or "" if there is none."""
    picture = path_for(stem, ".png")
    return Provenance.of_file(picture if picture.exists() else path_for(stem, ".npz")).driver


def driver_of_test(node: pytest.Item) -> str:
    """Do the same for a test that has yet to say what it names its pictures."""
    stem = stem_for(node, "")
    if driver := driver_of_reference(stem):
        return driver
    named = stem.parent.glob(glob.escape(stem.name.partition("~")[0]) + ".*")
    shared = [path for path in named if "@" not in path.name]
    return Provenance.of_file(min(shared)).driver if shared else ""


def unused(modules: Iterable[Path], used: Iterable[Path], with_orphans: bool) -> list[Path]:
    """Return what is not `used` among the references of some test files, and `with_orphans` of any
    that are gone.

    Using TEST@.png stands for using every driver's.
    """
    kept = {_key(path) for path in used}
    folders = {module.parent / FOLDER / module.stem for module in modules}
    for renders in {folder.parent for folder in folders} if with_orphans else ():
        folders |= {own for own in renders.glob("*") if _is_orphan(own)}
    files = (
        path for folder in folders for path in folder.glob("*") if path.suffix in (".png", ".npz")
    )
    return sorted(path for path in files if path.is_file() and _key(path) not in kept)


def _is_orphan(folder: Path) -> bool:
    """Only a folder that is named as a test file is can be taken for ours, since `renders` is a
    common name.
    """
    is_test = folder.name.startswith("test_") or folder.name.endswith("_test")
    module = folder.parents[1] / f"{folder.name}.py"
    return is_test and not folder.is_symlink() and not module.exists()


def _key(path: Path) -> tuple[Path, str]:
    return path.parent, re.sub(r"@.*(?=\.\w+$)", "@", path.name).casefold()
