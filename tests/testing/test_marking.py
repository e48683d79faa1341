"""A class's shaders against a teacher's: in the table, in a spreadsheet, and in a browser."""

import csv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import renderer as r
from renderer.testing.distances import save_report

VERT = """#version 330
in vec3 aPos, aNormal; out vec3 p, n; uniform mat4 model, view, projection;
void main() {
    p = (model * vec4(aPos, 1)).xyz;
    n = mat3(transpose(inverse(model))) * aNormal;
    gl_Position = projection * view * vec4(p, 1);
}"""
FRAG = """#version 330
in vec3 p, n; out vec4 color; uniform vec3 lightPos, viewPos;
void main() {
    vec3 N = normalize(n), L = normalize(lightPos - p), V = normalize(viewPos - p);
    float specular = dot(N, L) > 0.0 ? pow(max(dot(reflect(-L, N), V), 0.0), 64.0) : 0.0;
    color = vec4(vec3(0.1 + 0.6 * max(dot(N, L), 0.0) + 0.3 * specular), 1);
}"""
CLASS = {
    "ann": ("", ""),
    "behind": ("dot(N, L) > 0.0", "true"),
    "ambient": ("0.1 +", "0.2 +"),
    "diffuse": ("0.6 *", "0.5 *"),
    "normals": ("transpose(inverse(model))", "model"),
    "=1+<b>1": ("64.0", "16.0"),
}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    root = tmp_path_factory.mktemp("marking")
    for name, change in {"solution": ("", ""), **CLASS}.items():
        folder = root / ("" if name == "solution" else "class") / name.replace("<b>", "&lt;")
        folder.mkdir(parents=True)
        (folder / "a.vert").write_text(VERT.replace(*change))
        (folder / "a.frag").write_text(FRAG.replace(*change))
    with ThreadPoolExecutor(1) as executor:
        batch = r.render_batch(
            ["shape:sphere", root / "class"],
            root / "out",
            reference=root / "solution" / "a.frag",
            executor=executor,
            size=(64, 64),
        )
    return batch, r.distances(batch)


def test_each_row_has_its_findings_and_the_term_that_differs(marked):
    rows = {row.label: row for row in marked[1]}
    assert rows["ann"].matches and rows["ann"].summary.startswith("Phong shading, Phong lighting")
    assert (rows["ambient"].terms, rows["diffuse"].terms) == (("ambient",), ("diffuse",))
    assert rows["=1+&lt;1"].terms == ("specular",)
    assert rows["behind"].verdict == "differs in specular; light-from-behind"
    assert [each.code for each in rows["normals"].findings] == ["normal-matrix"]


def test_what_one_view_would_let_pass_does_not(marked):
    rows = {row.label: row for row in marked[1]}
    assert [(rows[name].pixels, rows[name].matches) for name in ("behind", "normals")] == [
        (0, False)
    ] * 2


def test_a_students_text_stays_text_in_a_spreadsheet(marked, tmp_path):
    save_report(*marked, tmp_path / "marks.csv")
    with Path(tmp_path, "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["label"]: row for row in csv.DictReader(file)}
    assert rows["'=1+&lt;1"]["terms"] == "specular"
    assert ": warning: " in rows["behind"]["findings"]


def test_the_page_in_a_browser(marked, browser, tmp_path):
    save_report(*marked, tmp_path / "marks.html")
    browser.get((tmp_path / "marks.html").as_uri())
    assert browser.get_log("browser") == []
    assert browser.find_element("partial link text", "=1+").text == "=1+&lt;1"
    browser.find_element("link text", "behind").click()
    section = browser.find_element("css selector", "section:target")
    assert "The specular term differs" in section.text and "[light-from-behind]" in section.text
    images = section.find_elements("css selector", "img")
    assert [image.get_property("naturalWidth") for image in images] == [4 * 64] * 3
