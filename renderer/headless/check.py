"""Checking shaders: do they compile, what feeds them, and is their lighting right?"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from renderer.errors import ShaderError
from renderer.formats.inputs import Source
from renderer.glsl.canvas import fills_the_picture
from renderer.glsl.diagnostics import Diagnostic, from_error
from renderer.glsl.roles import holds_shaders, role_of, with_partners
from renderer.gpu.device import Gpu
from renderer.gpu.programs import Input
from renderer.headless.offscreen import Offscreen, given_or_new
from renderer.headless.opening import as_scene
from renderer.render.diagnosis.examine import Examination, shaders_alone
from renderer.render.inspect.check import check_include, check_shaders, compiler_warnings
from renderer.render.inspect.inputs import inputs_of, source_of
from renderer.scene.scene import SHADINGS, Scene
from renderer.scene.shaders import Shaders

_TITLES = {
    "lambert": "Lambert",
    "phong": "Phong",
    "blinn-phong": "Blinn-Phong",
    "normalized-blinn-phong": "normalised Blinn-Phong",
    "ggx": "GGX",
}


@dataclass
class Checked:
    """What `check` found out about one program.

    Attributes:
        files: Its stages.
        diagnostics: Its errors, warnings and notes.
        inputs: For each input its name, kind and type, what it gets, in which space, and how that
            was settled.
        shading: "flat", "gouraud" or "phong", or None if none fits.
        lighting: The built-in model whose equation fits, or None.
        shininess: The exponent of its highlight, or None.
    """

    files: list[Path]
    diagnostics: list[Diagnostic] = field(default_factory=list)
    inputs: list[dict[str, str | None]] = field(default_factory=list)
    shading: str | None = None
    lighting: str | None = None
    shininess: float | None = None

    @property
    def problems(self) -> list[Diagnostic]:
        """Its errors and warnings."""
        return [each for each in self.diagnostics if each.severity != "note"]

    @property
    def summary(self) -> str:
        """Such as "Gouraud shading, Blinn-Phong lighting, shininess 32"."""
        parts = [
            self.shading and f"{self.shading.capitalize()} shading",
            self.lighting and f"{_TITLES[self.lighting]} lighting",
            self.shininess and f"shininess {self.shininess:g}",
        ]
        return ", ".join(str(part) for part in parts if part)

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {
            "files": list(map(str, self.files)),
            "diagnostics": [each.as_json() for each in self.diagnostics],
        }


def check(source: Source, *, offscreen: Offscreen | None = None, **settings: Any) -> list[Checked]:
    """Check a shader file with the other stages of its name, or every program in a scene.

    `settings` are a Scene's, such as `defines` or `bind`.
    """
    with given_or_new(offscreen) as context, context.current() as gpu:
        if isinstance(source, str | Path) and holds_shaders(Path(source)):
            return [check_files(gpu, Path(source), with_partners(Path(source)), **settings)]
        return list(check_scene(gpu, as_scene(source).replace(**settings)))


def problems(
    source: Source, *, offscreen: Offscreen | None = None, **settings: Any
) -> list[Diagnostic]:
    """Return the errors and warnings that `check` finds. A test can assert that there are none."""
    return [it for each in check(source, offscreen=offscreen, **settings) for it in each.problems]


def check_files(gpu: Gpu, first: Path, files: dict[str, Path], **settings: Any) -> Checked:
    """`files` are by the setting that takes each. With none, the first is a file to include."""
    settings.update(files)
    scene = Scene(**settings)
    if files or role_of(first):
        return _check_program(gpu, scene, list(dict.fromkeys(files.values())))
    try:
        check_include(gpu, scene, first.absolute())
    except ShaderError as error:
        return Checked([first], from_error(error, first))
    return Checked([first])


def check_scene(gpu: Gpu, scene: Scene) -> Iterator[Checked]:
    seen = set()
    for obj in scene.objects:
        if (shaders := Shaders.of(scene, obj)).files and shaders not in seen:
            seen.add(shaders)
            # Its buffers are only named here, so that what reads them links.
            own = shaders_alone(scene, obj).replace(buffers=scene.buffers, bind=dict(shaders.bind))
            yield _check_program(gpu, own, shaders.files, is_on_a_mesh=True)
    screens = [*(buffer.frag for buffer in scene.buffers if buffer.frag), *scene.post]
    canvas = [] if scene.objects else Shaders.of(scene).files
    if screens or canvas:
        plain = scene.replace(vert=None, frag=None, geom=None, tesc=None, tese=None, objects=[])
        yield _check_program(gpu, scene if canvas else plain, [*canvas, *screens], examines=False)


def _check_program(
    gpu: Gpu, scene: Scene, files: list[Path], is_on_a_mesh: bool = False, examines: bool = True
) -> Checked:
    checked, shaders = Checked(files), Shaders.of(scene)
    is_lighting = isinstance(scene.lighting, Path) and not shaders.stages
    examines &= bool(shaders.files) and (is_on_a_mesh or not fills_the_picture(shaders))
    try:
        shadings: Any = SHADINGS if is_lighting else [scene.shading]
        variants = [scene.replace(shading=shading) for shading in shadings]
        programs = [it for each in variants for it in check_shaders(gpu, each, is_on_a_mesh)]
        checked.diagnostics += compiler_warnings(gpu, programs)
        checked.inputs = [_described(each) for each in inputs_of(programs)]
        if examines:
            examination = Examination(gpu, shaders_alone(scene))
            list(examination.steps())
            checked.diagnostics += examination.diagnostics
            checked.shading = None if is_lighting and not is_on_a_mesh else examination.shading
            checked.lighting, checked.shininess = examination.lighting, examination.shininess
    except ShaderError as error:
        checked.diagnostics += from_error(error, files[-1])
    return checked


def _described(input_: Input) -> dict[str, str | None]:
    feed = input_.feed
    return {
        "name": input_.name,
        "kind": input_.kind,
        "type": input_.type,
        "gets": source_of(input_),
        "input": feed.input if feed else None,
        "space": feed.space if feed and feed.is_in_a_space else None,
        "how": feed.how if feed else None,
    }
