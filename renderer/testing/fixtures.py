"""What the `assert_render` and `call_glsl` fixtures give a test."""

import os
import re
import warnings
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from renderer.errors import OpenGLError, RendererWarning
from renderer.formats.inputs import Source
from renderer.gpu.context import driver_of
from renderer.gpu.user_context import Context, raise_pending_errors
from renderer.headless.frame import RENDERING_VERSION, Frame, OutputName, PassName, pass_for
from renderer.headless.offscreen import Offscreen
from renderer.headless.opening import as_scene, open_files
from renderer.headless.overrides import with_overrides
from renderer.headless.variants import Names
from renderer.scene.scene import Scene
from renderer.testing.checks import Check, Record
from renderer.testing.comparison import RTOL, TOLERANCE
from renderer.testing.devices import Devices
from renderer.testing.given import given_frame, is_picture_file
from renderer.testing.origins import Provenance
from renderer.testing.references import driver_of_reference, stem_for
from renderer.testing.storable import is_blank
from renderer.testing.stored import Limits

if TYPE_CHECKING:
    from renderer.testing.given import Given

SIZE = 640, 360  # for a scene that sets none
_NEVER_FILES = ("define", "defines", "bind")
_FILE_AND_LINE = re.compile(r"(.+?)(:\s*\d+\s*:.*)")  # FILE, and then :LINE:EXPRESSION


class AssertRender:
    def __init__(
        self,
        request: pytest.FixtureRequest,
        devices: Devices,
        own_context: Callable[[], Context | None],
        failures: Path,
        record: Record,
    ) -> None:
        self._request = request
        self._devices = devices
        self._own_context = own_context
        self._failures, self._record = failures, record
        self._draws_by_us = "render_offscreen" in request.fixturenames
        self._unnamed = 0
        self._checked: set[Path] = set()

    def __call__(
        self,
        source: "Source | Given",
        name: str | None = None,
        *,
        tolerance: int = TOLERANCE,
        rtol: float = RTOL,
        max_pixels: int = 0,
        exact: bool = False,
        empty: bool = False,
        per_driver: bool = False,
        **settings: Any,
    ) -> None:
        """Fail the test unless a picture is like its reference, `renders/MODULE/TEST.png`.

        Args:
            source: A scene, a mesh or the path of either; a `Frame`; or a picture that your own
                code drew, as a moderngl framebuffer or texture, an array, a Pillow image or a path.
            name: Tells a test's pictures apart. Without it they are numbered.
            tolerance: The levels of 255 by which a pixel may be off.
            rtol: The relative difference that is allowed in a pass or an array of numbers.
            max_pixels: How many pixels may be part of a change.
            exact: Count every difference.
            empty: The picture should show nothing.
            per_driver: Keep a reference for each driver.
            **settings: The command's options by name. `passes` checks those as well as the picture,
                and `pass_name` checks one in its place.
        """
        __tracebackhide__ = True
        node, config = self._request.node, self._request.config
        label = self._label(name)
        stem = stem_for(node, label)
        reference_driver = "" if per_driver else driver_of_reference(stem)
        with warnings.catch_warnings():
            if empty:
                warnings.filterwarnings("ignore", "the picture is empty", RendererWarning)
            frame, is_empty = self._draw(source, reference_driver, settings)
        if empty and not is_empty():
            raise AssertionError("the test says `empty=True`, and something was drawn")
        failures = self._failures / _from_root(node.path.parent, config.rootpath)
        check = Check(
            title=node.nodeid + label,
            stem=stem,
            shown_at=failures / node.path.stem / stem.name,
            limits=Limits(tolerance, rtol, max_pixels, exact),
            is_a_file=is_picture_file(source),
            per_driver=per_driver,
            # A name that comes twice is written once, and then compared.
            update=config.getoption("update_renders") and stem not in self._checked,
            is_empty_by_mistake=lambda: not empty and is_empty(),
            record=self._record,
        )
        self._checked.add(stem)
        if problems := check.run(frame):
            raise AssertionError("\n\n".join(problems))

    def _label(self, name: str | None) -> str:
        """Return what follows the test's name in its reference's."""
        if name is not None:
            return f".{name}"
        self._unnamed += 1
        return f"-{self._unnamed}" if self._unnamed > 1 else ""

    @property
    def _offscreen(self) -> Offscreen:
        offscreen: Offscreen = self._request.getfixturevalue("render_offscreen")
        return offscreen

    def _draw(
        self, source: object, reference_driver: str, settings: dict[str, Any]
    ) -> tuple[Frame, Callable[[], bool]]:
        """Return the frame, and what tells whether it shows nothing."""
        __tracebackhide__ = True
        if ctx := self._own_context():
            raise_pending_errors(ctx)  # before a picture that lacks something becomes a reference
        folder = self._request.path.parent
        source = _beside(folder, source)
        if (given := given_frame(source)) is not None:
            if settings:
                raise TypeError(
                    f"{', '.join(settings)} cannot change a picture that is already drawn"
                )
            if given is not source and not given.driver:
                given.driver, given.rendering = self._origin_of_own_pictures()
            return given, lambda: is_blank(given)

        offscreen = self._devices.offscreen_for(reference_driver, self._offscreen)
        found = {
            name: it if name in _NEVER_FILES else _files_beside(folder, name, it)
            for name, it in settings.items()
        }
        frame, scene = _draw_scene(offscreen, source, **found)
        return frame, lambda: is_blank(frame) or _hides_its_objects(offscreen, scene)

    def _origin_of_own_pictures(self) -> Provenance:
        """An array does not say what drew it, so that is told from the test's fixtures."""
        if ctx := self._own_context():
            return Provenance(driver_of(ctx))
        try:
            return Provenance(
                self._offscreen.driver, RENDERING_VERSION if self._draws_by_us else None
            )
        except OpenGLError:
            return Provenance()


def _draw_scene(
    offscreen: Offscreen,
    source: Any,
    /,
    passes: PassName | Iterable[PassName] = (),
    pass_name: OutputName = "color",
    compare: Names | None = None,
    **settings: Any,
) -> tuple[Frame, Scene]:
    # The option's own name, which is a keyword in Python.
    pass_name = settings.pop("pass", pass_name)
    if isinstance(source, str | os.PathLike):
        assets = Scene.parse("assets", settings.get("assets", ()))
        source = open_files([Path(source)], assets, include=settings.get("include", ()))
    scene = as_scene(source)
    scene = with_overrides(scene, **{"size": vars(scene).get("size", SIZE)} | settings)
    if compare is not None:
        from renderer.headless.compare import compare as compare_variants

        return compare_variants(scene, compare, offscreen=offscreen), scene
    if (alone := pass_for(".png", pass_name)) != "image":
        return offscreen.render_only(scene, alone), scene
    return offscreen.render(scene, passes), scene


def _hides_its_objects(offscreen: Offscreen, scene: Scene) -> bool:
    """A floor, a grid or a sky still shows when the model does not."""
    return bool(scene.objects) and not offscreen.render_only(scene, "id").id.any()


class CallGlsl:
    def __init__(self, offscreen: Offscreen, folder: Path) -> None:
        self._offscreen, self._folder = offscreen, folder

    def __call__(
        self,
        file: str | os.PathLike[str],
        function: str,
        *arguments: Any,
        uniforms: Mapping[str, Any] | None = None,
        defines: Mapping[str, Any] | None = None,
        include: Iterable[str | os.PathLike[str]] = (),
    ) -> Any:
        """Run a GLSL function once for each row of the arguments, and return its results.

        With `out` parameters, the result is a tuple that ends in their values.

        Args:
            file: The shader. It is looked for beside the test, in the working folder, and among the
                bundled shaders.
            function: The name of a function or a macro, or an overload such as "twice(vec3)".
            *arguments: Arrays, which broadcast as in NumPy. A struct is a dict.
            uniforms: Values for the file's uniforms.
            defines: Macros.
            include: More folders that `#include` searches.
        """
        from renderer.bundled import SHADERS
        from renderer.testing.calls.run import ShaderFile

        __tracebackhide__ = True
        include = [include] if isinstance(include, str) else include
        folders = [_beside(self._folder, folder) for folder in include]
        path = _beside(self._folder, file)
        path = Path(path if Path(path).exists() else _beside(SHADERS, file))
        scene = Scene(frag=path, include=folders, defines=defines or {}, parameters=uniforms or {})
        with self._offscreen.current() as gpu:
            return ShaderFile(gpu, scene).call(function, arguments)


def _beside(folder: Path, value: Any) -> Any:
    """Return a path as seen from the test's folder if it is there, or else leave it to the working
    folder.
    """
    if isinstance(value, str | os.PathLike) and os.path.exists(folder / value):  # noqa: PTH110
        return folder / value
    return value


def _files_beside(folder: Path, name: str, value: Any) -> Any:
    """Do the same for the files anywhere in a setting.

    A bare word is a file only where a folder is meant.
    """
    is_list = isinstance(value, list | tuple)
    if is_list and all(isinstance(item, str | os.PathLike) for item in value):
        return [_files_beside(folder, name, item) for item in value]
    if isinstance(value, dict):
        return {key: _files_beside(folder, name, item) for key, item in value.items()}
    if name == "watch" and isinstance(value, str) and (place := _FILE_AND_LINE.match(value)):
        return f"{_beside(folder, place[1])}{place[2]}"
    if name == "buffers" and is_list:
        return [
            {**item, "frag": _beside(folder, item.get("frag"))} if isinstance(item, dict) else item
            for item in value
        ]
    is_word = isinstance(value, str) and not (
        Path(value).suffix or "/" in value or name in ("include", "assets")
    )
    return value if is_word else _beside(folder, value)


def _from_root(folder: Path, root: Path) -> Path:
    return folder.relative_to(root if folder.is_relative_to(root) else folder.anchor)
