"""An Executor of spawned processes in which one death costs one job.

ProcessPoolExecutor loses them all, and pebble takes seconds to stop a worker that is stuck.
"""

import contextlib
import multiprocessing
import os
import pickle
import signal
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any

from renderer.cores import CORES
from renderer.errors import RendererError, RendererWarning

_SPAWN = multiprocessing.get_context("spawn")  # OpenGL does not survive a fork


class Workers(ThreadPoolExecutor):
    """Each thread hands its jobs to a process, and starts another if that dies or times out."""

    def __init__(self, count: int, timeout: float | None = None) -> None:
        super().__init__(count)
        self._timeout = timeout  # seconds for each job
        self._cores_each = max(1, CORES // count)
        self._processes: dict[int, tuple[BaseProcess, Connection]] = {}  # by thread
        self._starting, self._stopped = threading.Lock(), False

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return super().submit(self._run, fn, args, kwargs)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Stop at once, whatever is running. Workers write no files, so none is left half done."""
        super().shutdown(wait=False, cancel_futures=True)
        with self._starting:
            self._stopped = True
            for process, _ in self._processes.values():
                process.kill()
        super().shutdown()
        for process, pipe in self._processes.values():
            process.join()
            pipe.close()

    def _run(self, *job: Any) -> Any:
        process, pipe = self._processes.get(threading.get_ident()) or self._start()
        try:
            pipe.send(job)
            if self._timeout and not pipe.poll(self._timeout):
                process.kill()
                self._reap(process, pipe)
                raise RendererError(
                    f"it was stopped after {self._timeout:g} seconds; --timeout allows more"
                )
            result, error, warned = pipe.recv()
        except (EOFError, OSError):
            self._reap(process, pipe)
            status = process.exitcode or 0
            cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            raise RendererError(f"its worker died ({cause})") from None
        for warning in warned:
            warnings.warn(warning, stacklevel=1)
        if error:
            raise error
        return result

    def _reap(self, process: BaseProcess, pipe: Connection) -> None:
        with self._starting:
            del self._processes[threading.get_ident()]
        process.join()
        pipe.close()

    def _start(self) -> tuple[BaseProcess, Connection]:
        with self._starting:
            if self._stopped:
                raise BrokenExecutor("the workers have been stopped")
            ours, theirs = _SPAWN.Pipe()
            process = _SPAWN.Process(target=_serve, args=(theirs, self._cores_each), daemon=True)
            # Inherited, so Ctrl-C cannot reach a worker that is starting.
            if hasattr(signal, "pthread_sigmask"):
                resource_tracker.ensure_running()  # which would lift the mask
                signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            with theirs:
                try:
                    process.start()
                except Exception as error:
                    cause = " ".join(str(error).split())
                    raise BrokenExecutor(f"a worker could not start: {cause}") from None
            self._processes[threading.get_ident()] = process, ours
        try:
            # On Windows the pipe stays open if the worker dies before it has taken its end.
            if ours not in wait([ours, process.sentinel]):
                raise EOFError
            ours.recv()
        except EOFError:
            process.join()
            if process.exitcode == 1:  # an exception, while it imported the program's main module
                raise BrokenExecutor(
                    "a worker could not start; "
                    "a script must begin its batch under `if __name__ == '__main__':`"
                ) from None
        return process, ours


def _serve(pipe: Connection, cores: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process decides
    # Left alone, Mesa and NumPy each start a thread for every core, in every worker. Mesa's 0 means
    # none.
    os.environ.setdefault("LP_NUM_THREADS", str(cores if cores > 1 else 0))
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with contextlib.suppress(EOFError, OSError):  # the main process has gone
        pipe.send("ready")
        while True:
            message = pipe.recv_bytes()
            result = failure = None
            with warnings.catch_warnings(record=True) as warned:
                warnings.simplefilter("always", RendererWarning)
                try:
                    function, args, kwargs = pickle.loads(message)
                    result = function(*args, **kwargs)
                except Exception as error:
                    failure = error
            pipe.send((result, failure, [warning.message for warning in warned]))
