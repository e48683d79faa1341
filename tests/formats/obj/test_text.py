import re

import pytest

pytestmark = pytest.mark.usefixtures("any_block_size")

CLEAN = """\
# a wedge
mtllib model.mtl
o Würfel
v 0.5 0 0
v 2 0 0
v 2 1.25 0
v -1 1 0
vt 0.5 0.25
vn 0 0 1
usemtl Grün
s 1
f 1/1/1 2/1/1 3/1/1 4/1/1
l 1 3
"""

SPELLINGS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "CR CR LF": lambda text: text.replace("\n", "\r\r\n"),
    "byte order mark": lambda text: "\ufeff" + text.partition("\n")[2],
    "UTF-16 LE": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
    "UTF-16 BE": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "UTF-16 with no mark": lambda text: text.replace("\n", "\r\n").encode("utf-16-le"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "code page": lambda text: text.encode("cp1252"),
    "tabs": lambda text: text.replace(" ", "\t"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "indents and trailing blanks": lambda text: " " + text.replace("\n", " \t\n\t  "),
    "blank lines": lambda text: text.replace("\n", "\n\n \n"),
    "trailing comments": lambda text: text.replace("\n", " # 1 2 3 / note\n"),
    "comments that touch": lambda text: re.sub(r"(\d)\n", r"\1#note\n", text),
    "comments that end in a backslash": lambda text: text.replace("\n", "\n# C:\\models\\\n"),
    "continuation": lambda text: re.sub(r" (?=[-\d])", " \\\\\n  ", text),
    "continuation with CRLF": lambda text: re.sub(r"(?<=\d) ", "\\\\\n", text).replace(
        "\n", "\r\n"
    ),
    "no final newline": str.rstrip,
    "final NUL": lambda text: text + "\0",
    "exponents": lambda text: text.replace("v 2 ", "v +.2E+01 ").replace("0.5", "5.e-001"),
    "decimal commas": lambda text: re.sub(r"(\d)\.(\d)", r"\1,\2", text),
    "upper case": lambda text: re.sub(r"(?m)^\w+", lambda keyword: keyword[0].upper(), text),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_of_a_model_and_its_library_gives_the_clean_result(read, write, spelling):
    respell = SPELLINGS[spelling]
    write("model.mtl", respell("# its paint\nnewmtl Grün\nKd 0.25 0.5 0\nNs 20\n"))
    mesh = read(respell(CLEAN))

    assert mesh.problems == []
    assert mesh.positions[mesh.triangles].tolist() == [
        [[0.5, 0, 0], [2, 0, 0], [2, 1.25, 0]],
        [[0.5, 0, 0], [2, 1.25, 0], [-1, 1, 0]],
    ]
    assert mesh.positions[mesh.lines].tolist() == [[[0.5, 0, 0], [2, 1.25, 0]]]
    assert mesh.uvs[mesh.triangles.ravel()].tolist() == [[0.5, 0.25]] * 6
    assert mesh.normals[mesh.triangles.ravel()].tolist() == [[0, 0, 1]] * 6
    assert mesh.smoothing.tolist() == [1, 1]
    assert [part[:3] for part in mesh.parts] == [("Würfel", "", "Grün")]
    assert (mesh.materials["Grün"].diffuse, mesh.materials["Grün"].shininess) == (
        (0.25, 0.5, 0),
        20,
    )


def test_a_backslash_may_end_the_file(read):
    assert read("v 0 0 0\np 1\ng last \\\n").points.tolist() == [0]


def test_the_suffix_may_be_in_upper_case(read):
    assert len(read("v 0 0 0\n", "MODEL.OBJ").points) == 1


def test_unknown_statements_give_one_warning(read):
    mesh = read("v 0 0 0\n" + "vp 1 2\n" * 30 + "cstype bezier\nvertex 1 2 3\n")
    (problem,) = mesh.problems
    assert problem.endswith("'vp' (30), 'cstype' (1), 'vertex' (1)")
    assert len(mesh.positions) == 1
