"""Ctrl-C and SIGTERM as an exception, so that every `finally` runs on the way out."""

import signal
import sys
from collections.abc import Callable
from typing import Any


def stop_signals() -> list[signal.Signals]:
    """Return the signals that ask a command to end, but for any that it was started to ignore, as
    by `nohup`.
    """
    known = [
        getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
    ]
    return [number for number in known if signal.getsignal(number) != signal.SIG_IGN]


def interrupt_once(on_signal: Callable[[], object]) -> None:
    """Raise KeyboardInterrupt at the first stop signal.

    Later ones must not cut the cleaning up short.
    """
    raised = False

    def interrupt(*_: object) -> None:
        nonlocal raised
        on_signal()
        if not raised:
            raised = True
            raise KeyboardInterrupt

    def on_unraisable(report: Any) -> None:
        nonlocal raised
        # It struck inside a finalizer, where Python drops exceptions.
        if report.exc_type is KeyboardInterrupt:
            raised = False
        else:
            sys.__unraisablehook__(report)

    sys.unraisablehook = on_unraisable
    for number in stop_signals():
        signal.signal(number, interrupt)
