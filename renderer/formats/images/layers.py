"""Several passes in one file: NumPy's `.npz`, or OpenEXR."""

import contextlib
import io
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from renderer.errors import RendererError

Layers = Mapping[str, NDArray[Any]]

# As compositors name them. The colour and the depth are in no layer, which is where the standard
# puts them.
_EXR_CHANNELS = {
    "linear": ("R", "G", "B", "A"),
    "depth": ("Z",),
    "normal": ("normal.X", "normal.Y", "normal.Z"),
    "id": ("id",),
    "part": ("part",),
    "uv": ("uv.U", "uv.V"),
    "position": ("position.X", "position.Y", "position.Z"),
    "albedo": ("albedo.R", "albedo.G", "albedo.B"),
}


def encode_npz(layers: Layers) -> bytes:
    by_name: dict[str, Any] = dict(layers)
    np.savez_compressed(file := io.BytesIO(), **by_name)
    return file.getvalue()


def read_numbers(path: Path) -> dict[str, NDArray[Any]]:
    """Return the arrays of an `.npz` file by name, or the one of an `.npy` file as "values"."""
    try:
        with path.open("rb") as file:
            stored = np.load(file)
            return {"values": stored} if isinstance(stored, np.ndarray) else dict(stored)
    except Exception as error:  # a damaged archive may raise anything
        from renderer.formats.files.signatures import impostor

        cause = error.strerror if isinstance(error, OSError) else impostor(path)
        raise RendererError(f"{path}: {cause or 'not a file of NumPy arrays'}") from None


def npz_notes(path: Path, names: Iterable[str]) -> dict[str, str]:
    """Return some single values of an `.npz` file as text, which is empty for any that it lacks."""
    notes = dict.fromkeys(names, "")
    # `read_numbers` says what is wrong with a damaged one.
    with contextlib.suppress(Exception), np.load(path) as stored:
        notes |= {name: str(stored[name]) for name in notes if name in stored}
    return notes


def encode_exr_layers(layers: Layers) -> bytes:
    """Write 32-bit channels, with alpha premultiplied as OpenEXR defines it.

    A pass that is alone becomes Y or R, G and B, since many programs read no other channels.
    """
    import OpenEXR

    channels: dict[str, Any] = {}
    for name, layer in layers.items():
        dtype = np.uint32 if layer.dtype.kind == "i" else np.float32
        values: NDArray[Any] = np.atleast_3d(layer).astype(dtype)
        if name == "linear":
            values[:, :, :3] *= values[:, :, 3:]
        alone = "Y" if layer.ndim == 2 else "RGBA"[: values.shape[2]]
        names = _EXR_CHANNELS[name] if len(layers) > 1 else alone
        channels |= {channel: values[:, :, index].copy() for index, channel in enumerate(names)}
    OpenEXR.File({"compression": OpenEXR.ZIP_COMPRESSION}, channels).write(file := io.BytesIO())
    return file.getvalue()
