"""Writing the many files of a batch or a sequence into one folder."""

import pickle
import tempfile
import threading
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

from renderer.errors import RendererWarning
from renderer.formats.files.atomic import replacing
from renderer.formats.overwriting import InputFiles
from renderer.headless.journal import Journal


class Output(NamedTuple):
    path: Path
    data: bytes
    fingerprint: str  # of what it was made from; empty if that is not certain


class OutputFolder:
    """Writes files from any thread, but never over `inputs`. It knows which `resume` may keep.

    Where a function of the user's makes each scene, what the last one reads is not known until it
    is made. Then, with `hold_back`, a file that would replace another waits for the end of the run.
    """

    def __init__(self, folder: Path, inputs: InputFiles, *, resume: bool, hold_back: bool) -> None:
        self.inputs = inputs
        self._folder = folder
        self._resume = resume
        self._hold_back = hold_back
        self._journal = Journal(folder)
        self._lock = threading.Lock()
        # A file with no name, which even a kill cannot leave behind.
        self._held: IO[bytes] | None = None
        if resume and not self._journal.is_writable:
            message = (
                f"{self._journal.path}: cannot write it, "
                "so the next resume will draw these pictures again"
            )
            warnings.warn(message, RendererWarning, stacklevel=3)

    def resumable(self, path: Path) -> str | None:
        """Return the fingerprint for which a file may be kept as it is, if there is one."""
        return self._journal.fingerprint_of(path) if self._resume else None

    def write(self, output: Output) -> None:
        self.inputs.check(output.path)
        if self._hold_back and output.path.exists():
            with self._lock:
                self._held = self._held or tempfile.TemporaryFile(dir=self._folder)  # noqa: SIM115
                pickle.dump(output, self._held)
            return
        with self._lock:  # first, so that an interrupt leaves no picture without its line
            self._journal.record(*output)
        with replacing(output.path) as scratch:
            scratch.write_bytes(output.data)

    def release(self) -> Iterator[Output]:
        """Yield what was held back, to be written now that every input is known."""
        self._hold_back = False
        if self._held:
            end = self._held.tell()
            self._held.seek(0)
            while self._held.tell() < end:
                yield pickle.load(self._held)

    def close(self) -> None:
        if self._held:
            self._held.close()
