"""What Scene and Object take by name, for type checkers.

scripts/setting_keywords.py writes this file.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypedDict

from numpy.typing import ArrayLike

from renderer.scene.buffers import Buffer
from renderer.scene.camera import Camera
from renderer.scene.fields import ColorLike, FileLike, FilesLike, Keys, Numbers, SizeLike
from renderer.scene.lights import Light
from renderer.scene.material import Material, TextureLike


class SceneKeywords(TypedDict, total=False):
    parameters: Mapping[str, Any]
    defines: Mapping[str, Any]
    bind: Mapping[str, str]
    vert: FileLike | None
    frag: FileLike | None
    geom: FileLike | None
    tesc: FileLike | None
    tese: FileLike | None
    objects: Any
    camera: Camera | Keys
    lights: Light | Keys | Sequence[Light | Keys] | None
    model_camera: str | int | None
    model_lights: bool
    shading: Literal["flat", "gouraud", "phong"]
    lighting: str | Path
    include: FilesLike
    assets: FilesLike
    time: float
    frame: int
    time_step: float
    mouse: Numbers | None
    keys: str | Sequence[str]
    sound: FileLike | None
    buffers: Buffer | Keys | Sequence[Buffer | Keys]
    post: FilesLike
    watch: str | tuple[FileLike, int, str] | None
    ambient: ColorLike
    sky_light: ColorLike
    ground_light: ColorLike
    background: ColorLike
    background_map: TextureLike | None
    shadows: bool
    ground: bool
    occlusion: bool
    environment: ColorLike | FileLike | None
    environment_intensity: float
    environment_rotate: float
    skybox: bool
    skybox_blur: float
    indirect: Literal["ambient", "radiosity", "path"]
    bounces: int
    denoise: bool
    exposure: float
    tone_map: bool
    size: SizeLike
    samples: int | None
    shutter: float
    view: Literal[
        "shaded",
        "ambient",
        "indirect",
        "diffuse",
        "specular",
        "normals",
        "depth",
        "uv",
        "backfaces",
        "invalid",
        "base_color",
        "roughness",
        "metallic",
        "occlusion",
        "emissive",
    ]
    section: Numbers | None
    section_caps: bool
    wireframe: Literal["off", "over", "only"]
    normals: bool
    grid: bool
    axes: bool
    markers: bool
    point_size: int | None
    line_width: float
    caption: str | None
    variants: Sequence[Keys]
    arrangement: Literal["side by side", "wipe", "difference"]
    controls: str | Sequence[str]
    paused: bool


class ObjectKeywords(TypedDict, total=False):
    parameters: Mapping[str, Any]
    defines: Mapping[str, Any]
    bind: Mapping[str, str]
    vert: FileLike | None
    frag: FileLike | None
    geom: FileLike | None
    tesc: FileLike | None
    tese: FileLike | None
    name: str | None
    visible: bool
    hide: str | Sequence[str]
    instances: int
    scale: Numbers | float
    rotate: Numbers
    translate: Numbers
    matrix: ArrayLike | None
    up: Literal["x", "y", "z"]
    crease: float
    recompute_normals: bool
    animation: str | int | None
    material_variant: str | int | None
    material: Material | Keys | None
    materials: Mapping[str, Material | Keys]
    shading: Literal["flat", "gouraud", "phong"] | None
    lighting: str | Path | None
