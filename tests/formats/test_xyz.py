import pytest
from numpy.testing import assert_allclose

from renderer.errors import RendererError

POINTS = [[1.5, 2, -3], [4, 5, 6]]


@pytest.mark.parametrize(
    "content",
    [
        "1.5 2 -3\n4 5 6",
        "\ufeff  1.5\t2\t-3\r\n\r\n4\t5\t6\r\n",
        "1.5 2 -3\r4 5 6\r",
        "1.5 2 -3\n4 5 6\n".encode("utf-16"),
        "//X,Y,Z\n2\n1.5,2,-3\n4,5,6\n",
        "# scan 1\nx, y, z\n1.5, 2, -3\n4, 5, 6\n",
        "1,5;2;-3\n4;5;6\n",
        "1,5 2 -3\n4 5 6\n",
        "1\n1.5 2 -3 -900\n1\n4 5 6 12\n",
    ],
    ids=["plain", "windows", "mac", "utf-16", "csv", "heading", "excel", "decimal", "scans"],
)
def test_points_however_they_are_typed(read, content):
    mesh = read(content, "a.xyz")
    assert mesh.positions[mesh.points].tolist() == POINTS
    assert (mesh.colors, mesh.normals, mesh.problems) == (None, None, [])


@pytest.mark.parametrize(
    ("first", "second", "has_colors", "has_normals"),
    [
        ("255 0 51", "0 102 0", True, False),
        ("1 0 0.2", "0 0.4 0", True, False),
        ("-700 255 0 51", "3 0 102 0", True, False),
        ("255 0 51 255", "0 102 0 255", True, False),
        ("0 -1 0", "0.6 0 0.8", False, True),
        ("255 0 51 0 -1 0", "0 102 0 0.6 0 0.8", True, True),
        ("0 -1 0 255 0 51", "0.6 0 0.8 0 102 0", True, True),
    ],
)
def test_further_columns_are_told_by_their_values(read, first, second, has_colors, has_normals):
    mesh = read(f"1.5 2 -3 {first}\n4 5 6 {second}\n", "a.pts")
    assert (mesh.colors is not None, mesh.normals is not None) == (has_colors, has_normals)
    if has_colors:
        assert_allclose(mesh.colors, [[1, 0, 0.2], [0, 0.4, 0]])
    if has_normals:
        assert_allclose(mesh.normals, [[0, -1, 0], [0.6, 0, 0.8]])


def test_a_survey_keeps_its_millimetres(read):
    mesh = read("500000.001 4000000 9\n500000.002 4000001 9\n500000 1", "a.xyz")
    assert mesh.positions[:, 0].tolist() == [500000.001, 500000.002]
    assert "fewer than 3 numbers" in mesh.problems[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("2\nwater\nO 0.0 0.0 0.1\nH 0.0 0.7 -0.4\n", "a molecule"),
        ("1 2 3\n4 five 6\n", "found 'five'"),
        ("10.5 20.25\n30 40\n", "x, y and z"),
    ],
)
def test_refusals(read, content, cause):
    with pytest.raises(RendererError, match=cause):
        read(content, "a.xyz")
