"""Many inputs, a picture each. Workers only draw and encode; every file is written here."""

import contextlib
import functools
import itertools
import os
import warnings
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from dataclasses import dataclass, field
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any

from renderer.cores import CORES
from renderer.errors import RendererError, RendererWarning, SettingError, printable
from renderer.formats.files.progress import counted
from renderer.formats.images.writer import PICTURE_SUFFIXES
from renderer.formats.overwriting import InputFiles
from renderer.glsl.roles import holds_shaders
from renderer.glsl.source import shown
from renderer.gpu.choice import Device
from renderer.headless.batch_files import plan_files, save_contact_sheet
from renderer.headless.batch_inputs import Inputs, sort_inputs
from renderer.headless.batch_job import Drawn, NoContextError, Recipe, draw, foresee
from renderer.headless.fingerprints import Fingerprints
from renderer.headless.frame import SUFFIXES, OutputName, pass_for
from renderer.headless.labels import labels_by_folder, labels_for
from renderer.headless.outputs import Output, OutputFolder
from renderer.headless.workers import Workers
from renderer.scene.fields import FileLike
from renderer.scene.scene import Scene

if TYPE_CHECKING:
    from renderer.headless.marks import Mark

_MAX_DEFAULT_JOBS = 8  # each holds a mesh and a context
SHADER_TIMEOUT = 30  # seconds
_AHEAD = 1024  # jobs handed over and not yet written


@dataclass
class Batch:
    """What became of each input of `render_batch`.

    Attributes:
        pictures: Each input's picture, in the order given. Those that were kept are included.
        failures: The message of each input that failed.
        labels: For every input, the name that tells it from the others.
        passed_over: The files in the given folders that nothing read.
        reference: The picture that `distances` measures from.
    """

    pictures: dict[Path, Path] = field(default_factory=dict)
    failures: dict[Path, str] = field(default_factory=dict)
    labels: dict[Path, str] = field(default_factory=dict)
    passed_over: list[Path] = field(default_factory=list)
    reference: Path | None = None
    # Of each shader, if there is a reference; and the reference's own, if that is a shader.
    marks: dict[Path, "Mark"] = field(default_factory=dict, repr=False)
    reference_mark: "Mark | None" = field(default=None, repr=False)
    # What was read, and must not be replaced.
    sources: InputFiles = field(default_factory=InputFiles, repr=False)


def render_batch(
    inputs: Inputs,
    folder: str | os.PathLike[str],
    *,
    format: str = "png",
    pass_name: OutputName = "color",
    scene: str | os.PathLike[str] | None = None,
    edit: Callable[[Scene], object] | None = None,
    sheet: str | os.PathLike[str] | None = None,
    reference: str | os.PathLike[str] | None = None,
    timeout: float | None = None,
    resume: bool = False,
    executor: Executor | None = None,
    jobs: int | None = None,
    device: Device = None,
    on_failure: Callable[[str], object] | None = None,
    **settings: Any,
) -> Batch:
    """Draw a picture of each input into a folder, and return what became of each.

    An input that fails is listed in the result, and the rest go on. A picture that would replace a
    file that any input reads is such a failure. Workers import the calling script, so call this
    under `if __name__ == "__main__":`.

    Args:
        inputs: Models, scene files, shaders, or folders of them. Shaders are drawn on the models
            that are given with them.
        folder: Where the pictures go.
        format: The files' suffix, such as "png", "jpg" or "npz".
        pass_name: A pass to write in place of the picture.
        scene: A scene file to put each model in.
        edit: A picklable function that may change each scene, after `settings` are assigned.
        sheet: A path for a labelled contact sheet.
        reference: A picture, or one more shader, for `distances` to measure from.
        timeout: The seconds after which an input is stopped. By default that is 30 for a shader,
            and never for a model.
        resume: Keep the pictures that were made from the same files and settings.
        executor: Does the work in place of our own processes, as Dask's can on other machines.
        jobs: The number of our own processes. By default it is one for each core, up to 8.
        device: As for `Offscreen`.
        on_failure: Called with each failure's message as it comes.
        **settings: Any settings of a `Scene`.
    """
    suffix = f".{format.lower().removeprefix('.')}"
    _check_files(suffix, sheet, reference)
    _check_workers(jobs, timeout, executor)
    settings = {name: Scene.parse(name, value) for name, value in settings.items()}
    folder = Path(folder)
    sheet = Path(sheet) if sheet else None
    reference = Path(reference) if reference else None
    each, shared, others, partners = sort_inputs(inputs, reference)
    if scene:
        shared = [Path(scene), *shared]
    recipe = Recipe(
        suffix=suffix,
        pass_name=pass_for(suffix, pass_name),
        shared=tuple(path.absolute() for path in shared),
        settings=settings,
        edit=edit,
        device=device,
        partners=partners,
    )
    targets = plan_files(each, folder, suffix, sheet)
    if any(map(holds_shaders, each)):
        timeout = timeout or SHADER_TIMEOUT
        recipe = recipe._replace(marks=bool(reference))

    # A new folder has nothing to replace and nothing to keep, so then the inputs need no skimming.
    has_files = any(folder.glob("*")) or (sheet and sheet.exists())
    foreseen = {path: foresee(recipe, path.absolute()) for path in targets} if has_files else {}
    read = InputFiles(source for sources in foreseen.values() for source in sources)
    read.add([reference] if reference else [])
    if sheet:
        read.check(sheet)
    folder.mkdir(parents=True, exist_ok=True)

    batch = Batch(labels=_labels(targets, reference), sources=read)
    outputs = OutputFolder(folder, read, resume=resume, hold_back=not recipe.is_foreseeable)
    with contextlib.closing(outputs):
        recording_failure = functools.partial(_recording_failure, batch, on_failure)
        waiting = _still_to_draw(recipe, targets, foreseen, outputs, recording_failure)
        count = max(1, min(jobs or min(CORES, _MAX_DEFAULT_JOBS), len(waiting)))
        with (
            contextlib.nullcontext(executor) if executor else Workers(count, timeout) as pool,
            contextlib.closing(_finished(pool, recipe, waiting)) as finished,
        ):
            for path, future in counted(finished, "file", len(waiting)):
                _raise_if_fatal(future, own_workers=not executor)
                with recording_failure(path):
                    _store(future, targets[path], outputs)
                    if mark := future.result().mark:
                        batch.marks[path] = mark
        input_of = {target: path for path, target in targets.items()}
        for output in outputs.release():
            with recording_failure(input_of[output.path]):
                outputs.write(output)
    batch.pictures = {
        path: target for path, target in targets.items() if path not in batch.failures
    }
    made = InputFiles([*targets.values(), *([sheet] if sheet else [])])
    batch.passed_over = [
        path for path in others if not (read.replaced_by(path) or made.replaced_by(path))
    ]
    if reference and holds_shaders(reference):
        batch.reference = batch.pictures.get(each[0])
        batch.reference_mark = batch.marks.get(each[0])
    else:
        batch.reference = reference
    if sheet and targets:
        read.check(sheet)
        tiles = [
            (label, batch.pictures.get(path) or batch.failures[path])
            for path, label in batch.labels.items()
        ]
        save_contact_sheet(tiles, sheet)
    return batch


def _check_files(suffix: str, sheet: FileLike | None, reference: FileLike | None) -> None:
    if suffix not in SUFFIXES:
        formats = ", ".join(known[1:] for known in SUFFIXES)
        raise SettingError(f"format = {suffix[1:]!r}: expected one of {formats}")
    if sheet and not {suffix, Path(sheet).suffix.lower()} <= set(PICTURE_SUFFIXES):
        raise SettingError("a contact sheet is a PNG, JPEG or WebP picture, made of others")
    if reference and suffix not in (".png", ".webp"):
        raise SettingError("a reference is compared with PNG or WebP pictures, which lose nothing")
    if reference and not Path(reference).is_file():
        raise SettingError(f"{reference}: no such file, for the reference")


def _check_workers(jobs: int | None, timeout: float | None, executor: Executor | None) -> None:
    if jobs is not None and not 1 <= jobs <= 1024:
        raise SettingError("jobs: expected a number from 1 to 1024")
    if timeout is not None and (executor or not 0 < timeout <= 10**6):
        raise SettingError(
            "timeout: expected from 0 to a million seconds, and no executor, "
            "whose jobs cannot be stopped"
        )


def _labels(targets: dict[Path, Path], reference: Path | None) -> dict[Path, str]:
    """A reference that is a shader comes first. Its name should not lengthen the other labels."""
    paths = list(targets)
    if reference and holds_shaders(reference):
        return {paths[0]: "reference"} | labels_by_folder(paths[1:])
    return labels_for(paths)


def _still_to_draw(
    recipe: Recipe,
    targets: dict[Path, Path],
    foreseen: dict[Path, set[Path]],
    outputs: OutputFolder,
    recording_failure: Callable[[Path], contextlib.AbstractContextManager[None]],
) -> dict[Path, str | None]:
    """Return the inputs for workers, each with the fingerprint that would keep its picture."""
    waiting: dict[Path, str | None] = {}
    fingerprints = Fingerprints()
    for path, target in targets.items():
        with recording_failure(path):
            outputs.inputs.check(target)
            resumable = outputs.resumable(target)
            can_tell = resumable and recipe.is_foreseeable and path in foreseen and not recipe.marks
            if not (can_tell and resumable == fingerprints.of(recipe.describe(), foreseen[path])):
                waiting[path] = resumable
    return waiting


def _finished(
    pool: Executor, recipe: Recipe, waiting: dict[Path, str | None]
) -> Generator[tuple[Path, Future[Drawn]], None, None]:
    """Yield each job as it ends. Closing this cancels the rest."""
    paths = iter(waiting)
    ended: SimpleQueue[Future[Drawn]] = SimpleQueue()
    running: dict[Future[Drawn], Path] = {}
    try:
        while True:
            for path in itertools.islice(paths, _AHEAD - len(running)):
                try:
                    future = pool.submit(draw, recipe, path.absolute(), waiting[path])
                except BrokenExecutor as error:
                    future = Future()
                    future.set_exception(error)
                running[future] = path
                future.add_done_callback(ended.put)
            if not running:
                return
            future = ended.get()
            yield running.pop(future), future
    finally:
        for future in running:
            future.cancel()


def _store(future: Future[Drawn], target: Path, outputs: OutputFolder) -> None:
    drawn = future.result()
    outputs.inputs.add(drawn.sources)
    for text in drawn.warnings:
        warnings.warn(text, RendererWarning, stacklevel=3)
    if drawn.error:
        raise drawn.error
    if drawn.data is not None:
        outputs.write(Output(target, drawn.data, drawn.fingerprint))


def _raise_if_fatal(future: Future[Drawn], own_workers: bool) -> None:
    """Raise a job's error if every other job would have it too."""
    error = None if future.cancelled() else future.exception()
    if isinstance(error, NoContextError):
        raise error
    if isinstance(error, BrokenExecutor) and own_workers:
        raise RendererError(str(error))


@contextlib.contextmanager
def _recording_failure(
    batch: Batch, on_failure: Callable[[str], object] | None, path: Path
) -> Iterator[None]:
    """Count an error as the failure of one input, and go on."""
    try:
        yield
    except Exception as error:
        batch.failures[path] = _explain(path, error)
        if on_failure:
            on_failure(batch.failures[path])


def _explain(path: Path, error: BaseException) -> str:
    message = str(error) if isinstance(error, RendererError) else printable(repr(error))
    # The worker was given the whole path.
    for spelling in (printable(path.absolute()), shown(path.absolute())):
        if message.startswith(f"{spelling}:"):
            return printable(path) + message.removeprefix(spelling)
    return f"{printable(path)}: {message}"
