"""One frame against its references: compare, and then either update them or say what is wrong."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypedDict

from renderer.errors import RendererError, RendererWarning, SettingError, printable
from renderer.formats.files.atomic import replacing
from renderer.formats.overwriting import InputFiles
from renderer.headless.frame import Frame
from renderer.headless.pass_pictures import picture_of
from renderer.testing.comparison import Comparison, hides_color
from renderer.testing.origins import Leniency, Provenance, about_origins, leniency
from renderer.testing.references import FOLDER, path_for
from renderer.testing.report import (
    picture_path,
    remove_pictures,
    save_actual,
    save_pictures,
)
from renderer.testing.seal import holds, sealed
from renderer.testing.storable import lost_files
from renderer.testing.stored import Limits, compare_frames, origin_of, read_frame


class Record(TypedDict):
    """What a test leaves for the summary, as plain data that pytest-xdist can send."""

    used: list[str]  # the paths of references
    written: list[tuple[str, str]]  # a reference's path, and how it has changed
    lenient: list[str]  # the reasons
    failures: list[tuple[str, str, str]]  # each as a Failure


@dataclass
class Check:
    title: str
    stem: Path  # of the references
    shown_at: Path  # the stem of a failure's pictures
    limits: Limits
    is_a_file: bool  # the test gave a picture's path
    per_driver: bool
    update: bool
    is_empty_by_mistake: Callable[[], bool]
    record: Record

    def run(self, frame: Frame) -> list[str]:
        """Return what is wrong.

        The picture's reference is a PNG, and the passes' an `.npz` file.
        """
        passes = {name: array for name, array in vars(frame).items() if name != "image"}
        parts = {".png": _with(frame, image=frame.image)} if "image" in vars(frame) else {}
        if passes and "values" not in passes and self._predates_numbers():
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
        return not Provenance.of_file(picture).driver

    def _check(self, actual: Frame, suffix: str) -> str | None:
        shared = path_for(self.stem, suffix)
        own = path_for(self.stem, suffix, actual.driver) if self.per_driver else shared
        reference = own if self.update or own.exists() or not shared.exists() else shared
        # Which may lie among the references.
        textures = (path for path in actual.sources if FOLDER in path.parts)
        self.record["used"] += map(str, [own, shared, *textures])
        for name in vars(actual) if self.shown_at.parent.is_dir() else ():
            remove_pictures(self._shown_at(name))

        if self.is_a_file and InputFiles(actual.sources).replaced_by(reference):
            return f"{reference} is this test's own reference, so it could never differ"

        recorded = Provenance.of_file(reference)
        drawn_by = origin_of(actual)
        lenient = leniency(recorded, drawn_by)
        try:
            failed, lines = self._differences(reference, actual)
        except SettingError:
            raise
        except RendererError as error:
            failed, lenient = {}, None
            lines = [str(error) if reference.exists() else f"there is no reference at {reference}"]
            change = "it could not be read" if reference.exists() else "new"
        else:
            is_renewed = self.update and lenient and lenient.is_mended_by_updating
            if not (lines or is_renewed):
                self._count_if_lenient(lenient)
                return None
            change = _change(lines, recorded, drawn_by)
            lines += [*map(printable, about_origins(recorded, drawn_by)), f"reference: {reference}"]

        refusal = self._why_not_store(actual)
        if self.update and not refusal:
            _store(actual, own)
            if suffix == ".png" and hides_color(actual.image):
                change += "; its alpha hides colours from a viewer, and they are compared too"
            self.record["written"].append((str(own), change))
            return None
        self._count_if_lenient(lenient)
        advice = refusal or _advice(lenient)
        return "\n".join([*lines, self._show(actual, failed, "\n".join(lines)), *advice])

    def _differences(
        self, reference: Path, actual: Frame
    ) -> tuple[dict[str, Comparison], list[str]]:
        """Return the comparisons that failed, and a line for everything that is wrong."""
        if reference.suffix == ".png" and holds(reference, actual.image):
            return {}, []
        comparisons = compare_frames(read_frame(reference), actual, self.limits)
        failed = {name: comparison for name, comparison in comparisons.items() if not comparison}
        missing = (name for name in vars(actual) if name not in comparisons)
        return failed, [
            *map(str, failed.values()),
            *(f"{name}: the reference has no such pass" for name in missing),
        ]

    def _count_if_lenient(self, lenient: Leniency | None) -> None:
        if lenient and not self.limits.exact:
            self.record["lenient"].append(lenient.value)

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
        names = list(failed or vars(actual))
        for name in names:
            stem = self._shown_at(name)
            if failed:
                save_pictures(failed[name], stem)
            else:
                save_actual(picture_of(name, getattr(actual, name)), stem)
            title = self.title if name == "image" else f"{self.title} ({name})"
            self.record["failures"].append((title, problem, str(stem)))
        return f"this run drew: {picture_path(self._shown_at(names[0]), 'actual')}"

    def _shown_at(self, name: str) -> Path:
        if name == "image":
            return self.shown_at
        return self.shown_at.with_name(f"{self.shown_at.name}@{name}")


def _change(problems: list[str], recorded: Provenance, drawn_by: Provenance) -> str:
    """Say in one line how a new reference differs from the one that it replaces."""
    change = "; ".join(problem.partition(", within")[0] for problem in problems) or "alike"
    if not recorded.driver:
        return change if problems else "alike, and now records its driver"
    if recorded.driver != drawn_by.driver:
        return printable(f"{change}; it was drawn by {recorded.driver}")
    if leniency(recorded, drawn_by):
        return f"{change}; it was drawn by another release of renderer"
    return change


def _advice(lenient: Leniency | None) -> list[str]:
    lines = ["If that is right, make it the reference with `pytest --update-renders`."]
    if lenient in (Leniency.OTHER_DRIVER, Leniency.OLDER_DRIVER, Leniency.UNRECORDED):
        lines.append("If it is only the drivers that differ, `per_driver=True` keeps one for each.")
    return lines


def _store(frame: Frame, path: Path) -> None:
    InputFiles(frame.sources).check(path)
    data = frame.encode(path.suffix)
    if path.suffix == ".png" and frame.driver:
        data = sealed(data, frame.image)
    with replacing(path) as scratch:
        scratch.write_bytes(data)


def _with(frame: Frame, **arrays: Any) -> Frame:
    """Return a frame of other arrays, with the same origin."""
    part = Frame(frame.sources, **arrays)
    part.driver = frame.driver
    part.rendering = frame.rendering
    part.problems = frame.problems
    return part
