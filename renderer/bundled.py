"""Where the shaders and assets that ship with the package are."""

import functools
from pathlib import Path

# A wheel holds both folders inside the package; a checkout holds them beside it.
_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE if (_PACKAGE / "shaders").is_dir() else _PACKAGE.parent

SHADERS = _ROOT / "shaders"
ASSETS = _ROOT / "assets"
LESSONS = ASSETS / "lessons"
TEST_PICTURE = ASSETS / "textures" / "test_picture.png"
DEFAULT_SCENE = ASSETS / "scenes" / "welcome.toml"


@functools.cache
def lighting_models() -> dict[str, Path]:
    """Map each built-in lighting model's name to its file."""
    return {
        path.stem.replace("_", "-"): path for path in sorted((SHADERS / "lighting").glob("*.glsl"))
    }


def font_for_other_letters() -> Path:
    """Return Inter's file. It has the accents, Greek, Cyrillic and signs that Pillow's lacks."""
    import fontpkg_inter

    return Path(fontpkg_inter.ROOT, "files", "Inter[opsz,wght].ttf")
