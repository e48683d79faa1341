"""What comes before any picture of a frame: setting its clock, finding its instances, and running
its buffers.
"""

from renderer.render.passes.buffers import Buffers
from renderer.render.passes.instances import instance_bounds
from renderer.render.state import FrameState, Renderer
from renderer.scene.scene import Scene


def start_frame(
    renderer: Renderer, scene: Scene, size: tuple[int, int], buffers: Buffers
) -> FrameState:
    frame = FrameState(renderer, scene.with_time(), size)
    if bounds := instance_bounds(frame):
        frame = FrameState(renderer, scene.with_time(), size, bounds)
    buffers.run(frame)
    if buffers.frame != scene.frame:  # the window's have started again
        frame.scene = frame.scene.replace(frame=buffers.frame)
    frame.textures, frame.last_textures = buffers.textures(), buffers.textures(age=1)
    return frame
