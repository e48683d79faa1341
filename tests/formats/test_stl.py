import struct

import numpy as np
import pytest
from numpy.testing import assert_allclose

from renderer.errors import RendererError

SQUARE = [[[0, 0, 0], [1, 0, 0], [1, 1, 0]], [[0, 0, 0], [1, 1, 0], [0, 1, 0]]]
FACETS = "".join(
    "facet normal 0 0 1\nouter loop\n"
    + "".join(f"vertex {x} {y} {z}\n" for x, y, z in triangle)
    + "endloop\nendfacet\n"
    for triangle in SQUARE
)
TEXT = f"solid square\n{FACETS}endsolid square\n"


def binary(header=b"solid, it says", count=2, words=(0, 0)):
    facets = (
        struct.pack("<12fH", 0, 0, 0, *np.ravel(own), word)
        for own, word in zip(SQUARE, words, strict=True)
    )
    return header.ljust(80) + struct.pack("<I", count) + b"".join(facets)


FORMS = {
    "binary": (binary(), 0),
    "padded": (binary() + bytes(100), 0),
    "two bytes short": (binary()[:-2], 0),
    "a note after it": (binary() + b"made by a scanner\r\n" * 3, 1),
    "count of 0": (binary(count=0), 1),
    "count too low": (binary(count=1), 1),
    "count too high": (binary(count=3), 1),
    "text": (TEXT, 0),
    "capitals": (TEXT.upper().replace("\n", "\r\n"), 0),
    "old line ends": (TEXT.replace("\n", "\r"), 0),
    "one line": (TEXT.replace("\n", " "), 0),
    "parted keywords": (TEXT.replace("end", "end ").replace("square", "vertex 1"), 0),
    "no normals or loops": (
        TEXT.replace(" normal 0 0 1\nouter loop", "").replace("endloop\n", ""),
        0,
    ),
    "odd numbers": (
        TEXT.replace("vertex 1 1 0", "vertex\t+1.E+000, 1,0 -0").replace("0 0 1", "-1.#IND nan 0"),
        0,
    ),
    "utf-16": (TEXT.encode("utf-16"), 0),
    "no end": (f"solid\n{FACETS}", 1),
    "a quad": (
        "solid\nfacet\nvertex 0 0 0\nvertex 1 0 0\nvertex 1 1 0\nvertex 0 1 0\nendfacet\nendsolid",
        0,
    ),
    "small faults": (
        TEXT.replace(
            "endsolid",
            FACETS.replace("1 0 0", "nan 0 0").replace("vertex 0 1 0\n", "") + "endsolid",
        ),
        1,
    ),
}


@pytest.mark.usefixtures("any_block_size")
@pytest.mark.parametrize(("content", "warnings"), FORMS.values(), ids=FORMS)
def test_each_way_of_writing_a_square(read, content, warnings):
    mesh = read(content, "square.STL")
    assert (mesh.positions[mesh.triangles].tolist(), len(mesh.problems), mesh.colors) == (
        SQUARE,
        warnings,
        None,
    )
    assert len(mesh.used_positions()) == 4


def test_each_solid_is_a_part(read):
    mesh = read(f"solid a\n{FACETS}endsolid\nsolid Größe 2\n{FACETS}endsolid\n", "two.stl")
    assert [(part.name, part.triangles) for part in mesh.parts] == [
        ("a", range(2)),
        ("Größe 2", range(2, 4)),
    ]


@pytest.mark.parametrize(
    ("header", "words", "colors"),
    [
        (b"COLOR=\0\xff\x33\xff", (31, 0x8000), [[1, 0, 0], [0, 1, 0.2]]),
        (b"COLOR=\0\xff\x33\xff", (0, 0), [[0, 1, 0.2]] * 2),
        (b"VisCAM", (0x8000 | 31, 0x8000 | 31 << 10), [[0, 0, 1], [1, 0, 0]]),
    ],
)
def test_facet_colours(read, header, words, colors):
    mesh = read(binary(header, words=words), "a.stl")
    assert_allclose(mesh.colors[mesh.triangles], np.repeat(colors, 3, axis=0).reshape(2, 3, 3))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (binary()[:-9], "cut off"),
        (binary()[:70], "cut off"),
        (TEXT[:-40], "cut off"),
        (TEXT[: TEXT.rindex("outer")], "cut off"),
        (TEXT.replace("1 0 0", "1 o 0"), "found 'o'"),
        (TEXT.replace("vertex 0 0 0", "vertex 0 nan 0"), "skipped 2 faces .* nothing to show"),
        ("solid\nendsolid\n", "nothing to show"),
        (binary(count=0)[:84], "nothing to show"),
    ],
    ids=range(8),
)
def test_errors(read, content, cause):
    with pytest.raises(RendererError, match=f"a.stl: .*{cause}"):
        read(content, "a.stl")
