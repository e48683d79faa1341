"""Everything that decides a picture."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self, Unpack

from numpy.typing import ArrayLike

from renderer.errors import SettingError, suggest
from renderer.scene import kinds
from renderer.scene.buffers import Buffer, BufferList
from renderer.scene.camera import Camera
from renderer.scene.environments import Environment, Surroundings
from renderer.scene.fields import (
    ColorLike,
    Field,
    FileLike,
    FilesLike,
    Keys,
    Numbers,
    OptionalField,
    SizeLike,
)
from renderer.scene.keyboard import KeyPresses
from renderer.scene.keywords import ObjectKeywords, SceneKeywords
from renderer.scene.kinds import Choice, Color, File, Flag, InstanceOf, Number, Vec3, Vec4, Vector
from renderer.scene.lessons import LessonControls, VariantTables
from renderer.scene.lights import LIGHT_TYPES, Light
from renderer.scene.material import Material, Photograph, Texture, TextureLike
from renderer.scene.mesh import DEFAULT_CREASE, Mesh
from renderer.scene.settings import setting
from renderer.scene.shader_values import ShaderValues
from renderer.scene.shown import Shown
from renderer.scene.watch import Watch, Watched

SHADINGS = ("flat", "gouraud", "phong")
VIEWS = (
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
)
ARRANGEMENTS = ("side by side", "wipe", "difference")
MAX_LINE_WIDTH = 4


class ShaderChoice(ShaderValues, Shown):
    """The choice of shaders. A scene has one, and each of its objects may have its own."""

    vert: OptionalField[Path, FileLike] = setting(
        File(), "a vertex shader of your own", default=None
    )
    frag: OptionalField[Path, FileLike] = setting(
        File(), "a fragment shader of your own", default=None
    )
    geom: OptionalField[Path, FileLike] = setting(
        File(), "a geometry shader of your own", default=None
    )
    tesc: OptionalField[Path, FileLike] = setting(
        File(), "a tessellation control shader", default=None
    )
    tese: OptionalField[Path, FileLike] = setting(
        File(), "a tessellation evaluation shader, for patches of 3 vertices", default=None
    )


class MaterialsByName(NamedTuple):
    def parse(self, value: object) -> dict[str, Material]:
        if not isinstance(value, Mapping):
            raise ValueError("expected a table of materials by name")
        return {name: InstanceOf(Material).parse(material) for name, material in value.items()}


class Object(ShaderChoice):
    """A mesh that is placed in the world, with any materials and shaders of its own.

    It is scaled, then rotated about X, Y and Z, then translated. Several objects may share a mesh.
    """

    mesh: Mesh = setting(InstanceOf(Mesh), "its geometry", default=None)
    name: str | None = setting(kinds.Text(), "what the viewer calls it", default=None)
    visible: bool = setting(Flag(), "whether it is drawn", default=True)
    hide: Field[tuple[str, ...], str | Sequence[str]] = setting(
        kinds.Texts(), "parts of the mesh that are not drawn, by name", default=()
    )
    instances: int = setting(
        Number(1, 10**7, whole=True), "times that it is drawn, for gl_InstanceID", default=1
    )
    scale: Field[Vec3, Numbers | float] = setting(
        Vector(spreads=True), "along X, Y and Z", default=(1.0, 1.0, 1.0)
    )
    rotate: Field[Vec3, Numbers] = setting(
        Vector(), "degrees about X, then Y, then Z", default=(0.0, 0.0, 0.0)
    )
    translate: Field[Vec3, Numbers] = setting(Vector(), "in world units", default=(0.0, 0.0, 0.0))
    matrix: OptionalField[tuple[Vec4, ...], ArrayLike] = setting(
        kinds.Matrix(), "4 x 4, by rows; applied after those three", default=None
    )
    up: Literal["x", "y", "z"] = setting(
        Choice(("x", "y", "z")),
        "the axis that points up in the mesh file; by default, any that the file states",
        default="y",
    )
    crease: float = setting(
        Number(0, 180), "made normals are smooth up to this many degrees", default=DEFAULT_CREASE
    )
    recompute_normals: bool = setting(
        Flag(), "ignore the file's normals and smoothing groups", default=False
    )
    animation: str | int | None = setting(
        kinds.NameOrNumber(), "a clip of the mesh's file, or all, to pose it by", default=None
    )
    material_variant: str | int | None = setting(
        kinds.NameOrNumber(), "one of the sets of materials in the mesh's file", default=None
    )
    material: OptionalField[Material, Material | Keys] = setting(
        InstanceOf(Material), "laid over every material of the mesh", default=None
    )
    materials: Field[dict[str, Material], Mapping[str, Material | Keys]] = setting(
        MaterialsByName(), "laid over single materials, last", default={}
    )
    shading: Literal["flat", "gouraud", "phong"] | None = setting(
        Choice(SHADINGS), "replaces the scene's", default=None
    )
    lighting: str | Path | None = setting(kinds.Lighting(), "replaces the scene's", default=None)

    def __init__(self, mesh: Mesh, **values: Unpack[ObjectKeywords]) -> None:
        empty: dict[str, Any] = {
            "mesh": mesh,
            "parameters": {},
            "defines": {},
            "bind": {},
            "materials": {},
        }
        super().update(**empty | dict(values))

    def material_named(self, name: str | None) -> Material:
        """Return one of the mesh's materials with this object's changes laid over it."""
        # Vertex colours multiply Kd, so a mesh that has them and no material starts from white.
        material = self.mesh.materials.get(name) if name is not None else None
        if material is None:
            material = Material() if self.mesh.colors is None else Material(diffuse=(1, 1, 1))
        for layer in (self.material, self.materials.get(name) if name is not None else None):
            material = layer.over(material) if layer else material
        return material


class _UpOfMesh:
    """The default of `Object.up`. Python looks here only if the object was given none."""

    def __get__(self, obj: Object | None, _: type) -> str:
        return (obj and obj.mesh.up) or "y"


Object.up = _UpOfMesh()  # type: ignore[assignment]


class Objects(NamedTuple):
    def parse(self, value: Any) -> list[Object]:
        items = list(value) if isinstance(value, Iterable) else [value]
        if not all(isinstance(item, Mesh | Object) for item in items):
            raise ValueError("expected meshes or Objects; renderer.load reads a mesh file")
        return [Object(item) if isinstance(item, Mesh) else item for item in items]


class Lights(NamedTuple):
    def parse(self, value: object) -> list[Light]:
        return [self.one(item) for item in kinds.as_list(value)]

    @staticmethod
    def one(value: object) -> Light:
        """Return a Light, given one or a table of its settings and its `type`."""
        if isinstance(value, Light):
            return value
        if not isinstance(value, Mapping):
            raise ValueError("expected lights")
        values = dict(value)
        kind = str(values.pop("type", "point" if "position" in values else "directional")).lower()
        if kind not in LIGHT_TYPES:
            raise SettingError(f"unknown type '{kind}'{suggest(kind, LIGHT_TYPES)}")
        return LIGHT_TYPES[kind](**values)


class Scene(ShaderChoice):
    """Everything that decides a picture: objects, lights, a camera, and how to draw them.

    It takes any number of meshes and objects, and then settings by name, as in
    `Scene(load("teapot.obj"), shading="flat")`. Anything may be changed between frames.
    """

    objects: Field[list[Object], Mesh | Object | Iterable[Mesh | Object]] = setting(
        Objects(), "what is drawn", default=()
    )
    camera: Field[Camera, Camera | Keys] = setting(
        InstanceOf(Camera), "where it is seen from", default=()
    )
    lights: OptionalField[list[Light], Light | Keys | Sequence[Light | Keys]] = setting(
        Lights(), "None is a rig that follows the camera", default=None
    )
    model_camera: str | int | None = setting(
        kinds.NameOrNumber(), "use this camera of the model's file", default=None
    )
    model_lights: bool = setting(Flag(), "use the lights of the model's file", default=False)

    shading: Literal["flat", "gouraud", "phong"] = setting(
        Choice(SHADINGS), "where the lighting equation is evaluated", default="phong"
    )
    lighting: str | Path = setting(
        kinds.Lighting(), "a built-in model, or a GLSL file", default="blinn-phong"
    )
    include: Field[tuple[Path, ...], FilesLike] = setting(
        kinds.Paths(), "folders that #include searches", default=()
    )
    assets: Field[tuple[Path, ...], FilesLike] = setting(
        kinds.Paths(), "more folders that models may read files from", default=()
    )
    time: float = setting(Number(), "u_Time, in seconds", default=0.0)
    frame: int = setting(
        Number(0, 2**31 - 1, whole=True), "u_Frame; buffers run from frame 0 up to it", default=0
    )
    time_step: float = setting(Number(), "seconds from one frame to the next", default=1 / 60)
    mouse: OptionalField[tuple[float, ...], Numbers] = setting(
        kinds.Mouse(), "u_Mouse, in pixels from the bottom left", default=None
    )
    keys: Field[tuple[str, ...], str | Sequence[str]] = setting(
        KeyPresses(), "what shaders read as the keyboard, such as left,space@10,w@5-20", default=()
    )
    sound: OptionalField[Path, FileLike] = setting(
        File(), "a sound file, whose spectrum shaders read", default=None
    )
    buffers: Field[list[Buffer], Buffer | Keys | Sequence[Buffer | Keys]] = setting(
        BufferList(), "pictures that shaders draw for others to read", default=()
    )
    post: Field[tuple[Path, ...], FilesLike] = setting(
        kinds.Paths(), "shaders that run in turn over the finished picture", default=()
    )
    watch: OptionalField[Watch, str | tuple[FileLike, int, str]] = setting(
        Watched(), "show a shader's expression in place of the picture", default=None
    )

    ambient: Field[Vec3, ColorLike] = setting(
        Color(), "light from all directions", default=(0.1, 0.1, 0.1)
    )
    sky_light: Field[Vec3, ColorLike] = setting(
        Color(), "more ambient light, on surfaces that face up", default=(0.0, 0.0, 0.0)
    )
    ground_light: Field[Vec3, ColorLike] = setting(
        Color(), "more ambient light, on surfaces that face down", default=(0.0, 0.0, 0.0)
    )
    background: Field[Vec4, ColorLike] = setting(
        Color(alpha=True), "a colour, or 'transparent'", default=(0.045, 0.052, 0.068, 1.0)
    )
    background_map: OptionalField[Texture, TextureLike] = setting(
        Photograph(), "a picture over that colour, scaled to fill", default=None
    )
    shadows: bool = setting(Flag(), "lights cast shadows", default=False)
    ground: bool = setting(
        Flag(), "shadows, and an invisible floor that catches them", default=False
    )
    occlusion: bool = setting(Flag(), "darken the ambient term in creases", default=False)
    environment: OptionalField[Environment, ColorLike | FileLike] = setting(
        Surroundings(),
        "light from all around: studio, sky, a colour, a panorama or a folder of faces",
        default=None,
    )
    environment_intensity: float = setting(Number(0), "multiplies the environment", default=1.0)
    environment_rotate: float = setting(
        Number(), "degrees by which it is turned about Y", default=0.0
    )
    skybox: bool = setting(Flag(), "show the environment behind the scene", default=False)
    skybox_blur: float = setting(
        Number(0, 1), "as a surface of this roughness would reflect it", default=0.0
    )
    indirect: Literal["ambient", "radiosity", "path"] = setting(
        Choice(("ambient", "radiosity", "path")),
        "how light that has bounced is worked out",
        default="ambient",
    )
    bounces: int = setting(
        Number(0, 256, whole=True), "reflections after the first, for indirect light", default=8
    )
    denoise: bool = setting(Flag(), "smooth a path-traced picture", default=True)
    exposure: float = setting(Number(-32, 32), "stops; each doubles the light", default=0.0)
    tone_map: bool = setting(
        Flag(), "roll off highlights by the Khronos PBR Neutral curve", default=False
    )

    size: Field[tuple[int, int], SizeLike] = setting(
        kinds.Size(), "of the picture, in pixels", default=(1280, 720)
    )
    samples: int | None = setting(
        Number(0, 4096, whole=True),
        "per pixel, 0 for none; 4, or 64 with an aperture or a shutter",
        default=None,
    )
    shutter: float = setting(
        Number(0, 1), "motion blur: the share of a sequence's frame time", default=0.0
    )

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
    ] = setting(
        Choice(VIEWS), "show one term or input in place of the shaded colour", default="shaded"
    )
    section: OptionalField[Vec4, Numbers] = setting(
        kinds.Plane(), "A, B, C, D: hide everything where Ax + By + Cz > D", default=None
    )
    section_caps: bool = setting(Flag(), "close each solid where the section cuts it", default=True)
    wireframe: Literal["off", "over", "only"] = setting(
        Choice(("off", "over", "only")), "draw the edges of the faces", default="off"
    )
    normals: bool = setting(Flag(), "draw the normal vectors", default=False)
    grid: bool = setting(Flag(), "draw a grid under the model", default=False)
    axes: bool = setting(Flag(), "draw the axes: X red, Y green, Z blue", default=False)
    markers: bool = setting(Flag(), "draw a marker for each light", default=False)
    point_size: int | None = setting(
        Number(1, 64, whole=True),
        "in pixels; 1/300 of the height, and at least 2, if not given",
        default=None,
    )
    line_width: float = setting(
        Number(1, MAX_LINE_WIDTH),
        "of lines, edges and guides, in pixels; macOS draws 1",
        default=1.0,
    )

    caption: str | None = setting(
        kinds.Text(), "what the viewer writes under the picture", default=None
    )
    variants: Field[tuple[dict[str, Any], ...], Sequence[Keys]] = setting(
        VariantTables(lambda name, value: Scene.parse(name, value)),
        "the comparison that the viewer opens with: tables of a label and the settings to change",
        default=(),
    )
    arrangement: Literal["side by side", "wipe", "difference"] = setting(
        Choice(ARRANGEMENTS), "how the viewer shows those variants", default="side by side"
    )
    controls: Field[tuple[str, ...], str | Sequence[str]] = setting(
        LessonControls(lambda: {"": Scene, "object.": Object}),
        "the only ones that the viewer offers at first",
        default=(),
    )
    paused: bool = setting(Flag(), "the viewer opens with its time stopped", default=False)

    def __init__(
        self, *models: Mesh | Object | Iterable[Mesh | Object], **values: Unpack[SceneKeywords]
    ) -> None:
        given = [item for group in models for item in self.parse("objects", group)]
        empty: dict[str, Any] = {
            "objects": given,
            "camera": Camera(),
            "parameters": {},
            "defines": {},
            "bind": {},
        }
        super().update(**empty | dict(values))

    def with_time(self) -> "Scene":
        """Return a scene whose time, if none was given, is that of its frame."""
        if self.frame and "time" not in vars(self):
            return self.replace(time=self.frame * self.time_step)
        return self

    if TYPE_CHECKING:

        def replace(self, /, **values: Unpack[SceneKeywords]) -> Self: ...  # type: ignore[override]

        def update(self, /, **values: Unpack[SceneKeywords]) -> None: ...  # type: ignore[override]
