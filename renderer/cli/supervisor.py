"""Ending the command even while a shader loops for ever.

Python runs a signal's handler only between two of its own instructions. moderngl holds the
interpreter lock throughout a call to the driver, so no other thread can step in either. Only
another process can.

So the command forks. The child does the work. The parent passes a stop signal on, again and again,
and the child's handler answers each time through a pipe. When it stops answering, it is killed.
"""

import contextlib
import os
import select
import signal
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from renderer import last_shader
from renderer.formats.files.atomic import is_scratch

_ANSWER_SECONDS = 0.7
_ASK_EVERY_SECONDS = 0.02
_INSIST_SECONDS = 1.0  # a second signal this much later is the user's, and no echo of the first
_PR_SET_PDEATHSIG = 1


def supervise(patient: bool) -> None:
    """Return in a child process, while this one waits for it. Call it before any thread starts.

    Without `patient` the child never answers, and so has only a moment to end by itself.
    """
    if sys.platform == "win32":  # it has no fork
        interrupt_once(lambda: None)
        return
    # If it were ignored, the child's exit status would be lost.
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_BLOCK, stop_signals())  # until each process has its handlers
    answers, answer = os.pipe()
    if child := os.fork():
        os.close(answer)
        _watch(child, answers)
    _die_with_parent()
    interrupt_once(lambda: os.write(answer, b".") if patient else None)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, stop_signals())


def _die_with_parent() -> None:
    """Let SIGKILL, which cannot be passed on, end the work too."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _watch(child: int, answers: int) -> NoReturn:
    times: list[float] = []  # of the signals that have come

    def on_signal(number: int, _: object) -> None:
        times.append(time.monotonic())
        if len(times) > 1:
            return
        # The signal may make a driver abort, and then nothing is cleaned up.
        unfinished = _being_written(child)
        while (answer := _ask(child, number, answers)) and times[-1] - times[0] < _INSIST_SECONDS:
            time.sleep(_ASK_EVERY_SECONDS)
        if answer != b"":
            unfinished += _kill(child)
        with contextlib.suppress(ChildProcessError):
            os.waitpid(child, 0)
        for path in unfinished:
            path.unlink(missing_ok=True)
        os._exit(128 + number)  # as a shell reports a signal

    for number in stop_signals():
        signal.signal(number, on_signal)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, stop_signals())
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status < 0:
        print(f"renderer: {_cause_of_death(-status)}", file=sys.stderr, flush=True)
    os._exit(status if status >= 0 else 128 - status)


def _cause_of_death(number: int) -> str:
    cause = str(signal.strsignal(number))
    if number in (signal.SIGSEGV, signal.SIGBUS, signal.SIGABRT) and last_shader.noted():
        cause += (
            f" after the driver was given {last_shader.noted()}; "
            "an expression may be too long or too deep for its compiler"
        )
    return cause


def _ask(child: int, number: int, answers: int) -> bytes | None:
    """Send a signal, and return the answer: empty if the child has ended, None if it is stuck."""
    with contextlib.suppress(ProcessLookupError):
        os.kill(child, number)
    return os.read(answers, 4096) if select.select([answers], [], [], _ANSWER_SECONDS)[0] else None


def _being_written(child: int) -> list[Path]:
    import psutil

    with contextlib.suppress(psutil.Error):
        paths = [Path(file.path) for file in psutil.Process(child).open_files()]
        return list(filter(is_scratch, paths))
    return []


def _kill(child: int) -> list[Path]:
    """End the child and its own children, such as ffmpeg. Return the files that it was writing."""
    import psutil

    unfinished = []
    with contextlib.suppress(psutil.NoSuchProcess):
        stuck = psutil.Process(child)
        stuck.suspend()
        unfinished = _being_written(child)
        for process in (*stuck.children(recursive=True), stuck):
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
    return unfinished


def stop_signals() -> list[signal.Signals]:
    """Return the signals that ask a command to end, less any that it ignores, as under `nohup`."""
    names = "SIGINT", "SIGTERM", "SIGHUP"
    known = [getattr(signal, name) for name in names if hasattr(signal, name)]
    return [number for number in known if signal.getsignal(number) != signal.SIG_IGN]


def interrupt_once(on_signal: Callable[[], object]) -> None:
    """Raise KeyboardInterrupt at the first stop signal, so that every `finally` runs.

    Later ones must not cut the cleaning up short.
    """
    raised = False

    def interrupt(*_: object) -> None:
        nonlocal raised
        on_signal()
        if not raised:
            raised = True
            raise KeyboardInterrupt

    def on_unraisable(report: "sys.UnraisableHookArgs") -> None:
        nonlocal raised
        # It struck inside a finalizer, where Python drops exceptions.
        if report.exc_type is KeyboardInterrupt:
            raised = False
        else:
            sys.__unraisablehook__(report)

    sys.unraisablehook = on_unraisable
    for number in stop_signals():
        signal.signal(number, interrupt)
