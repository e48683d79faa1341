"""Putting a shader of shaders/path_tracing together with the lighting files that it calls."""

from collections.abc import Sequence
from pathlib import Path

from renderer.bundled import SHADERS, lighting_models
from renderer.errors import OpenGLError, SettingError, ShaderError
from renderer.glsl.declarations import declarations
from renderer.glsl.dialects import rename
from renderer.glsl.program import ProgramText, screen_program
from renderer.glsl.source import Line, Reader, shown, text_of
from renderer.glsl.stage import Stage
from renderer.glsl.stages import read_stage
from renderer.gpu.device import Gpu
from renderer.gpu.programs import Program
from renderer.gpu.tables import give_units
from renderer.render.path_tracing.materials import lighting_of, unpacking_function
from renderer.render.resolved import ResolvedFrame
from renderer.scene.shaders import STAGES, Macros, Shaders

TRACE = SHADERS / "path_tracing"


def refuse_untraceable(frame: ResolvedFrame) -> None:
    """A ray needs to know where every surface is and how it reflects, which a shader with a main()
    does not say.
    """
    method = f"indirect = {frame.scene.indirect}"
    canvas = frame.screens.canvas
    if "softpipe" in frame.gpu.name:  # it never returns from the walk through the tree
        raise OpenGLError(f"{method} does not run on softpipe; use llvmpipe or a GPU")
    for shaders in (*frame.draw_list.shaders, *([canvas.shaders] if canvas else [])):
        for stage, path in shaders.stages:
            raise SettingError(
                f"{method} cannot draw with a {STAGES[stage].name} shader of your "
                f"own ({shown(path)}); "
                "write its reflection as a lighting file, or use indirect = ambient"
            )
    own = [call for call in frame.draw_list.calls if call.shaders.files]
    variants = {(lighting_of(call), repr(call.parameters)) for call in own}
    if len(variants) > 1:
        files = ", ".join(sorted({shown(call.shaders.files[0]) for call in own}))
        raise SettingError(
            f"{method} takes one lighting file of your own, "
            f"with the same parameters for all its objects, not {files}; "
            "the built-in models can be mixed freely"
        )


def traced_program(gpu: Gpu, name: str, lightings: list[Shaders], macros: Macros) -> Program:
    """Return <name>.frag, linked.

    It is kept for as long as the user's file, if any, stays as is.
    """
    own = next((lighting for lighting in lightings if lighting.files), Shaders())
    version = gpu.programs.version_of(own)
    key = name, (*macros, ("lightings", tuple(lightings)))
    if key not in version.programs:
        files = [version.shaders.lighting if each is own else each.lighting for each in lightings]
        text = traced_text(TRACE / f"{name}.frag", files, version.shaders, version.reader, macros)
        try:
            version.programs[key] = give_units(gpu.ctx, gpu.programs.link(text))
        except ShaderError as error:
            hint = (
                "under radiosity and path tracing, "
                "reflection() has only its arguments and its own uniforms"
            )
            raise ShaderError(*error.args, *([hint] if own.files else [])) from None
    return version.programs[key]


def traced_text(
    path: Path, lightings: Sequence[str | Path], shaders: Shaders, reader: Reader, macros: Macros
) -> ProgramText:
    """Each lighting file's names get a suffix, so that they clash neither with each other nor with
    the tracer's.
    """
    stage = Stage("frag", path, shaders, reader, macros)
    cases = ""
    library = set((SHADERS / "lib").rglob("*.glsl"))
    for model, lighting in enumerate(lightings):
        file = lighting if isinstance(lighting, Path) else lighting_models()[lighting]
        text = read_stage("frag", file, shaders, reader, stage.macros)
        stage.text = stage.text._replace(version=max(stage.text.version, text.version))
        present = library & {line.path for line in stage.lines}
        lines = [line for line in text.lines if line.path not in present]
        found = [each for each in declarations(lines) if each.storage in ("", "function", "struct")]
        names = [each.spelled for each in found if each.line.path not in library]
        stage.lines += rename(lines, {name: f"{name.rstrip('_')}_of{model}" for name in names})
        cases += f"if (which == {model}) return reflection_of{model}(N, L, V, m); "
    signature = "Reflection reflection_of(int which, vec3 N, vec3 L, vec3 V, Material m)"
    if "reflection_of" in text_of(stage.lines):
        stage.lines.append(
            Line(f"{signature} {{ {cases} return Reflection(vec3(0.0), vec3(0.0)); }}")
        )
    if "read_members" in text_of(stage.lines):
        stage.lines.append(Line(unpacking_function()))
    return screen_program(stage, macros)
