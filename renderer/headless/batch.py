"""Many inputs, a picture each. Workers only draw and encode; every file is written here."""

import contextlib
import itertools
import os
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor, Executor, Future
from dataclasses import dataclass, field
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from renderer.cores import CORES
from renderer.errors import RendererError, SettingError, printable
from renderer.formats.atomic import replacing
from renderer.formats.progress import counted
from renderer.headless.batch_files import Inputs, plan_files, save_contact_sheet
from renderer.headless.batch_job import Drawn, NoContextError, Recipe, draw
from renderer.headless.frame import SUFFIXES, pass_for
from renderer.headless.workers import Workers
from renderer.scene.scene import Scene

_MAX_DEFAULT_JOBS = 8  # each holds a mesh and a context
_AHEAD = 1024  # jobs handed over and not yet written


@dataclass
class Batch:
    """What became of each input."""

    pictures: dict[Path, Path] = field(default_factory=dict)  # in the order given, those that were kept included
    failures: dict[Path, str] = field(default_factory=dict)


def render_batch(
    inputs: Inputs,
    folder: str | os.PathLike[str],
    *,
    format: str = "png",
    pass_name: str = "color",
    scene: str | os.PathLike[str] | None = None,
    edit: Callable[[Scene], object] | None = None,
    sheet: str | os.PathLike[str] | None = None,
    resume: bool = False,
    executor: Executor | None = None,
    jobs: int | None = None,
    device: int | None = None,
    on_failure: Callable[[str], object] | None = None,
    **settings: Any,
) -> Batch:
    """Draw each mesh or scene file, and each mesh under any folder among `inputs`, into `folder`.

    Each mesh is added to the `scene` file if one is given. Then `settings` are assigned, and `edit` is
    called. The work is done by `executor`, or else by `jobs` spawned processes. An input that fails is
    passed to `on_failure` and listed in the result, and the rest go on.
    """
    suffix = f".{format.lower().removeprefix('.')}"
    if suffix not in SUFFIXES:
        raise SettingError(f"format = {format!r}: expected one of {', '.join(known[1:] for known in SUFFIXES)}")
    if sheet and (suffix == ".npy" or Path(sheet).suffix.lower() not in set(SUFFIXES) - {".npy"}):
        raise SettingError("a contact sheet is a PNG, JPEG or WebP picture, made of others")
    if jobs is not None and not 1 <= jobs <= 1024:
        raise SettingError("jobs: expected a number from 1 to 1024")
    settings = {name: Scene.parse(name, value) for name, value in settings.items()}
    stage = Path(scene).absolute() if scene else None
    recipe = Recipe(suffix, pass_for(suffix, pass_name), stage, settings, edit, device)
    targets = plan_files(inputs, Path(folder), suffix, Path(sheet) if sheet else None)
    waiting = [path for path, target in targets.items() if not (resume and _is_newer(target, path))]
    Path(folder).mkdir(parents=True, exist_ok=True)

    batch, read = Batch(), set[Path]()
    count = max(1, min(jobs or min(CORES, _MAX_DEFAULT_JOBS), len(waiting)))
    with (
        contextlib.nullcontext(executor) if executor else Workers(count) as pool,
        contextlib.closing(_finished(pool, recipe, waiting)) as finished,
    ):
        for path, future in counted(finished, "file", len(waiting)):
            try:
                _store(future.result(), targets[path], read)
            except NoContextError:
                raise
            except BrokenExecutor as error:
                if not executor:
                    raise RendererError(str(error)) from None
                batch.failures[path] = _explain(path, error)
            except Exception as error:
                batch.failures[path] = _explain(path, error)
            if on_failure and path in batch.failures:
                on_failure(batch.failures[path])
    batch.pictures = {path: target for path, target in targets.items() if path not in batch.failures}
    if sheet and batch.pictures:
        save_contact_sheet(list(batch.pictures.values()), Path(sheet))
    return batch


def _finished(
    pool: Executor, recipe: Recipe, paths: Iterable[Path]
) -> Generator[tuple[Path, Future[Drawn]], None, None]:
    """Yield each job as it ends. Closing this cancels the rest."""
    paths, ended = iter(paths), SimpleQueue[Future[Drawn]]()
    running: dict[Future[Drawn], Path] = {}
    try:
        while True:
            for path in itertools.islice(paths, _AHEAD - len(running)):
                try:
                    future = pool.submit(draw, recipe, path.absolute())
                except BrokenExecutor as error:
                    (future := Future()).set_exception(error)
                running[future] = path
                future.add_done_callback(ended.put)
            if not running:
                return
            future = ended.get()
            yield running.pop(future), future
    finally:
        for future in running:
            future.cancel()


def _store(drawn: Drawn, target: Path, read: set[Path]) -> None:
    read.update(source.resolve() for source in drawn.sources)
    if target.resolve() in read:
        raise RendererError(f"its picture would replace the texture {target}; choose another folder")
    with replacing(target) as scratch:
        scratch.write_bytes(drawn.data)


def _is_newer(target: Path, source: Path) -> bool:
    return target.is_file() and source.is_file() and target.stat().st_mtime_ns >= source.stat().st_mtime_ns


def _explain(path: Path, error: BaseException) -> str:
    message = str(error) if isinstance(error, RendererError) else printable(repr(error))
    rest = message.removeprefix(f"{printable(path.absolute())}:")  # the worker was given the whole path
    return f"{printable(path)}: {message}" if rest == message else f"{printable(path)}:{rest}"
