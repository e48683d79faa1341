"""Any mesh, in any spelling, reads back the same; any damage gives a mesh or our own error."""

import contextlib
from unittest.mock import patch

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from renderer.errors import RendererError
from renderer.headless.mesh_facts import describe

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=list(HealthCheck),
)

NUMBER_STYLES = [repr, "{:+.6f}".format, "{:.9E}".format, lambda x: f"{x:.4f}".replace(".", ",")]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


def rows(width):
    sixteenths = st.integers(-2000, 2000).map(lambda n: n / 16)  # exact in every style
    return st.lists(st.tuples(*[sixteenths] * width), min_size=1, max_size=6)


@st.composite
def meshes(draw):
    """Return the v, vt and vn rows, and triangles whose corners are indices into them, or None."""
    tables = [draw(rows(width)) for width in (3, 2, 3)]
    v, vt, vn = (st.integers(0, len(table) - 1) for table in tables)
    corner = st.tuples(v, st.none() | vt, st.none() | vn)
    return tables, draw(st.lists(st.tuples(corner, corner, corner), min_size=1, max_size=6))


def spell(tables, triangles, random):
    newline = random.choice(["\n", "\r\n", "\r"])
    written, lines = [0, 0, 0], ["o café"]

    def statement(keyword, words):
        blanks = [" ", " ", "\t", "   ", f" \\{newline}"]
        text = random.choice([keyword, keyword.upper()]) + "".join(
            random.choice(blanks) + word for word in words
        )
        lines.append(
            random.choice(["", "", " ", "\t"])
            + text
            + random.choice(["", "", "  ", " # 1/2", "#x"])
        )
        lines.extend(random.choice([[], [], [""], ["# f 9 9 9"]]))

    def index(slot, number):
        if number is None:
            return ""
        return str(random.choice([number + 1, number - written[slot]]))

    for triangle in triangles:
        for slot, keyword in enumerate(("v", "vt", "vn")):
            needed = max(
                (corner[slot] + 1 for corner in triangle if corner[slot] is not None), default=0
            )
            for row in tables[slot][written[slot] : needed + random.randint(0, 2)]:
                statement(keyword, [random.choice(NUMBER_STYLES)(number) for number in row])
                written[slot] += 1
        corners = [
            "/".join(index(*pair) for pair in enumerate(corner)).rstrip("/") for corner in triangle
        ]
        statement("f", corners)
    # With no final newline, a last corner that has fewer indices than the others means a file cut
    # off.
    alike = len({tuple(number is None for number in corner) for corner in triangles[-1]}) == 1
    ending = random.choice([newline, newline + "\0", "" if alike else newline])
    return (newline.join(lines) + ending).encode(random.choice(ENCODINGS))


@seeded
@given(meshes(), st.randoms(use_true_random=True), st.sampled_from([40, 100, 1 << 19]))
def test_a_mesh_reads_back_the_same_in_any_spelling(read, mesh, random, block_bytes):
    tables, triangles = mesh
    with patch("renderer.formats.files.blocks.BLOCK_BYTES", block_bytes):
        found = read(spell(tables, triangles, random))

    assert found.problems == []
    assert [part.name for part in found.parts] == ["café"]
    for slot, (table, array) in enumerate(
        zip(tables, (found.positions, found.uvs, found.normals), strict=True)
    ):
        indices = [corner[slot] for triangle in triangles for corner in triangle]
        if all(index is None for index in indices):
            assert array is None
        else:
            expected = [
                np.zeros(len(table[0])) if index is None else table[index] for index in indices
            ]
            assert_array_equal(array[found.triangles.ravel()], expected)


MODEL = (
    b"mtllib model.mtl\no box\nv 0 0 0 1 0 0\nv 2 0 0\nv 2 2 0\nv 1 0.5 0\nv 0 2 1\n"
    b"#MRGB ff112233\nvt 0 1\nvn 0 0 1\n"
    b"usemtl a\ns 1\nf 1/1/1 2/1/1 3/1/1 4/1/1 5/1/1\ng lid\ns off\nf -1//1 -2//1 \\\n -3//1\n"
    b"f 1 2 3 4\nl 1 2 3\np 4\n"
)
LIBRARY = (
    b"newmtl a\nKd 1 0.5 0\nNs 10\nd 0.5\nillum 2\nNi 1.5\nmap_Kd -s 2 2 -clamp on wood.png\n"
    b"bump wood.png -bm 2\n"
)
SCRAPS = [
    b"/",
    b"//",
    b"\\\n",
    b"\n",
    b"\r",
    b" ",
    b"#",
    b"-",
    b"0",
    b"9" * 12,
    b"e99",
    b"nan",
    b"\nf",
    b"\nv",
    b"\0",
]
edits = st.lists(
    st.tuples(
        st.floats(0, 1),
        st.sampled_from([0, 0, 1, 2, 9, 999]),
        st.sampled_from(SCRAPS) | st.binary(max_size=3),
    ),
    max_size=4,
)


def damaged(data, changes):
    for place, removed, added in changes:
        at = int(place * len(data))
        data = data[:at] + added + data[at + removed :]
    return data


@settings(seeded, max_examples=300)
@given(edits, edits, st.sampled_from([40, 1 << 19]))
def test_a_damaged_file_loads_or_raises_our_own_error(
    read, write, model_changes, library_changes, block_bytes
):
    write("wood.png", np.zeros((2, 2, 3), np.uint8))
    write("model.mtl", damaged(LIBRARY, library_changes))
    mesh = None
    with (
        patch("renderer.formats.files.blocks.BLOCK_BYTES", block_bytes),
        contextlib.suppress(RendererError),
    ):
        mesh = read(damaged(MODEL, model_changes))
    if mesh:
        assert np.isfinite(describe(mesh)["area"])
        assert sum(len(part.triangles) for part in mesh.parts) == len(mesh.triangles)
        assert_allclose(np.linalg.norm(mesh.with_normals().normals, axis=1), 1, atol=1e-5)
