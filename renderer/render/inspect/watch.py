"""The value of one expression of a shader at every pixel, as the GPU computed it."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from renderer.errors import ShaderError
from renderer.glsl.source import is_stock, shown
from renderer.gpu.targets import Rect, RenderTargets, clear, color_of, read
from renderer.render.inspect.subjects import SURFACES, Subject, subjects_of
from renderer.render.inspect.watch_picture import NEVER_RAN, watch_picture
from renderer.render.passes.resolve import Picture
from renderer.render.resolved import ResolvedFrame
from renderer.render.tiles import tiles, within
from renderer.scene.watch import Watch


def read_watch(frame: ResolvedFrame, targets: RenderTargets, watch: Watch) -> NDArray[np.float32]:
    """Return height x width x 4, top row first, from the first pass in which the line ran."""
    values, has_file = None, False
    for name, subject in subjects_of(frame, targets).items():
        calls = [
            replace(call, shaders=call.shaders._replace(watch=watch)) for call in subject.calls
        ]
        versions = [
            frame.gpu.programs.version_of(shaders) for shaders in {call.shaders for call in calls}
        ]
        own_files = (
            path for version in versions for path, found in version.reader.files.items() if found
        )
        if any(map(watch.is_in, own_files)) or (name == SURFACES and _is_built_in(watch.path)):
            has_file = True
            drawn = _values(frame, targets, subject._replace(calls=calls))
            if any(program.sites for version in versions for program in version.programs.values()):
                values = drawn
                if (values.view(np.uint32) != NEVER_RAN).any():
                    break
    if values is None:
        cause = (
            "this line has no code that is compiled"
            if has_file
            else "no shader in use reads this file"
        )
        raise ShaderError(f"watch {shown(watch.path)}:{watch.line}: {cause}")
    return values


def draw_watch(frame: ResolvedFrame, targets: RenderTargets, watch: Watch) -> Picture:
    """Draw its picture, for the window."""
    target = targets.get("watch picture", "bytes", size=frame.size)
    picture = watch_picture(read_watch(frame, targets, watch), watch.expression)
    color_of(target).write(np.ascontiguousarray(picture[::-1]))
    whole = Rect(0, 0, *frame.size)
    return Picture(whole, whole, target, remaining=0)


def _is_built_in(path: Path) -> bool:
    return is_stock(path) or not path.exists()  # then it goes by its name alone


def _values(frame: ResolvedFrame, targets: RenderTargets, subject: Subject) -> NDArray[np.float32]:
    setup = subject.set_up()
    values = np.empty((*setup.size[::-1], 4), np.float32)
    for tile in tiles(frame, setup.size):
        targets.fit(tile.width, tile.height)
        target = targets.get("watch", "float", "float", depth=True)
        clear(target)
        setup.draw(subject.calls, target, tile, (0, -1))
        box = tile._replace(x=0, y=0)
        own, runs = read(target, box), read(target, box, index=1, channels=1)
        own[np.isnan(own)] = np.nan  # with one pattern of bits, which is not NEVER_RAN's
        own.view(np.uint32)[runs[:, :, 0] == 0] = NEVER_RAN
        within(values, tile)[:] = own
    if setup.size == frame.size:
        return values
    columns, rows = (
        (np.arange(wanted) + 0.5) * own // wanted
        for wanted, own in zip(frame.size, setup.size, strict=True)
    )
    return values.take(rows.astype(int), axis=0).take(columns.astype(int), axis=1)
