"""What the `assert_render` and `call_glsl` fixtures give a test."""

import os
import re
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pytest

from renderer.errors import RendererError
from renderer.formats.images.writer import save_picture
from renderer.formats.inputs import Source, as_scene
from renderer.headless.frame import Frame
from renderer.headless.offscreen import Offscreen
from renderer.scene.shaders import STAGES
from renderer.testing.comparison import TOLERANCE, Picture, as_picture, compare, read_picture
from renderer.testing.report import SIDES, Failure, picture_path, save_pictures

SIZE = 640, 360  # for a scene that sets none
_MAX_NAME = 100


class AssertRender:
    def __init__(self, request: pytest.FixtureRequest, folder: Path, failures: list[list[str]]) -> None:
        self._request, self._folder, self._failures = request, folder, failures
        self._unnamed = 0
        self._checked: set[Path] = set()

    def __call__(
        self,
        source: Source | Frame | Picture,
        name: str | None = None,
        *,
        tolerance: int = TOLERANCE,
        max_pixels: int = 0,
        exact: bool = False,
        **settings: Any,
    ) -> None:
        """Fail the test unless `source` looks like renders/MODULE/TEST.png beside it.

        `name` tells a test's pictures apart; without it they are numbered. `settings` replace the scene's.
        """
        __tracebackhide__ = True
        frame, config = self._frame(source, settings), self._request.config
        actual = frame.picture()
        self._unnamed += name is None
        label = f".{name}" if name is not None else f"-{self._unnamed}" if self._unnamed > 1 else ""
        reference = self._reference(label)
        # A name that comes twice is written once, and then compared.
        update = config.getoption("update_renders") and reference not in self._checked
        self._checked.add(reference)
        stem = self._folder / _from_root(reference.parents[2], config.rootpath) / reference.parent.name / reference.stem
        for side in SIDES:
            if picture_path(stem, side).is_file():
                picture_path(stem, side).unlink()

        try:
            expected = read_picture(reference)
        except RendererError as error:
            comparison, problem = None, str(error) if reference.exists() else f"there is no reference at {reference}"
        else:
            comparison = compare(expected, actual, tolerance=tolerance, max_pixels=max_pixels, exact=exact)
            problem = f"{comparison}\nreference: {reference}"
        if comparison:
            return
        if update:
            frame.save(reference)
            return
        if comparison is None:
            save_picture(actual, picture_path(stem, "actual"))
        else:
            save_pictures(comparison, stem)
        self._failures.append(list(Failure(self._request.node.nodeid + label, problem, str(stem))))
        raise AssertionError(
            f"{problem}\nthis run drew: {picture_path(stem, 'actual')}\n"
            "If that is right, make it the reference with `pytest --update-renders`."
        )

    def _frame(self, source: Source | Frame | Picture, settings: dict[str, Any]) -> Frame:
        if isinstance(source, Frame | np.ndarray):
            if settings:
                raise TypeError(f"{', '.join(settings)} cannot change a picture that is already drawn")
            return source if isinstance(source, Frame) else Frame(image=as_picture(source))
        folder = self._request.path.parent
        for key in settings.keys() & {*STAGES, "lighting"}:
            settings[key] = _beside(folder, settings[key])
        scene = as_scene(_beside(folder, source))
        offscreen: Offscreen = self._request.getfixturevalue("render_offscreen")
        return offscreen.render(scene.replace(**{"size": vars(scene).get("size", SIZE)} | settings))

    def _reference(self, label: str) -> Path:
        node, module = self._request.node, self._request.path
        classes = "".join(f"{parent.name}." for parent in node.listchain() if isinstance(parent, pytest.Class))
        name = classes + node.name + label
        safe = re.sub(r"[^\w.\[\]=+,-]", "_", name, flags=re.ASCII)[:_MAX_NAME]
        # Names that differ only in what was replaced, or in case, must still be two files on any system.
        chosen = node.name.partition("[")[2] + label
        if safe != name or chosen != chosen.lower():
            safe += f"~{zlib.crc32(name.encode(errors='replace')):08x}"
        return module.parent / "renders" / module.stem / f"{safe}.png"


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
        """Call a function of a GLSL file once for each row of the arguments, which broadcast as in NumPy.

        A struct is a dict. With `out` parameters, the result is a tuple that ends in their values.
        """
        from renderer.bundled import SHADERS
        from renderer.scene.scene import Scene
        from renderer.testing.calls import call

        __tracebackhide__ = True
        folders = [_beside(self._folder, folder) for folder in ([include] if isinstance(include, str) else include)]
        path = _beside(self._folder, file)
        path = Path(path if Path(path).exists() else _beside(SHADERS, file))
        scene = Scene(frag=path, include=folders, defines=defines or {}, parameters=uniforms or {})
        with self._offscreen.current() as gpu:
            return call(gpu, scene, function, arguments)


def _beside(folder: Path, value: Any) -> Any:
    """Return a path as seen from the test's folder if it is there, or else leave it to the working folder."""
    return folder / value if isinstance(value, str | os.PathLike) and (folder / value).exists() else value


def _from_root(folder: Path, root: Path) -> Path:
    return folder.relative_to(root if folder.is_relative_to(root) else folder.anchor)
