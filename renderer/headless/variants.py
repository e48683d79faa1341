"""Variants of one scene, for comparing: shadings, lighting models and shader files."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from renderer.bundled import lighting_models
from renderer.errors import SettingError, suggest
from renderer.formats.shadertoy import IMAGE, main_tab, tab_named
from renderer.glsl.roles import with_partners
from renderer.headless.labels import labels_for
from renderer.scene.kinds import File
from renderer.scene.lessons import MAX_VARIANTS
from renderer.scene.material import Material
from renderer.scene.sampling import is_path_traced
from renderer.scene.scene import SHADINGS, Object, Scene
from renderer.scene.shaders import STAGES

OWN = "variants"  # the name for those of the scene itself
# With their labels.
INDIRECT = {"ambient": "Ambient term", "radiosity": "Radiosity", "path": "Path tracing"}

Names = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


class Variant(NamedTuple):
    label: str
    settings: dict[str, Any]  # of a Scene

    def of(self, scene: Scene) -> Scene:
        """Return a copy of a scene, drawn this way."""
        twin = scene.replace(objects=[obj.replace() for obj in scene.objects])
        settings = dict(self.settings)
        # A variant that names no stage means the stock ones, since a fragment shader would hide the
        # difference. A canvas has nothing else to show.
        for owner in (twin, *twin.objects) if twin.objects else ():
            if owner.frag:
                owner.update(**dict.fromkeys(STAGES))
        if material := settings.pop("material", None):
            for obj in twin.objects:
                lay_material_over(obj, material)
        if lens := settings.pop("camera", None):
            twin.camera = scene.camera.replace(**lens)
        for table in ("parameters", "defines", "bind"):
            setattr(twin, table, getattr(scene, table) | settings.pop(table, {}))
        choose_shaders(twin, settings)
        return twin

    def label_in(self, scene: Scene) -> str:
        """Return the label, with a warning if the scene is not drawn as it says."""
        if self.settings.get("shading") == "gouraud" and is_path_traced(self.of(scene)):
            return f"{self.label} (ignored: path traced)"
        return self.label

    def as_table(self) -> dict[str, Any]:
        """Return it as a scene's `variants` holds it."""
        given = {name: value for name, value in self.settings.items() if value is not None}
        return {"label": self.label, **given}


def variants_of(scene: Scene) -> list[Variant]:
    """Return the variants that a scene has of its own."""
    if not scene.variants:
        raise SettingError("compare: this scene has no variants of its own")
    return [Variant(table.pop("label"), table) for table in map(dict, scene.variants)]


def lay_material_over(obj: Object, layer: Material) -> None:
    """Give a material's settings to every part of an object, over any that it has of its own."""
    obj.material = layer.over(obj.material or Material())
    obj.materials = {name: layer.over(material) for name, material in obj.materials.items()}


def choose_shaders(scene: Scene, settings: Mapping[str, Any]) -> None:
    """Give every object of a scene a shading, a lighting or stages, in place of its own."""
    scene.update(**settings)
    replaced = set(settings)
    # An object that names any stage or lighting takes no stage from its scene.
    if any(map(settings.get, STAGES)):
        replaced |= {*STAGES, "lighting"}
    for obj in scene.objects:
        obj.update(**dict.fromkeys(replaced & vars(obj).keys()))


def settings_for(path: Path, among: list[Path] | None = None) -> dict[str, Any]:
    """Return the settings that draw with a shader file, and the other stages of its name."""
    path = File().parse(path)
    if not (path.is_file() or main_tab(path) != path):
        raise SettingError(f"{path}: no such shader file")
    if not (roles := with_partners(path, among)):
        raise SettingError(
            f"{path}: it has neither main() nor reflection(), so it can only be included"
        )
    return {"post": (path,)} if "post" in roles else dict.fromkeys(STAGES) | roles


def settings_for_all(paths: Sequence[Path]) -> dict[str, Any]:
    """Return the settings for shader files that were named together.

    One alone brings its partners.
    """
    # A Shadertoy's Image finds its other tabs by itself.
    images = [path for path in paths if tab_named(path) == IMAGE]
    folders = {path.absolute().parent for path in images}
    tabs = {path for path in paths if tab_named(path) and path.absolute().parent in folders}
    paths = [path for path in paths if path in images or path not in tabs]
    settings: dict[str, Any] = {}
    for path in paths:
        found = settings_for(path, None if len(paths) == 1 else [])
        for name, file in found.items():
            if name != "post" and file and settings.get(name) not in (None, file):
                raise SettingError(
                    f"{file}: one picture takes one {name} file, and {settings[name]} is one too"
                )
        if "post" in found:  # these make a chain
            found["post"] = (*settings.get("post", ()), *found["post"])
        settings = found | settings | {name: file for name, file in found.items() if file}
    return settings


def variants_named(names: Names) -> list[Variant]:
    """Read "flat,gouraud", "shadings", "all", "toon.glsl" or "gouraud+lambert", or a list."""
    words = _words(names)
    if any(word.lower().replace("_", "-") in lighting_models().keys() - SHADINGS for word in words):
        # As in "phong,blinn-phong".
        words = ["phong-lighting" if word.lower() == "phong" else word for word in words]
    variants = [variant for word in words for variant in _expand(word)]
    if not 2 <= len(variants) <= MAX_VARIANTS:
        raise SettingError(f"compare: expected 2 to {MAX_VARIANTS} variants, not {len(variants)}")
    return _told_apart(variants)


def _words(names: Names) -> list[str]:
    if isinstance(names, str) and not os.path.isfile(names):  # noqa: PTH113
        return [word.strip() for word in names.split(",") if word.strip()]
    if isinstance(names, str | os.PathLike):
        return [os.fspath(names)]
    return [os.fspath(name) for name in names]


def shading_variant(name: str) -> Variant:
    return Variant(f"{name.title()} shading", {"shading": name})


def lighting_variant(name: str) -> Variant:
    return Variant(f"{name} lighting", {"lighting": name})


def indirect_variant(name: str) -> Variant:
    return Variant(INDIRECT[name], {"indirect": name})


def file_variant(path: Path) -> Variant:
    return Variant(path.name, settings_for(path))


def _told_apart(variants: list[Variant]) -> list[Variant]:
    """Label shader files that have one name by their folders."""

    def files_named(variant: Variant) -> list[Path]:
        files = (value for value in variant.settings.values() if isinstance(value, Path))
        return [path for path in files if path.name in variant.label.split(", ")]

    labels = labels_for(path for variant in variants for path in files_named(variant))
    renamed = []
    for variant in variants:
        own = {path.name: labels[path] for path in files_named(variant)}
        parts = [own.get(part, part) for part in variant.label.split(", ")]
        renamed.append(variant._replace(label=", ".join(parts)))
    return renamed


def _expand(word: str) -> list[Variant]:
    """Return every combination of the parts that `+` joins."""
    if os.path.isfile(word):  # noqa: PTH113
        return _choices(word.strip())
    parts = ["lightings", "shadings"] if word == "all" else word.split("+")
    variants = _choices(parts[0].strip())
    for part in map(str.strip, parts[1:]):
        if part.lower() == "phong" and "shading" in variants[0].settings:
            part = "phong-lighting"
        variants = [
            _joined(first, second)
            for first in variants[: MAX_VARIANTS + 1]
            for second in _choices(part)
        ]
    return variants


def _joined(first: Variant, second: Variant) -> Variant:
    chosen = {
        name: value
        for name, value in first.settings.items()
        if value and not second.settings.get(name)
    }
    return Variant(f"{first.label}, {second.label}", first.settings | second.settings | chosen)


def _choices(word: str) -> list[Variant]:
    name = word.lower().replace("_", "-")
    named = {
        "shadings": [shading_variant(shading) for shading in SHADINGS],
        "lightings": [lighting_variant(model) for model in lighting_models()],
        **{model: [lighting_variant(model)] for model in lighting_models()},
        # A bare "phong" is the shading.
        **{shading: [shading_variant(shading)] for shading in SHADINGS},
        **{method: [indirect_variant(method)] for method in INDIRECT},
        "phong-lighting": [lighting_variant("phong")],
    }
    if name in named:
        return named[name]
    if Path(word).suffix:
        return [file_variant(Path(word))]
    raise SettingError(
        f"compare: '{word}' is no shading, lighting model or shader file{suggest(name, named)}"
    )
