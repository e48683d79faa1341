import functools
import gc
import os
import signal

import hypothesis
import numpy as np
import paper
import pytest

import renderer as r
from renderer.cli.main import main
from renderer.errors import OpenGLError
from renderer.gpu import health

# The window's tests have an X server of their own, and glfw picks its library once, when it is
# imported.
os.environ.pop("WAYLAND_DISPLAY", None)
os.environ["XDG_SESSION_TYPE"] = "x11"

# The tests start Python hundreds of times. Without bytecode each would compile the package anew,
# and OpenBLAS's idle threads would spin on the cores that other tests need.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=50
)
hypothesis.settings.load_profile("seeded")


def pytest_collection_finish():
    """Spare every later garbage collection from looking through the modules and the tests."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def resume_journals(tmp_path_factory):
    """Keep them out of the cache of whoever runs the tests, without moving the driver's shader
    cache.
    """
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RENDERER_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def gl_errors(monkeypatch):
    """Fail any test in which OpenGL reports an error, even one that expects warnings."""
    reported = []
    monkeypatch.setattr(health, "report", reported.append)
    yield reported
    assert not reported or overstates_its_version()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    try:
        return (yield)
    except r.ShaderError as error:
        if "GL_MAX_GEOMETRY_OUTPUT_VERTICES" in str(error) and overstates_its_version():
            pytest.skip("the driver has no geometry shaders")
        raise
    except OpenGLError as error:
        if str(error).endswith("texels, and this driver has 65536"):
            pytest.skip("the driver's buffer textures are the smallest that OpenGL allows")
        raise


@functools.cache
def overstates_its_version():
    """Zink on SwiftShader must be told to claim OpenGL 3.3, and then refuses some calls that
    moderngl always makes.
    """
    with r.Offscreen() as offscreen, offscreen.current() as gpu:
        return "SwiftShader" in gpu.name and "GL_ARB_instanced_arrays" not in gpu.ctx.extensions


@pytest.fixture(scope="session")
def offscreen():
    """One context for the whole run. Where there is no OpenGL this fails; it never skips."""
    with r.Offscreen() as shared:
        yield shared


@pytest.fixture
def in_software(offscreen):
    """For a test of Mesa's software drivers, which the command does not choose where there is a
    GPU.
    """
    if not offscreen.renderer.gpu.is_software:
        pytest.skip("needs a machine that draws in software")
    if "virgl" in offscreen.device_name:
        pytest.skip("needs a driver that draws in this process, and virgl's host does")


@pytest.fixture
def no_socket():
    """For a test that sends a signal to a process while it draws."""
    if os.environ.get("GALLIUM_DRIVER") == "virpipe":
        pytest.skip(
            "virgl's test server is reached by a socket, whose reads fail when a signal comes"
        )


@pytest.fixture
def casts_rays(offscreen):
    if "softpipe" in offscreen.device_name:
        pytest.skip("softpipe is refused")


@pytest.fixture
def fine_grid(offscreen):
    """For a test of which pixels an edge covers.

    OpenGL asks for corners to 1/16 of a pixel, and most give 1/256.
    """
    if offscreen.renderer.gpu.snapping > 1 / 128:
        pytest.skip("the driver rounds corners to a coarser grid than 1/256 of a pixel")


@pytest.fixture(scope="session")
def fine_cosines(offscreen, tmp_path_factory):
    """GLSL promises no precision for sin and cos. Most drivers give six digits."""
    frag = tmp_path_factory.mktemp("cosines") / "cos.frag"
    frag.write_text(
        "#pragma renderer linear\n"
        "void main() { gl_FragColor = vec4(vec3(cos(gl_FragCoord.x / 64.)), 1); }"
    )
    cosines = paper.linear(offscreen, paper.head_on(paper.square(), frag=frag, size=(64, 64)))[
        32, :, 0
    ]
    if np.abs(cosines - np.cos((np.arange(64) + 0.5) / 64)).max() > 5e-5:
        pytest.skip("the driver's cosines have fewer than five digits")


@pytest.fixture
def primitive_ids(offscreen):
    if not offscreen.renderer.gpu.numbers_primitives:
        pytest.skip("the driver has no working gl_PrimitiveID to tell a triangle by")


@pytest.fixture
def whole_opengl():
    """For a test that needs geometry shaders or instanced arrays, without saying so in a
    ShaderError.
    """
    if overstates_its_version():
        pytest.skip(
            "the driver lacks geometry shaders and instanced arrays, though it claims OpenGL 3.3"
        )


@pytest.fixture
def on_screen():
    """For a test that looks at a window's pixels."""
    if overstates_its_version():
        pytest.skip("Zink on SwiftShader leaves every window black")


@pytest.fixture
def our_part():
    """Return a process's stderr without what the driver said, or what we said of a call that it
    must have but lacks.
    """

    def of(stderr):
        theirs = [
            "ATTENTION: default value of option",
            "WARNING: Some incorrect rendering",
            "../../third_party/swift",
        ]
        theirs += ["warning: OpenGL reported"] if overstates_its_version() else []
        return "".join(
            line for line in stderr.splitlines(keepends=True) if not line.startswith(tuple(theirs))
        )

    return of


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run the command in this process, in an empty folder, and return its status, stdout and
    stderr.
    """
    monkeypatch.chdir(tmp_path)

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture(scope="session", autouse=True)
def _interruptible():
    """A background job ignores Ctrl+C, and nohup a hang-up.

    The processes that the tests interrupt would inherit it.
    """
    for name, handler in {"SIGINT": signal.default_int_handler, "SIGHUP": lambda *_: None}.items():
        if (number := getattr(signal, name, None)) and signal.getsignal(number) is signal.SIG_IGN:
            signal.signal(number, handler)
