"""Gathering a job's warnings, so that they go back with its result from any kind of worker.

`warnings.catch_warnings` cannot do it, since Dask runs several jobs at once in one process.
"""

import contextlib
import threading
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from renderer.errors import RendererWarning

_thread = threading.local()


@contextlib.contextmanager
def gathered_warnings() -> Iterator[list[str]]:
    """Give a list, to which our warnings in this thread go in place of being shown."""
    if not isinstance(warnings.showwarning, _Gatherer):
        warnings.showwarning = _Gatherer(warnings.showwarning)
    # This adds nothing to Python's default, but makes it forget which warnings earlier jobs gave.
    warnings.filterwarnings("default", category=RendererWarning, append=True)
    texts = _thread.texts = list[str]()
    try:
        yield texts
    finally:
        del _thread.texts


@dataclass
class _Gatherer:
    show: Callable[..., None]  # what showed warnings before, and still shows all others

    def __call__(self, message: Warning | str, *rest: Any, **named: Any) -> None:
        if isinstance(message, RendererWarning) and hasattr(_thread, "texts"):
            _thread.texts.append(str(message))
        else:
            self.show(message, *rest, **named)
