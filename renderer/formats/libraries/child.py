"""The process that reader.py starts: `child.py MODULE MODEL ANSWER`."""

import contextlib
import faulthandler
import os
import pickle
import sys
from importlib import import_module
from pathlib import Path

# What a library may take: so much for any file, and so much more for each megabyte.
_SECONDS, _SECONDS_PER_MEGABYTE = 60, 30
_MEGABYTES, _MEGABYTES_PER_MEGABYTE = 2048, 200


def main(module: str, model: Path, answer: Path) -> None:
    """Write what the module read, or else a text that says why it could not."""
    _limit(model.stat().st_size / 1e6)
    try:
        found = import_module(module).read(model)
    except MemoryError:
        found = "it takes too much memory, and may be damaged"
    except Exception as error:  # each library has kinds of its own
        found = str(error)[:200] or "it is damaged"
    with answer.open("wb") as file:
        pickle.dump(found, file, pickle.HIGHEST_PROTOCOL)


def _limit(megabytes: float) -> None:
    faulthandler.dump_traceback_later(_SECONDS + _SECONDS_PER_MEGABYTE * megabytes, exit=True)
    if sys.platform != "win32":
        import resource

        most = int(_MEGABYTES + _MEGABYTES_PER_MEGABYTE * megabytes) << 20
        with contextlib.suppress(ValueError, OSError):  # the limit is lower already
            resource.setrlimit(resource.RLIMIT_DATA, (most, most))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
    os._exit(0)  # with no time spent on freeing a library's objects
