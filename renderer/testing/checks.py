"""One frame against its references: compare, and then either update them or say what is wrong."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from renderer.errors import RendererError, RendererWarning, printable
from renderer.formats.files.atomic import replacing
from renderer.formats.overwriting import InputFiles
from renderer.headless.frame import Frame
from renderer.testing.comparison import Comparison
from renderer.testing.references import FOLDER, path_for
from renderer.testing.report import Failure, picture_path, remove_pictures, save_pictures
from renderer.testing.seal import holds, sealed
from renderer.testing.storable import lost_files
from renderer.testing.stored import Limits, about_drivers, compare_frames, read_frame


@dataclass
class Check:
    title: str
    stem: Path  # of the references
    shown_at: Path  # the stem of a failure's pictures
    limits: Limits
    per_driver: bool
    update: bool
    is_empty_by_mistake: Callable[[], bool]
    record: dict[str, list[Any]]  # for the summary of the run: "used", "written" and "failures"

    def run(self, frame: Frame) -> list[str]:
        """Return what is wrong.

        The picture's reference is a PNG, and the passes' an `.npz` file.
        """
        passes = {name: array for name, array in vars(frame).items() if name != "image"}
        parts = {".png": _with(frame, image=frame.image)} if "image" in vars(frame) else {}
        if passes and self._predates_numbers():
            warnings.warn(
                f"{self.title}: its reference is only a picture; "
                "`pytest --update-renders` stores the passes' numbers",
                RendererWarning,
                stacklevel=3,
            )
            parts = {".png": _with(frame, image=frame.picture())}
        elif passes:
            parts[".npz"] = _with(frame, **passes)
        return [problem for suffix, part in parts.items() if (problem := self._check(part, suffix))]

    def _predates_numbers(self) -> bool:
        """Tell whether all that is stored is a picture that records no driver."""
        picture = path_for(self.stem, ".png")
        if self.update or path_for(self.stem, ".npz").exists() or not picture.is_file():
            return False
        return not read_frame(picture).driver

    def _check(self, actual: Frame, suffix: str) -> str | None:
        shared = path_for(self.stem, suffix)
        own = path_for(self.stem, suffix, actual.driver) if self.per_driver else shared
        reference = own if self.update or own.exists() or not shared.exists() else shared
        # Which may lie among the references.
        textures = (path for path in actual.sources if FOLDER in path.parts)
        self.record["used"] += map(str, [own, shared, *textures])
        for name in vars(actual):
            remove_pictures(self._shown_at(name))

        if suffix == ".png" and holds(reference, actual.image):
            return None

        failed: dict[str, Comparison] = {}
        try:
            expected = read_frame(reference)
        except RendererError as error:
            lines = [str(error) if reference.exists() else f"there is no reference at {reference}"]
            change = "it could not be read" if reference.exists() else "new"
        else:
            comparisons = compare_frames(expected, actual, self.limits)
            failed = {
                name: comparison for name, comparison in comparisons.items() if not comparison
            }
            lines = [str(comparison) for comparison in failed.values()]
            lines += [
                f"{name}: the reference has no such pass"
                for name in vars(actual)
                if name not in comparisons
            ]
            if not lines and not (self.update and actual.driver and not expected.driver):
                return None
            change = (
                "; ".join(line.partition(", within")[0] for line in lines)
                or "alike, and now records its driver"
            )
            if expected.driver not in ("", actual.driver):
                change += printable(f"; it was drawn by {expected.driver}")
            lines += [*map(printable, about_drivers(expected, actual)), f"reference: {reference}"]

        refusal = self._why_not_store(actual)
        if self.update and not refusal:
            _store(actual, own)
            self.record["written"].append([str(own), change])
            return None
        advice = refusal or [
            "If that is right, make it the reference with `pytest --update-renders`."
        ]
        return "\n".join([*lines, self._show(actual, failed, "\n".join(lines)), *advice])

    def _why_not_store(self, actual: Frame) -> list[str]:
        if lost := lost_files(actual):
            return ["It cannot be the reference, since it was drawn without a file:", *lost]
        if self.is_empty_by_mistake():
            return [
                "It cannot be the reference, since it is empty. If it should be, say `empty=True`."
            ]
        return []

    def _show(self, actual: Frame, failed: dict[str, Comparison], problem: str) -> str:
        """Write the pictures of a failure, and return the line that leads to them."""
        names: list[Any] = list(failed or vars(actual))
        for name in names:
            stem = self._shown_at(name)
            if failed:
                save_pictures(failed[name], stem)
            else:
                actual.save(picture_path(stem, "actual"), name)
            title = self.title if name == "image" else f"{self.title} ({name})"
            self.record["failures"].append(list(Failure(title, problem, str(stem))))
        return f"this run drew: {picture_path(self._shown_at(names[0]), 'actual')}"

    def _shown_at(self, name: str) -> Path:
        return (
            self.shown_at
            if name == "image"
            else self.shown_at.with_name(f"{self.shown_at.name}@{name}")
        )


def _store(frame: Frame, path: Path) -> None:
    InputFiles(frame.sources).check(path)
    data = frame.encode(path.suffix)
    with replacing(path) as scratch:
        scratch.write_bytes(
            sealed(data, frame.image) if path.suffix == ".png" and frame.driver else data
        )


def _with(frame: Frame, **arrays: Any) -> Frame:
    """Return a frame of other arrays, with the same origin."""
    part = Frame(frame.sources, **arrays)
    part.driver, part.problems = frame.driver, frame.problems
    return part
