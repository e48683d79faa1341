"""Rewrite docs/settings.md from the settings' own declarations."""

from pathlib import Path

import renderer as r
from renderer.scene.kinds import Choice
from renderer.scene.lights import Light
from renderer.scene.settings import Setting

PAGE = Path(__file__).parent.parent / "docs" / "settings.md"
INTRODUCTION = """# Every setting

Each key below is a key of a [scene file](scenes.md) and an attribute in [Python](api.md). Most are
also an option of the command, with `-` for `_`. `scripts/settings_tables.py` writes this page.
"""
TABLES = {
    "The scene": r.Scene.declared,
    "`camera`": r.Camera.declared,
    "`objects`": r.Object.declared,
    "`buffers`: up to 16": r.Buffer.declared,
    "`material`": r.Material.declared,
    "A map: a file's name, or a table of these": {
        k: v for k, v in r.Texture.declared.items() if k != "pixels"
    },
    "`lights`: up to 16, of any `type`": Light.declared,
    **{
        f'`type = "{kind.type}"`': {
            k: v for k, v in kind.declared.items() if k not in Light.declared
        }
        for kind in (r.DirectionalLight, r.PointLight, r.SpotLight)
    },
}
LIGHT_OPTION = """
On the command line, `--light 3,4,5` is a point light, `--light directional:-1,-1,-1:color=gold`
takes any of these keys, and `--light none` means none. Repeat it for more lights.
"""


def row(name: str, setting: Setting) -> str:
    default = list(setting.default) if isinstance(setting.default, tuple) else setting.default
    default = round(default, 4) if isinstance(default, float) else default
    shown = "" if default in (None, [], {}) else f"`{str(default).lower()}`"
    options = (
        f": {', '.join(f'`{o}`' for o in setting.kind.options)}"
        if isinstance(setting.kind, Choice)
        else ""
    )
    return f"| `{name}` | {shown} | {setting.help}{options} |\n"


def page() -> str:
    tables = (
        f"\n## {title}\n\n| key | default | meaning |\n|---|---|---|\n"
        f"{''.join(map(row, table, table.values()))}"
        for title, table in TABLES.items()
    )
    return INTRODUCTION + "".join(tables) + LIGHT_OPTION


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
