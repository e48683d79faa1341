import re

import pytest

from renderer.errors import RendererError

pytestmark = pytest.mark.usefixtures("any_block_size")

# Seven lines, in which a comment, a blank line and a continuation must all be counted.
START = "# three corners\r\nv 0 0 0\r\n\r\nv 1 \\\r\n 0 0\r\n  v 0 1 0\r\nvt 0 0\r\n"


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        ("f 0 1 2\n", "8: vertex index 0 is out of range: indices count from 1"),
        ("f 1 2 3\nf 1 2 4\n", "9: vertex index 4 is out of range: the file has 3 'v' lines"),
        ("f -1 -2 -4\nv 1 1 1\n", "8: vertex index -4 is out of range: it counts back past"),
        ("f 1/1 2/2 3/1\n", "8: texture coordinate index 2 is out of range"),
        ("vn 0 0 1\nf 1//1 2//2 3//1\n", "9: normal index 2 is out of range"),
        ("l 1 9\n", "8: vertex index 9 is out of range"),
        ("f 1 2 99999999999\n", "8: expected an index, found '99999999999'"),
        ("f 1 2 three\n", "8: expected an index, found 'three'"),
        ("f 1 2 2.5\n", "8: expected an index, found '2.5'"),
        ("f 1/1/1/1 2 3\n", "8: a corner has more than three indices"),
        ("v 1 x 3\n", "8: expected a number, found 'x'"),
        ("v 1/2 1 1\n", "8: expected a number, found '/2'"),
        ("v 1,234.5 1 1\n", "8: expected a number, found '1,234.5'"),
        ("v 1 2\n", "8: 'v' needs 3 numbers, and has 2"),
        ("vn\n", "8: 'vn' needs 3 numbers, and has 0"),
        (
            "v nan 0 0\nf 1 2 4\n",
            "9: skipped 1 'f' statement with a position that is not finite, which leaves",
        ),
        ("v 1e80 0 0\nf 1 2 4\n", "8: the position (1e+80 0 0) is over the limit"),
        ("f 1 2 3\nf 1 2", "9: the file is cut off inside a face"),
        ("f 1 2 3\nf", "9: the file is cut off inside a face"),
        ("f 1/1 2/1 3/", "8: the file is cut off inside a face"),
        (
            "f 1 2\ng end\n",
            "8: skipped 1 'f' statement with fewer than 3 corners, which leaves nothing to show",
        ),
    ],
)
def test_an_error_names_the_file_the_line_and_the_cause(read, ending, message):
    with pytest.raises(RendererError, match=re.escape(f"model.obj:{message}")):
        read(START + ending)


def test_a_file_with_no_vertices_is_refused(read):
    with pytest.raises(RendererError, match="no vertices"):
        read("# nothing here\n\n")


def test_a_line_over_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr("renderer.formats.files.blocks.MAX_LINE_BYTES", 1000)
    with pytest.raises(RendererError, match="a line is over the limit"):
        read("v" + " 1" * 1000)


def test_a_face_over_the_limit_is_refused(read):
    with pytest.raises(
        RendererError, match=r"model\.obj:8: a face of 75,000 corners is over the limit of 65,536"
    ):
        read(START + "f" + " 1 2 3" * 25_000 + "\n")


def test_small_faults_are_counted_in_one_warning(read):
    mesh = read(
        START + "v -nan(ind) 0 0\nvn 0 1 0\ng a\nf 1 2 4\nl 4 1\ng b\nf 1//1 2//0 3//1\nf 1 2\n"
    )
    assert mesh.positions[mesh.triangles].tolist() == [[[0, 0, 0], [1, 0, 0], [0, 1, 0]]]
    assert [(part.group, part.triangles, part.lines) for part in mesh.parts] == [
        ("b", range(1), range(0))
    ]
    assert mesh.with_normals().normals[1].tolist() == [0, 0, 1]
    (problem,) = mesh.problems
    assert re.search(
        "1 'vn' index of 0, .*1 'f' statement with fewer .*1 'f' .*not finite, and 1 'l'", problem
    )


def test_a_point_cloud_loses_only_its_points_that_are_not_finite(read):
    mesh = read("v 1 2 3 1 0 0\nv 0 1e999 0 0 1 0\nv 4 5 6 0 0 1\n")
    assert (mesh.positions.tolist(), mesh.colors.tolist()) == (
        [[1, 2, 3], [4, 5, 6]],
        [[1, 0, 0], [0, 0, 1]],
    )
    assert "skipped 1 point" in mesh.problems[0]
