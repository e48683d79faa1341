"""Checking shaders and their parameters without drawing with them."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from renderer.glsl.canvas import fills_the_picture
from renderer.glsl.diagnostics import Diagnostic
from renderer.glsl.logs import warnings_in
from renderer.glsl.parameters import check_names
from renderer.glsl.program import screen_program
from renderer.glsl.screens import screen_passes
from renderer.glsl.source import Reader, text_of
from renderer.glsl.stage import PASSES, Stage
from renderer.gpu import raw
from renderer.gpu.device import Gpu
from renderer.gpu.programs import Program
from renderer.render.measuring import fed_program
from renderer.render.passes.screen import shaders_in_use
from renderer.render.resolved import ResolvedFrame
from renderer.scene.mesh import Mesh
from renderer.scene.scene import Object, Scene
from renderer.scene.shaders import Shaders


def check_shaders(gpu: Gpu, scene: Scene, is_on_a_mesh: bool = False) -> list[Program]:
    """Raise ShaderError unless a scene's own choice of shaders compiles and links."""
    shaders = Shaders.of(scene)
    if is_on_a_mesh or scene.post or not fills_the_picture(shaders):
        scene = scene.replace(objects=[Object(Mesh(np.zeros((1, 3))))])
    on_meshes = [shaders] if scene.objects else []
    screens = screen_passes(scene, on_meshes, lambda own: gpu.programs.traits_of(own)).in_order
    outputs = dict.fromkeys(on_meshes, "opaque") | {screen.shaders: "screen" for screen in screens}
    programs = [
        fed_program(gpu, own, output, (("LIGHT_COUNT", 1),)) for own, output in outputs.items()
    ]
    inputs = {name for own in outputs for name in gpu.programs.traits_of(own).inputs}
    check_names(scene.bind, inputs, "an input")
    return programs


def compiler_warnings(gpu: Gpu, programs: Iterable[Program]) -> list[Diagnostic]:
    """Compile each stage that has lines of the user's once more, for its log."""
    found: dict[str, Diagnostic] = {}
    for program in programs:
        for kind, lines in program.gl.extra.stages.items():
            if any(line.is_users for line in lines):
                # Mesa says nothing about a text that it has linked before.
                _, log = raw.compile_stage(gpu.ctx, kind, f"{text_of(lines)}\n// for the log\n")
                for warning in warnings_in(log, lines):
                    found[f"{warning.file}:{warning.line}:{warning.message}"] = warning
    return list(found.values())


def check_include(gpu: Gpu, scene: Scene, path: Path) -> None:
    """Raise ShaderError unless a file of functions compiles when a fragment shader includes it."""
    shaders = Shaders.of(scene.replace(frag=path))
    reader = Reader(scene.include, {"FILE": path}, gpu.programs.driver_for(shaders))
    stage = Stage("frag", PASSES / "only_include.frag", shaders, reader, ())
    gpu.programs.link(screen_program(stage))


def check_parameters(frame: ResolvedFrame) -> None:
    """Raise ShaderError for a name that is set or bound, and that no shader there declares."""
    programs, scene = frame.gpu.programs, frame.scene
    for number, instance in frame.draw_list.instances.items():
        if instance.parameters or scene.objects[number - 1].bind:
            traits = programs.traits_of(instance.shaders)
            check_names(instance.parameters, traits.uniforms)
            check_names(scene.objects[number - 1].bind, traits.inputs, "an input")
    for buffer, screen in zip(scene.buffers, frame.screens.buffers, strict=False):
        traits = programs.traits_of(screen.shaders)
        check_names(buffer.parameters, traits.uniforms)
        check_names(buffer.bind, traits.inputs, "an input")
    if (scene.parameters or scene.bind) and (in_use := shaders_in_use(frame)):
        every = [programs.traits_of(shaders) for shaders in in_use]
        check_names(scene.parameters, {name for traits in every for name in traits.uniforms})
        check_names(scene.bind, {name for traits in every for name in traits.inputs}, "an input")
