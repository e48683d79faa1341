"""Noticing that files were saved."""

import contextlib
import os
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

# With no new event, before a change counts; watchfiles' own 50 would be half the time allowed.
_QUIET_MS = 4
_LONGEST_MS = 60  # that a stream of events can hold a change back
# For a file that is missing or empty, as it is in the middle of many editors' saves.
_GRACE_SECONDS = 0.3
# Between looks at every file, for folders that send no events, such as network drives.
_SWEEP_MS = 500


class Stamp(NamedTuple):
    """What changes when a file is saved."""

    nanoseconds: int
    size: int
    inode: int


class Watcher:
    """Watches the folders that the files are in, since saving by rename replaces the file
    itself.
    """

    def __init__(self, wake: Callable[[], None]) -> None:
        self._wake = wake
        self._lock = threading.Lock()
        self._stamps: dict[Path, Stamp | None] = {}  # None for one that is missing
        self._hollow: dict[Path, float] = {}  # since when each has been missing or empty
        self._changed: set[Path] = set()
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None

    def watch(self, read_at: Mapping[Path, float]) -> None:
        """Watch these files and no others.

        Each comes with a `time.time()` from just before it was read.
        """
        if (files := set(read_at)) == self._stamps.keys():
            return
        with self._lock:
            new = {path: _stamp(path) for path in files - self._stamps.keys()}
            for path, stamp in new.items():
                if stamp and stamp.nanoseconds / 1e9 > read_at[path]:
                    self._changed.add(path)
            kept = {path: stamp for path, stamp in self._stamps.items() if path in files}
            self._stamps = kept | new
        self.close()
        if files:
            self._stop = threading.Event()
            thread = threading.Thread(target=self._run, args=(files, self._stop), daemon=True)
            thread.start()
            # Only now: Ctrl-C can cut the start short, and then it cannot be joined.
            self._thread = thread

    def changes(self) -> set[Path]:
        """Return the files that have changed since the last call."""
        with self._lock:
            changed, self._changed = self._changed, set()
        return changed

    def is_saving(self, files: Iterable[Path]) -> bool:
        """Return whether a change to one of these files has begun, and `changes` has yet to give
        it.
        """
        with self._lock:
            return any(
                path in self._changed or _stamp(path) != self._stamps[path]
                for path in self._stamps.keys() & files
            )

    def close(self) -> None:
        self._stop.set()
        if self._thread:
            self._thread.join()

    def _run(self, files: set[Path], stop: threading.Event) -> None:
        import watchfiles

        folders = {
            folder
            for path in files
            for folder in (path.parent, Path(os.path.realpath(path)).parent)
        }
        self._sweep()
        # The system may refuse a folder, or have no watches left; the sweep still finds the
        # changes.
        with contextlib.suppress(OSError, RuntimeError, ValueError):
            for events in watchfiles.watch(
                *filter(os.path.isdir, folders),
                watch_filter=None,
                recursive=False,
                step=_QUIET_MS,
                debounce=_LONGEST_MS,
                rust_timeout=_SWEEP_MS,
                yield_on_timeout=True,
                stop_event=stop,
            ):
                self._sweep({Path(name) for _, name in events})
        while not stop.wait(_SWEEP_MS / 1000):
            self._sweep()

    def _sweep(self, named: set[Path] | None = None) -> None:
        """A file that an event names counts even with its old stamp, since some clocks tick once a
        second.
        """
        now = time.monotonic()
        with self._lock:
            for path, old in self._stamps.items():
                stamp = _stamp(path)
                if stamp == old and path not in (named or ()):
                    continue
                is_hollow = not (stamp and stamp.size)
                if is_hollow and now - self._hollow.setdefault(path, now) < _GRACE_SECONDS:
                    continue
                self._hollow.pop(path, None)
                self._stamps[path] = stamp
                self._changed.add(path)
        if self._changed:
            self._wake()


def _stamp(path: Path) -> Stamp | None:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return Stamp(status.st_mtime_ns, status.st_size, status.st_ino)
