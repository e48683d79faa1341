"""Keeping a watch on its line, while the file around it is edited."""

from difflib import SequenceMatcher

from renderer.glsl.source import contents
from renderer.scene.watch import Watch
from renderer.viewer.state import State


class WatchedLine:
    def __init__(self) -> None:
        self._watch: Watch | None = None
        self._lines: list[bytes] = []  # of its file, when its number was last right

    def follow(self, state: State) -> None:
        watch = state.scene.watch
        lines = (contents(watch.path) or b"").splitlines() if watch else []
        if watch and watch == self._watch and lines != self._lines:
            if not lines:  # an editor is in the middle of saving it
                return
            number = moved_line(self._lines, lines, watch.line)
            if number is None:
                state.say(f"the line of {watch.expression} is gone, so it is no longer watched", 5)
            state.scene.watch = None if number is None else watch._replace(line=number)
        self._watch, self._lines = state.scene.watch, lines


def moved_line(old: list[bytes], new: list[bytes], number: int) -> int | None:
    """Return the number that a line has after an edit, or None if it was deleted."""
    if number > len(old):
        return number
    line = old[number - 1]

    def likeness(index: int) -> float:
        return SequenceMatcher(None, line, new[index]).ratio()

    for kind, _, old_end, start, end in SequenceMatcher(None, old, new, False).get_opcodes():
        if number <= old_end and kind == "equal":
            return number + end - old_end
        if number <= old_end and kind == "replace":
            return max(range(start, end), key=likeness) + 1
        if number <= old_end and kind == "delete":
            return new.index(line) + 1 if line in new else None
    return None
