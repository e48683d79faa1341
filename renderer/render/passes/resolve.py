"""The last pass: average the samples, expose, tone map, and add the background."""

import moderngl

from renderer.gpu.targets import color_of
from renderer.render.state import FrameState
from renderer.scene.color import linear_from_bytes, srgb_bytes
from renderer.scene.kinds import Vec4
from renderer.scene.scene import Scene


def resolve(frame: FrameState, sources: list[moderngl.Framebuffer], samples: int, linear: bool) -> None:
    """Draw into the current framebuffer. Between them, the sources hold the sum of so many samples."""
    frame.gpu.ctx.enable_only(0)
    frame.gpu.programs.run_screen(
        "resolve",
        (
            ("RENDERER_SAMPLES", max(sources[0].samples, 1)),
            ("RENDERER_SOURCES", len(sources)),
            ("RENDERER_TONE_MAP", frame.scene.tone_map),
        ),
        **{f"u_Source{number}": color_of(source) for number, source in enumerate(sources)},
        u_Weight=1 / samples,
        u_Gain=2**frame.scene.exposure,
        u_Background=background_of(frame.scene, linear),
    )


def background_of(scene: Scene, linear: bool) -> Vec4:
    # Rounded as the picture will be, so that the part that is drawn matches the fill around it on every driver.
    return scene.background if linear else linear_from_bytes(srgb_bytes(scene.background))
