"""Tests of OpenGL code that is not ours: `gl_context`, and the pictures that such code gives."""

import re
from pathlib import Path

import moderngl
import numpy as np
import pytest
from PIL import Image

import renderer as r
from renderer.gpu.user_pictures import pixels_of

DOCS = Path(__file__).parents[2] / "docs" / "testing.md"
BLEND = 0x0BE2
pytestmark = pytest.mark.usefixtures("whole_opengl")


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "checks" / "renders" / "test_look"


def test_the_example_in_the_docs_catches_a_regression(suite, folder, tmp_path):
    section = DOCS.read_text("utf-8").partition("## Your own OpenGL code")[2]
    program, test = re.findall(r"```python\n(.*?)```", section, re.DOTALL)[:2]
    assert "renderer" not in program
    (tmp_path / "checks" / "triangle.py").write_text(program)
    assert suite("--update-renders", module=test)[0] == 0
    picture = np.asarray(Image.open(folder / "test_triangle.png"))
    # Its red corner is at the top, and its green one at the bottom left.
    assert (picture[70, 320, :3].argmax(), picture[310, 110, :3].argmax()) == (0, 1)
    status, said = suite()
    assert status == 0 and "leniently" not in said
    (tmp_path / "checks" / "triangle.py").write_text(
        program.replace("(v_color,", "(v_color * .98,")
    )
    status, said = suite()
    assert status == 1 and "pixels differ" in said


def test_the_context_is_new_and_stays_current_while_we_draw(suite):
    module = f"""
        import moderngl
        import pytest
        import renderer as r
        from OpenGL import GL

        @pytest.mark.parametrize("again", range(2))
        def test_it(gl_context, assert_render, call_glsl, again):
            assert not GL.glIsEnabled({BLEND})
            gl_context.enable(moderngl.BLEND)
            assert_render("shape:sphere", size=(16, 16))
            assert moderngl.get_context() is gl_context and GL.glIsEnabled({BLEND})
            GL.glBindVertexArray(GL.glGenVertexArrays(1))
            GL.glBindBuffer(GL.GL_ARRAY_BUFFER, gl_context.buffer(reserve=12).glo)
            GL.glVertexAttribPointer(0, 3, GL.GL_FLOAT, False, 0, None)  # this asks for it
    """
    pytest.importorskip("OpenGL")
    status, said = suite("--update-renders", module=module)
    assert status == 0, said


def test_an_opengl_error_fails_the_test_once_and_stores_nothing(suite, folder):
    module = """
        import numpy as np

        def test_at_the_end(gl_context):
            gl_context.enable_direct(1)

        def test_before_a_picture(gl_context, assert_render):
            gl_context.line_width = -1
            assert_render(np.eye(4))

        def test_failed_anyway(gl_context):
            gl_context.enable_direct(1)
            assert 1 == 2

        def test_expected(gl_context):
            gl_context.enable_direct(1)
            assert gl_context.error == "GL_INVALID_ENUM"

        def test_released(gl_context):
            gl_context.release()
    """
    said = suite("--update-renders", module=module)[1]
    assert "3 failed, 2 passed in" in said and not folder.exists()
    assert "reported GL_INVALID_ENUM" in said and "reported GL_INVALID_VALUE" in said


def test_outside_pytest_too():
    with r.context() as outer:
        r.Offscreen().close()
        data = outer.buffer(b"outer")
        with pytest.raises(r.RendererError, match="GL_INVALID_ENUM"), r.context() as inner:
            assert moderngl.get_context() is inner
            inner.enable_direct(1)
        assert moderngl.get_context() is outer and data.read() == b"outer"


@pytest.mark.parametrize("samples", [0, 4])
@pytest.mark.parametrize("kind", ["texture", "renderbuffer"])
@pytest.mark.parametrize(("dtype", "red"), [("f1", 255), ("f2", 3), ("f4", 3)])
def test_a_framebuffer_is_read_whole_and_top_row_first(gl_context, samples, kind, dtype, red):
    ctx, samples = gl_context, samples if gl_context.max_samples >= samples else 0
    depth = ctx.depth_renderbuffer((5, 3), samples=samples)
    target = ctx.framebuffer([getattr(ctx, kind)((5, 3), 4, samples=samples, dtype=dtype)], depth)
    target.use()
    target.clear()
    target.clear(3, 0, 0, depth=0.25, viewport=(0, 2, 2, 1))
    target.scissor = 4, 0, 1, 1
    expected = np.zeros((3, 5, 4))
    expected[0, :2, 0] = red
    with r.context():  # in which the same numbers mean something else
        np.testing.assert_array_equal(pixels_of(target), expected)
    np.testing.assert_allclose(pixels_of(depth)[:, 0, 0], [0.25, 1, 1], atol=1e-6)

    target.release()
    with pytest.raises(r.RendererError, match="has been released"):
        pixels_of(target)


def test_every_kind_of_picture_fails_on_a_small_change(suite, folder):
    module = """
        import os
        import numpy as np
        import pytest
        from PIL import Image

        STEP = int(os.environ.get("STEP", 0))
        RAMP = np.arange(48).reshape(6, 8, 1).repeat(4, axis=2)
        MOVED = RAMP + STEP * (RAMP == 20)
        BYTES = (MOVED * (2, 2, 2, 0)).astype("u1")  # under an alpha of 0

        def saved(path):
            Image.fromarray(BYTES).save(path)
            return path

        SOURCES = {
            "bytes": lambda ctx, path: BYTES,
            "faint": lambda ctx, path: BYTES + np.array([0, 0, 0, 1], "u1"),
            "pillow": lambda ctx, path: Image.fromarray(BYTES[:, :, 0]).convert("P"),
            "path": lambda ctx, path: saved(path),
            "texture": lambda ctx, path: ctx.texture((8, 6), 4, BYTES[::-1].copy()),
            "ids": lambda ctx, path: ctx.texture((8, 6), 4, MOVED.astype("u1"), dtype="u1"),
            "bright": lambda ctx, path: 5 + MOVED / 10,
            "depth": lambda ctx, path: 0.999 + MOVED[:, :, 0] / 1e5,
            "millimetres": lambda ctx, path: (2000 + MOVED[:, :, 0]).astype("u2"),
        }

        @pytest.mark.parametrize("kind", SOURCES)
        def test_it(gl_context, assert_render, tmp_path, kind):
            assert_render(SOURCES[kind](gl_context, tmp_path / "picture.png"))
    """
    assert suite("--update-renders", module=module)[0] == 0
    same = [folder / f"test_it[{kind}].png" for kind in ("bytes", "path", "texture")]
    assert len({path.read_bytes() for path in same}) == 1
    assert suite()[0] == 0
    said = suite(STEP="1")[1]
    assert "9 failed" in said and said.count("AssertionError: ") >= 9, said


def test_what_could_never_fail_is_refused(suite, folder):
    folder.mkdir(parents=True)
    Image.linear_gradient("L").save(folder / "test_itself.png")
    module = """
        import numpy as np

        def test_itself(assert_render):
            assert_render("renders/../renders/test_look/test_itself.png")

        def test_never_drawn(gl_context, assert_render):
            target = gl_context.simple_framebuffer((8, 8))
            target.clear()
            assert_render(target)

        def test_not_a_number(assert_render):
            assert_render(np.full((8, 8), np.nan))
    """
    said = suite("--update-renders", module=module)[1]
    assert "3 failed" in said and "own reference" in said and "since it is empty" in said


def test_an_object_that_outlives_its_context_frees_nothing_of_the_next():
    with r.context() as first:
        first.gc_mode = "auto"
        left_over = first.buffer(b"old")
    with r.context() as second:
        data = second.buffer(b"new")
        assert data.glo == left_over.glo
        del left_over
        assert data.read() == b"new"
