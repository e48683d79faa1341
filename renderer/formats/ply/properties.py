"""What the properties of a PLY file mean, under each of the names that programs give them."""

from functools import partial

import numpy as np

from renderer.formats.models.faults import finite
from renderer.formats.models.vertices import unit_colors
from renderer.formats.ply.tables import Column, Table
from renderer.geometry.chunks import in_chunks
from renderer.geometry.vectors import Floats, Indices

_NORMALS = ("nx ny nz", "normal_x normal_y normal_z")
_UVS = ("s t", "u v", "texture_u texture_v", "texture_s texture_t")
_COLORS = (
    "red green blue",
    "r g b",
    "diffuse_red diffuse_green diffuse_blue",
    "diffuse_r diffuse_g diffuse_b",
)
_COLORS_OF_LAST_RESORT = (
    "ambient_red ambient_green ambient_blue",
    "gray gray gray",
    "grey grey grey",
)
_ALPHAS = ("alpha", "a", "diffuse_alpha")
_SPLAT_CONSTANT = 0.28209479  # the spherical harmonic of degree 0


def columns(table: Table, *spellings: str, dtype: type | None = None) -> Floats | None:
    """Return, side by side, the first set of properties that a table has."""
    for spelling in spellings:
        found = [
            table[name] for name in spelling.split() if name in table and table[name].sizes is None
        ]
        if len(found) == len(spelling.split()):
            stored = np.result_type(*(column.values for column in found)).newbyteorder("=")
            rows = np.empty((len(found[0].values), len(found)), dtype or stored)
            in_chunks(partial(_copy, found, rows), len(rows))
            return rows
    return None


def _copy(found: list[Column], rows: Floats, piece: slice) -> None:
    with np.errstate(all="ignore"):
        for number, column in enumerate(found):
            rows[piece, number] = column.values[piece]


def list_of(table: Table, *names: str) -> Column | None:
    return next(
        (table[name] for name in names if name in table and table[name].sizes is not None), None
    )


def vertex_attributes(table: Table) -> dict[str, Floats]:
    """Return all but the positions."""
    normals = columns(table, *_NORMALS, dtype=np.float32)
    uvs = columns(table, *_UVS, dtype=np.float32)
    found = {"normals": normals, "uvs": uvs, "colors": colors(table)}
    return {name: finite(rows) for name, rows in found.items() if rows is not None}


def colors(table: Table) -> Floats | None:
    packed = table.get("rgb") or table.get("rgba")
    if packed and packed.sizes is None and packed.type.itemsize == 4:
        return _unpacked(packed)
    splats = columns(table, "f_dc_0 f_dc_1 f_dc_2", dtype=np.float32)
    if splats is not None and "red" not in table:
        return np.clip(0.5 + _SPLAT_CONSTANT * splats, 0, 1)
    rgb = _fractions(table, (*_COLORS, *_COLORS_OF_LAST_RESORT))
    alpha = _fractions(table, _ALPHAS)
    if rgb is None or alpha is None or not ((alpha < 1).any() and (alpha > 0).any()):
        return rgb
    return np.hstack([rgb, alpha])


def _fractions(table: Table, spellings: tuple[str, ...]) -> Floats | None:
    for spelling in spellings:
        if (rows := columns(table, spelling)) is not None:
            declared = table[spelling.split()[0]].type
            if declared == np.int8:  # which is meant to be unsigned
                rows = rows % np.int16(256)
            return unit_colors(rows, whole=declared.kind != "f")
    return None


def _unpacked(packed: Column) -> Floats:
    """The Point Cloud Library puts a byte of each colour in one number, which may be a float."""
    # In text it writes a whole number.
    are_floats = packed.type.kind == "f" and not packed.values.min() >= 1 << 8
    bits: Indices = packed.values.astype(np.float32 if are_floats else np.int64)
    if are_floats:
        bits = bits.view(np.uint32)
    return np.stack([bits >> shift & 255 for shift in (16, 8, 0)], axis=1).astype(np.float32) / 255
