"""Running a slow load off the main thread."""

import threading
import time
from collections.abc import Callable

from renderer.errors import RendererError
from renderer.formats.files.progress import Progress

Finish = Callable[[], None]  # puts what was loaded in place, on the main thread


class _Cancelled(BaseException):
    """Not an Exception, so that no reader takes it for a fault in its file."""


class Load:
    def __init__(
        self, label: str, work: Callable[[Progress], Finish], wake: Callable[[], None]
    ) -> None:
        self.label, self.fraction = label, 0.0
        self.outcome: Finish | RendererError | None = None
        self._cancelled = False
        self._started = time.monotonic()
        self._thread = threading.Thread(target=self._run, args=(work, wake), daemon=True)
        self._thread.start()

    @property
    def is_slow(self) -> bool:
        """Whether it is worth showing its progress."""
        return time.monotonic() - self._started > 0.15

    def wait(self, seconds: float) -> None:
        self._thread.join(seconds)

    def cancel(self) -> None:
        """Stop it at its next report of progress."""
        self._cancelled = True

    def _run(self, work: Callable[[Progress], Finish], wake: Callable[[], None]) -> None:
        try:
            self.outcome = work(self._advance)
        except _Cancelled:
            return
        except RendererError as error:
            self.outcome = error
        except Exception as error:  # whatever a file does to a reader, the window stays open
            self.outcome = RendererError(f"{self.label}: {error!r}")
        wake()

    def _advance(self, fraction: float) -> None:
        if self._cancelled:
            raise _Cancelled
        self.fraction = fraction
