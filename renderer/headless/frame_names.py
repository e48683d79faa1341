"""What a sequence's numbered files are called."""

import re
from pathlib import Path

# A short mark that runs on into more text is text: "spin #2", "C# demo", "100%done".
_MARK = re.compile(r"##+|%0\d?d|(?:#|%\d{0,2}d)(?![^\W_]|\s)")


def has_number_mark(path: Path) -> bool:
    return bool(_MARK.search(path.stem))


def numbered_paths(path: Path, count: int) -> list[Path]:
    """Put each frame's number in place of the name's last `###` or `%03d`, or else at its end."""
    if marks := list(_MARK.finditer(path.stem)):
        mark = marks[-1]
        before, after = path.stem[: mark.start()], path.stem[mark.end() :]
        digits = len(mark[0]) if "#" in mark[0] else int(mark[0][1:-1] or 1)
    else:
        before, after = f"{path.stem}_", ""
        digits = max(4, len(str(count - 1)))
    return [path.with_stem(f"{before}{number:0{digits}}{after}") for number in range(count)]
