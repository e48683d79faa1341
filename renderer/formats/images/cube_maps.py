"""The six faces of a cube map, from the forms in which people keep one."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from renderer.errors import RendererError
from renderer.formats.sources import is_picture_name

# In OpenGL's order, each with the words by which its file may be named.
FACES = {
    "+X": "px posx xpos positivex right rt",
    "-X": "nx negx xneg negativex left lf",
    "+Y": "py posy ypos positivey top up",
    "-Y": "ny negy yneg negativey bottom down dn",
    "+Z": "pz posz zpos positivez front ft",
    "-Z": "nz negz zneg negativez back bk",
}
# By a picture's columns and rows of squares: the column and row of each face.
_LAYOUTS = {
    (4, 3): [(2, 1), (0, 1), (1, 0), (1, 2), (1, 1), (3, 1)],
    (3, 4): [(2, 1), (0, 1), (1, 0), (1, 2), (1, 1), (1, 3)],
    (6, 1): [(column, 0) for column in range(6)],
    (1, 6): [(0, row) for row in range(6)],
    (1, 1): [(0, 0)] * 6,
}

Faces = NDArray[Any]  # 6 x side x side x channels, top row first


def face_files(folder: Path) -> list[Path]:
    pictures = sorted(
        path for path in folder.iterdir() if is_picture_name(path.name) and path.name[0] != "."
    )
    files = []
    for face, names in FACES.items():
        found = [path for path in pictures if _endings(path.stem) & set(names.split())]
        if len(found) != 1:
            has = f"{len(found)} pictures" if found else "no picture"
            raise RendererError(
                f"{folder}: {has} for the cube's {face} face, whose name ends in one of: {names}"
            )
        files += found
    return files


def stacked(faces: Sequence[NDArray[Any]]) -> Faces:
    kinds = {(face.shape[:2], face.dtype) for face in faces}
    if len(faces) != 6 or len(kinds) > 1 or faces[0].shape[0] != faces[0].shape[1]:
        raise RendererError("a cube map's faces are six square pictures of one size and depth")
    if len({face.shape[2] for face in faces}) > 1:  # then all become RGB
        faces = [face[:, :, [0, 1, 2] if face.shape[2] > 2 else [0, 0, 0]] for face in faces]
    return np.stack(faces)


def faces_of(picture: NDArray[Any]) -> Faces:
    """Cut up a cross or a strip.

    A square goes on every face, and any other picture is taken for a panorama.
    """
    height, width = picture.shape[:2]
    for (columns, rows), places in _LAYOUTS.items():
        if width * rows == height * columns:
            side = width // columns
            faces = np.stack(
                [picture[y * side : (y + 1) * side, x * side : (x + 1) * side] for x, y in places]
            )
            if (columns, rows) == (3, 4):  # whose last face hangs upside down
                faces[5] = faces[5, ::-1, ::-1]
            return faces
    side = max(width // 4, 1)
    return np.stack([sample_panorama(picture, directions) for directions in face_directions(side)])


def is_panorama(picture: NDArray[Any]) -> bool:
    height, width = picture.shape[:2]
    return not any(width * rows == height * columns for columns, rows in _LAYOUTS)


def face_directions(side: int) -> NDArray[np.float32]:
    """Return the direction through each texel's centre, as 6 x side x side x 3.

    See table 3.19 of the OpenGL 3.3 specification.
    """
    centers = (np.arange(side, dtype=np.float32) + 0.5) * 2 / side - 1
    s, t = np.meshgrid(centers, centers)
    one = np.ones_like(s)
    faces = (one, -t, -s), (-one, -t, s), (s, one, t), (s, -one, -t), (s, -t, one), (-s, -t, -one)
    return np.stack([np.dstack(face) for face in faces])


def sample_panorama(picture: NDArray[Any], directions: NDArray[Any]) -> NDArray[Any]:
    """Look up an equirectangular picture, with linear filtering.

    Its centre is -Z, and its top +Y.
    """
    height, width, _ = picture.shape
    x, y, z = np.moveaxis(directions, -1, 0)
    column = (0.5 + np.arctan2(x, -z) / (2 * np.pi)) * width - 0.5
    row = np.clip(np.arctan2(np.hypot(x, z), y) / np.pi * height - 0.5, 0, height - 1)
    left, top = np.floor(column).astype(int), row.astype(int)
    across = (column - left)[..., None].astype(np.float32)
    down = (row - top)[..., None].astype(np.float32)
    upper, lower = (
        picture[at, left % width] * (1 - across) + picture[at, (left + 1) % width] * across
        for at in (top, np.minimum(top + 1, height - 1))
    )
    mixed: NDArray[Any] = upper * (1 - down) + lower * down
    return mixed if picture.dtype.kind == "f" else mixed.round().astype(picture.dtype)


def sample_faces(faces: Faces, directions: NDArray[Any]) -> NDArray[np.float32]:
    """Look up a cube map, with linear filtering within each face."""
    side, axis = faces.shape[1], np.abs(directions).argmax(axis=-1)
    major = np.take_along_axis(directions, axis[..., None], -1)
    face = 2 * axis + (major[..., 0] < 0)
    corners, on_cube = face_directions(2), directions / np.abs(major)
    right, down = corners[:, 0, 1] - corners[:, 0, 0], corners[:, 1, 0] - corners[:, 0, 0]
    column, row = (
        np.clip(((on_cube * own[face]).sum(-1) + 1) * side / 2 - 0.5, 0, side - 1)
        for own in (right, down)
    )
    left, top = column.astype(int), row.astype(int)
    across = (column - left)[..., None].astype(np.float32)
    below = (row - top)[..., None].astype(np.float32)
    upper, lower = (
        faces[face, at, left] * (1 - across)
        + faces[face, at, np.minimum(left + 1, side - 1)] * across
        for at in (top, np.minimum(top + 1, side - 1))
    )
    return np.asarray(upper * (1 - below) + lower * below, np.float32)


def _endings(stem: str) -> set[str]:
    """Return a name's last word, and its last two joined, as in `sky_pos_x` and `skyRight`."""
    words = [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", stem)]
    return {"".join(words[-1:]), "".join(words[-2:])}
