"""What one render gives."""

import io
import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

import numpy as np
from numpy.typing import DTypeLike, NDArray

from renderer.errors import RendererError, SettingError
from renderer.formats.files.atomic import replacing
from renderer.formats.images.writer import DRIVER, PICTURE_SUFFIXES, RENDERING, encode_picture
from renderer.formats.overwriting import InputFiles
from renderer.headless.pass_pictures import depth_in_steps, picture_of
from renderer.scene.camera import Camera
from renderer.scene.color import linear_from_srgb
from renderer.scene.mesh import Problem

PassName = Literal["linear", "depth", "normal", "id", "part", "uv", "position", "albedo"]
OutputName = Literal["color", "image", "depth16", PassName]
PASSES: tuple[PassName, ...] = get_args(PassName)
SUFFIXES = (*PICTURE_SUFFIXES, ".npy", ".npz", ".exr")

# Raise this in each release that moves any pixel of any scene. A render test then allows an older
# reference what it allows one from another driver, in place of failing on a single pixel.
RENDERING_VERSION = 2

_MILLIMETRES = 1000  # to a metre


def pass_for(suffix: str, name: OutputName = "color") -> OutputName:
    """Return what a file of one kind holds.

    Colour is "linear" in a file of floats, and else "image".
    """
    if name not in get_args(OutputName):
        raise SettingError(f"unknown pass '{name}'; expected one of color, {', '.join(PASSES)}")
    if name == "depth16" and suffix.lower() != ".png":
        raise SettingError("depth16 is for a .png file; any other takes `depth`")
    if name != "color":
        return name
    return "linear" if suffix.lower() in (".npy", ".exr") else "image"


def drawn_for(name: OutputName) -> Any:
    """Return the array of a frame that an output is made from."""
    return "depth" if name == "depth16" else name


class Frame:
    """What one render gives: the picture, and any passes that were asked for.

    Each is an array of height x width, top row first. The background is 0 in every pass but
    `linear`. `np.asarray(frame)` is the picture, or with no picture the first pass.

    Attributes:
        image: The picture, as sRGB bytes with straight alpha.
        linear: The picture as linear RGBA, unclamped.
        depth: The distance along the view axis.
        normal: Unit vectors in world space, turned to the viewer.
        id: The object's place in `scene.objects`, from 1.
        part: The part's place in that object's `mesh.parts`, from 1.
        uv: The mesh's texture coordinates.
        position: The point in world space. It is float64 for a scene that is far from the origin.
        albedo: The material's linear Kd, times its map and the vertex colour.
        camera: The camera as it was resolved for this frame, so it has an eye and a target.
        sources: The files that it was drawn from.
        problems: What is wrong with its models' files.
        driver: The device and the version of OpenGL that drew it. It is empty if that is not known.
        rendering: The version of our rendering that drew it, or None if other code did.
    """

    # So that `vars(frame)` holds the arrays alone.
    __slots__ = ("__dict__", "__weakref__", "camera", "driver", "problems", "rendering", "sources")

    sources: set[Path]
    problems: list[Problem]
    camera: Camera
    driver: str
    rendering: int | None
    image: NDArray[np.uint8]
    linear: NDArray[np.float32]
    depth: NDArray[np.float32]
    normal: NDArray[np.float32]
    id: NDArray[np.int32]
    part: NDArray[np.int32]
    uv: NDArray[np.float32]
    position: NDArray[np.floating[Any]]
    albedo: NDArray[np.float32]

    def __init__(self, sources: Iterable[Path] = (), /, **arrays: NDArray[Any]) -> None:
        self.sources, self.driver = set(sources), ""
        self.problems = []
        self.rendering = RENDERING_VERSION
        vars(self).update(arrays)

    if not TYPE_CHECKING:  # which would then take any name for an attribute

        def __getattr__(self, name):
            advice = f"; ask for it with render(scene, passes=['{name}'])" if name in PASSES else ""
            raise AttributeError(f"this frame has no '{name}'{advice}")

    def __repr__(self) -> str:
        arrays = ", ".join(f"{name} {array.shape}" for name, array in vars(self).items())
        return f"<Frame: {arrays}>"

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        """`np.asarray(frame)` is the image, or with no image the first pass that was asked for."""
        return np.array(self._pass(self._first()), dtype, copy=copy)

    @property
    def watch(self) -> NDArray[np.float32]:
        """The values of the scene's watched expression. They take the place of `linear`."""
        return self.linear

    def picture(self, name: OutputName | None = None) -> NDArray[np.uint8]:
        """Return a pass as RGBA bytes that a person can look at.

        The default is the first that the frame has.
        """
        chosen = drawn_for(pass_for(".png", name)) if name else self._first()
        return picture_of(chosen, self._pass(chosen))

    def save(
        self,
        path: str | os.PathLike[str],
        name: OutputName | None = None,
        *,
        depth_scale: float = _MILLIMETRES,
    ) -> None:
        """Write the picture as PNG, JPEG or WebP, one pass's numbers as `.npy`, or every pass as
        `.npz` or `.exr`.

        `name` picks one pass. "depth16" is depth times `depth_scale`, as a 16-bit PNG. A file that
        the frame was drawn from is never replaced.
        """
        path = Path(path)
        InputFiles(self.sources).check(path)
        if path.suffix.lower() not in SUFFIXES:
            raise RendererError(f"{path}: the name must end in one of {', '.join(SUFFIXES)}")
        data = self.encode(path.suffix, name, depth_scale=depth_scale)
        with replacing(path) as scratch:
            scratch.write_bytes(data)

    def encode(
        self,
        suffix: str = ".png",
        name: OutputName | None = None,
        *,
        depth_scale: float = _MILLIMETRES,
    ) -> bytes:
        """Return what `save` would write to a file with this suffix."""
        suffix = suffix.lower()
        if name and pass_for(suffix, name) == "depth16":
            steps = depth_in_steps(self._pass("depth"), depth_scale)
            return encode_picture(steps, suffix, self._origin(DRIVER, RENDERING))
        if suffix in PICTURE_SUFFIXES:
            return encode_picture(self.picture(name), suffix, self._origin(DRIVER, RENDERING))
        if suffix not in SUFFIXES:
            raise RendererError(f"{suffix}: expected one of {', '.join(SUFFIXES)}")
        chosen = name and pass_for(suffix, name)
        if suffix == ".npy":
            chosen = chosen or next((known for known in PASSES if known in vars(self)), "linear")
            file = io.BytesIO()
            np.save(file, self._pass(chosen))
            return file.getvalue()

        from renderer.formats.images.layers import encode_exr_layers, encode_npz

        layers: dict[str, NDArray[Any]]
        layers = {chosen: self._pass(chosen)} if chosen else dict(vars(self))
        if suffix == ".npz":
            return encode_npz(layers | self._notes())
        image = layers.pop("image", None)
        if image is not None and "linear" not in layers:
            color, alpha = image[:, :, :3] / 255, image[:, :, 3] / 255
            layers["linear"] = np.dstack([linear_from_srgb(color), alpha])
        return encode_exr_layers(layers)

    def _repr_png_(self) -> bytes:
        return self.encode()

    def _origin(self, driver_key: str, rendering_key: str) -> dict[str, str]:
        """Return a file's notes of what drew it."""
        notes = {driver_key: self.driver, rendering_key: str(self.rendering or "")}
        return {key: text for key, text in notes.items() if text and self.driver}

    def _notes(self) -> dict[str, NDArray[Any]]:
        """Return what an `.npz` file holds beside the passes."""
        notes = {key: np.array(text) for key, text in self._origin("driver", "rendering").items()}
        if hasattr(self, "camera") and self.camera.projection == "perspective":
            height, width = self._pass(self._first()).shape[:2]
            notes["intrinsics"], notes["camera_from_world"] = self.camera.to_opencv((width, height))
        return notes

    def _first(self) -> str:
        return next(iter(vars(self)), "image")

    def _pass(self, name: str) -> NDArray[Any]:
        try:
            return np.asarray(getattr(self, name))
        except AttributeError as error:
            raise RendererError(str(error)) from None
