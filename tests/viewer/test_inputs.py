"""The panel's list of a shader's inputs, and what the window says about an empty picture."""

import numpy as np

SIZE = "--size", "360x700"
VERT = """attribute vec3 a_Position; uniform mat4 u_MvpMatrix; uniform float swell;
void main() { gl_Position = u_MvpMatrix * vec4(a_Position * swell, 1.0); }"""


def test_an_empty_picture_says_why_until_its_input_is_bound(window, folder):
    (folder / "swell.vert").write_text(VERT)
    user = window("sphere.obj", "swell.vert", *SIZE)
    assert (
        "the picture is empty" in user.state.errors["blank"]
        and "'swell'" in user.state.errors["blank"]
    )
    assert len(np.unique(user.picture()[:60, :, 0])) > 10  # the words are on it
    assert {"a_Position input", "u_MvpMatrix input", "swell input", "swell"} <= user.widgets.keys()
    user.press("swell input")
    user.press("aspect")
    assert (
        user.scene.bind == {"swell": "aspect"}
        and not user.state.errors
        and "swell" not in user.widgets
    )
    assert np.array_equal(user.picture(), user.rendered(user.scene))


def test_a_guess_can_be_made_a_parameter_and_back(window, folder):
    (folder / "tint.frag").write_text(
        "uniform float shininess; void main() { gl_FragColor = vec4(shininess / 64.0); }"
    )
    user = window("sphere.obj", "tint.frag", "--shininess", "16", *SIZE)
    assert "shininess input" in user.widgets
    user.press("shininess input")
    user.press("(a value of your own)")
    assert user.scene.parameters == {"shininess": 16}
    user.press("shininess input")
    user.press("(automatic)")
    assert user.scene.parameters == {}


def test_found_values_are_controls_that_outlast_a_reload(window, folder):
    frag = """varying vec3 v_Normal; uniform vec3 toSun; uniform bool on; uniform float gain;
    void main() { gl_FragColor = vec4(on ? gain * max(dot(v_Normal, toSun), 0.1) : 0.2); }"""
    (folder / "lit.frag").write_text(frag)
    user = window("sphere.obj", "lit.frag", *SIZE)
    lit = user.picture()
    assert "on" in user.widgets and not user.state.errors
    user.press("on")
    assert user.scene.parameters == {"on": False}
    assert not np.array_equal(user.picture(), lit)
    (folder / "lit.frag").write_text(frag.replace("0.2", "0.4"))
    user.until(lambda: user.picture()[350, 60:, 0].max() == 102)
    assert user.scene.parameters == {"on": False} and "on" in user.widgets


def test_findings_follow_each_save_and_leave_the_picture_alone(window, folder):
    frag = """varying vec3 v_Normal; uniform vec3 u_LightDirection;
    void main() { gl_FragColor = vec4(0.1 + dot(normalize(v_Normal), u_LightDirection)); }"""
    (folder / "lit.frag").write_text(frag)
    user = window("sphere.obj", "lit.frag", *SIZE)
    examiner = user.viewer.painter.examiner
    user.until(lambda: examiner.findings)
    assert [(each.code, each.line) for each in examiner.findings] == [("negative-light", 2)]
    user.settle()
    assert np.array_equal(user.picture(), user.rendered(user.scene))
    (folder / "lit.frag").write_text(
        frag.replace("0.1 + dot(", "max(0.0, dot(").replace("));", ")));")
    )
    user.until(lambda: not examiner.findings)
