"""Rendering with no window."""

import contextlib
import os
import threading
import warnings
import weakref
from collections.abc import Iterable, Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from renderer.errors import OpenGLError, RendererError, RendererWarning, ShaderError
from renderer.formats.inputs import Source
from renderer.formats.sources import files_of
from renderer.glsl.source import shown
from renderer.gpu import health
from renderer.gpu.choice import Device
from renderer.gpu.context import (
    driver_of,
    made_current,
    refuse_after_fork,
    release,
    standalone_context,
)
from renderer.gpu.device import Gpu
from renderer.gpu.targets import RenderTargets
from renderer.headless.frame import PASSES, Frame, OutputName, PassName, drawn_for
from renderer.headless.opening import as_scene
from renderer.render.cache import forget
from renderer.render.frame import start_frame
from renderer.render.inspect.blank import why_blank
from renderer.render.inspect.check import check_parameters
from renderer.render.inspect.inputs import findings, lacks_something
from renderer.render.output.read_data import read_data
from renderer.render.output.readback import read_picture
from renderer.render.passes.buffers import Buffers
from renderer.render.resolved import Renderer, ResolvedFrame, Shortcuts
from renderer.scene.kinds import Choice
from renderer.scene.sampling import Moments
from renderer.scene.scene import Scene
from renderer.scene.watch import Watch


class Offscreen:
    """An OpenGL context with no window, which draws scenes.

    It keeps meshes, textures and shaders from one frame to the next, so keep one for a whole loop.
    Use it in a `with` block, or call `close`.

    Args:
        size: The width and height of every picture. By default it is the scene's.
        samples: The samples in each pixel. By default they are the scene's.
        device: A number from `renderer doctor`, or "software". By default it is the first GPU, or
            else software.
        multisampling: If false, the samples are drawn one by one, alike on every driver.
        shortcuts: If false, the speed-ups are off. They change only a few samples where rounding
            decides, apart from llvmpipe's visibility buffer, which moves colours slightly and cuts
            out hard-edged leaves. That one is also off without `multisampling`.
    """

    def __init__(
        self,
        size: tuple[int, int] | None = None,
        samples: int | None = None,
        *,
        device: Device = None,
        multisampling: bool = True,
        shortcuts: bool = True,
    ) -> None:
        self.size: tuple[int, int] | None = None if size is None else Scene.parse("size", size)
        self.samples: int | None = Scene.parse("samples", samples)
        self.multisampling = multisampling
        self._lock, self._owner = threading.RLock(), os.getpid()
        ctx = standalone_context(device)
        with made_current(ctx):
            self._gpu, self._targets = Gpu(ctx, multisampling=multisampling), RenderTargets(ctx)
            self.driver = driver_of(ctx)
            self.renderer = Renderer(self._gpu, _speedups(self._gpu) if shortcuts else Shortcuts())
        self._buffers = Buffers(ctx)
        self.device_name = self._gpu.name
        self._close = weakref.finalize(
            self, _release, self.renderer, self._targets, self._buffers, self._owner
        )
        self._close.atexit = False  # the process's end frees it faster

    def render(
        self,
        scene: Source,
        passes: PassName | Iterable[PassName] = (),
        *,
        image: bool = True,
        moments: Moments | None = None,
    ) -> Frame:
        """Draw a scene, and return its `Frame`.

        Args:
            scene: A `Scene`, an `Object`, a `Mesh`, or the path of a model or a scene file.
            passes: The arrays to draw besides the picture, such as "depth" and "id".
            image: If false, the picture is left out.
            moments: For motion blur, a function that gives the scene at each share of the shutter's
                time. `Animation` supplies it.
        """
        asked = [passes] if isinstance(passes, str) else passes
        try:
            names = [Choice(PASSES).parse(name) for name in asked]
        except ValueError as error:
            raise RendererError(f"passes: {error}") from None
        with self.prepared(scene) as (frame, targets):
            arrays = _colors(frame, targets, image, "linear" in names, moments)
            if data := [name for name in names if name != "linear"]:
                arrays |= read_data(frame, targets, data)
            _report_problems(frame, arrays)
            sources = files_of(frame.scene) | self._gpu.programs.files()
        drawn = Frame(sources, **arrays)
        eye, target = frame.view.eye + frame.origin, frame.view.target + frame.origin
        drawn.camera = frame.scene.camera.replace(eye=eye.tolist(), target=target.tolist())
        drawn.driver = self.driver
        problems = (problem for obj in frame.scene.objects for problem in obj.mesh.problems)
        drawn.problems = list(dict.fromkeys(problems))
        return drawn

    def render_only(self, scene: Source, name: OutputName, moments: Moments | None = None) -> Frame:
        """Draw the "image" or one pass, and nothing else."""
        if name == "image" or name == "color":
            return self.render(scene, moments=moments)
        return self.render(scene, drawn_for(name), image=False, moments=moments)

    @contextlib.contextmanager
    def prepared(self, source: Source) -> Iterator[tuple[ResolvedFrame, RenderTargets]]:
        """Make the context current, and yield a scene ready for the passes in `renderer.render`."""
        scene = as_scene(source)
        if self.samples is not None and self.samples != scene.samples:
            scene = scene.replace(samples=self.samples)
        with self.current():
            frame = start_frame(self.renderer, scene, self.size or scene.size, self._buffers)
            check_parameters(frame)
            yield frame, self._targets

    @contextlib.contextmanager
    def current(self) -> Iterator[Gpu]:
        """Make the context current in this thread, and start a frame."""
        refuse_after_fork()
        with self._lock:
            if not self._close.alive:
                raise RendererError("this Offscreen is closed")
            with made_current(self._gpu.ctx):
                health.check(self._gpu.ctx)
                self._gpu.start_frame()
                try:
                    yield self._gpu
                finally:  # a lack of memory is the cause of whatever else went wrong
                    health.check(self._gpu.ctx)

    @property
    def has_failed(self) -> bool:
        """Whether the driver has run out of memory or lost the context.

        Only a new Offscreen can then draw.
        """
        return self._close.alive and health.has_failed(self._gpu.ctx)

    def close(self) -> None:
        """Free the context now, rather than when this object is dropped."""
        # In a forked child, the lock may be held by a thread that is gone.
        if os.getpid() == self._owner:
            with self._lock:
                self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def given_or_new(offscreen: Offscreen | None) -> contextlib.AbstractContextManager[Offscreen]:
    """Return a context manager that closes only an Offscreen that it made."""
    return contextlib.nullcontext(offscreen) if offscreen else Offscreen()


def _colors(
    frame: ResolvedFrame, targets: RenderTargets, image: bool, linear: bool, moments: Moments | None
) -> dict[str, NDArray[Any]]:
    if frame.scene.watch and (image or linear):
        return _watched(frame, targets, frame.scene.watch, image)
    arrays = {}
    if image:
        arrays["image"] = read_picture(frame, targets, moments=moments)
    if linear:
        arrays["linear"] = read_picture(frame, targets, linear=True, moments=moments)
    return arrays


def _watched(
    frame: ResolvedFrame, targets: RenderTargets, watch: Watch, image: bool
) -> dict[str, NDArray[Any]]:
    """The numbers stand for `linear`, so that whatever writes or compares floats takes them."""
    from renderer.render.inspect.watch import read_watch
    from renderer.render.inspect.watch_picture import NEVER_RAN, watch_picture

    values = read_watch(frame, targets, watch)
    if (values.view(np.uint32) == NEVER_RAN).all():
        message = f"watch {shown(watch.path)}:{watch.line}: this line did not run for any pixel"
        warnings.warn(message, RendererWarning, stacklevel=3)
    if image:
        return {"image": watch_picture(values, watch.expression), "linear": values}
    return {"linear": values}


def _report_problems(frame: ResolvedFrame, arrays: dict[str, NDArray[Any]]) -> None:
    """Never leave a blank picture unexplained, and name what a user's shader lacks."""
    lines = []
    if blank := why_blank(frame, arrays):
        if blank.is_error:
            raise ShaderError(*blank.lines)
        lines = blank.lines
    elif lacks_something(frame):
        found = findings(frame)
        lines = [*found.unfed, *found.unsupported]
    for line in lines:
        warnings.warn(line, RendererWarning, stacklevel=3)


def _speedups(gpu: Gpu) -> Shortcuts:
    from renderer.render.speedups.shortcuts import Speedups

    return Speedups(gpu)


def _release(renderer: Renderer, targets: RenderTargets, buffers: Buffers, owner: int) -> None:
    if os.getpid() == owner:
        gpu, ctx = renderer.gpu, renderer.gpu.ctx
        # What is on a dead context goes with it.
        with contextlib.suppress(OpenGLError), made_current(ctx):
            forget(targets)
            forget(renderer)
            vars(targets).clear()
            vars(buffers).clear()
            vars(renderer).clear()
            gpu.release()
        release(ctx)
