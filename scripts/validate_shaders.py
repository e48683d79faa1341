"""Run every built-in program through glslangValidator, which holds it to GLSL 3.30 as no lenient
driver does.
"""

import itertools
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from renderer.bundled import SHADERS, lighting_models
from renderer.glsl.program import ProgramText, screen_program, surface_program
from renderer.glsl.roles import with_partners
from renderer.glsl.source import Reader, text_of
from renderer.glsl.stage import PASSES, Stage
from renderer.glsl.stages import reader_for
from renderer.gpu.material_values import map_macro
from renderer.render.path_tracing.programs import TRACE, traced_text
from renderer.scene.material import MAPS
from renderer.scene.scene import SHADINGS, VIEWS, Scene
from renderer.scene.shaders import Macros, Shaders

_SWITCHES = re.findall(
    r"#define (\w+) (?:true|false)", (SHADERS / "lib" / "features.glsl").read_text()
)
EVERYTHING: Macros = (
    *((name, True) for name in _SWITCHES),
    *{
        "LIGHT_COUNT": 16,
        "SUN_LIGHT": 15,
        "MAP_SLOTS": 9,
        "OWN_SLOTS": 7,
        "SHADOW_COUNT": 2,
        "SHADOW_LIGHTS": 5,
        "SHADOW_CUBES": 4,
        "SHADOW_DETAILS": 3,
        "SHADOW_TILES": 13,
        "RENDERER_TRANSLUCENT": True,
    }.items(),
    *((f"RENDERER_{name}", True) for name in ("ENVIRONMENT", "GLASS", "BEHIND", "SKYBOX")),
    *(map_macro(name, 1 + number % 9) for number, name in enumerate(MAPS)),
    *((f"RENDERER_{name}", True) for name in ("CLEARCOAT", "SHEEN", "SMOOTH_NORMAL")),
    *((f"RENDERER_{name}", True) for name in ("SECOND_LOBE", "BEYOND")),
    ("RENDERER_NUMBERED", True),
    ("RENDERER_SECOND_UVS", True),
    ("RENDERER_GIVEN_TANGENTS", True),
    ("RENDERER_UNSNAP", True),
    ("RENDERER_LOG_DEPTH", True),
)


def programs() -> Iterator[tuple[str, ProgramText]]:
    def surface(
        shaders: Shaders, output: str = "opaque", macros: Macros = EVERYTHING
    ) -> tuple[str, ProgramText]:
        return f"{output}: {shaders}", surface_program(shaders, reader_for(shaders), output, macros)

    for shading, lighting, macros in itertools.product(
        SHADINGS, lighting_models(), [(), EVERYTHING]
    ):
        yield surface(Shaders(shading, lighting), macros=macros)
    for view in VIEWS:
        yield surface(Shaders(), macros=((f"RENDERER_VIEW_{view.upper()}", True),))
    samples = [
        *(SHADERS / "examples").iterdir(),
        *(SHADERS / "starters").iterdir(),
        SHADERS / "workbench" / "ripples.tese",
    ]
    choices = {Shaders(), *(Shaders.of(Scene(**with_partners(path))) for path in samples)}
    for shaders, path in itertools.product(choices, PASSES.glob("write_*.glsl")):
        if path.stem == "write_list":  # which is only for drivers with more than OpenGL 3.3
            continue
        if path.stem != "write_bounds" or (shaders.vert and not shaders.between):
            yield surface(shaders, path.stem.removeprefix("write_"))
    for shading in SHADINGS:
        yield surface(Shaders(shading), "watch")
    for path in (SHADERS / "workbench").glob("*.frag"):
        yield surface(
            Shaders("post", stages=(("frag", path),)), "screen", (("RENDERER_TO_SRGB", True),)
        )
    for path, on in itertools.product(TRACE.glob("*.frag"), (0, 1)):
        switches = (
            "HOLES",
            "GLASS",
            "GLOSS",
            "EMITTERS",
            "SKY",
            "GROUND",
            "CASTERS",
            "CUT",
            "RIG",
            "BY_ROUGHNESS",
            "EXTENDED",
            "KEEPS_ENERGY",
        )
        macros = (*(EVERYTHING if on else ()), *((f"RENDERER_{name}", on) for name in switches))
        macros += ("RENDERER_TREE_DEPTH", 32), ("RENDERER_FIRST_MAP", 1)
        models = list(lighting_models()) if "path.glsl" in path.read_text() else []
        yield path.name, traced_text(path, models, Shaders(), Reader(), macros)
    yield surface(
        Shaders(),
        macros=(*EVERYTHING, ("RENDERER_RADIOSITY", True), ("RENDERER_ENVIRONMENT", True)),
    )
    for path, count in itertools.product(PASSES.glob("*.frag"), (1, 4)):
        reader = Reader(
            named={"FILE": SHADERS / "lib" / "srgb.glsl", "LIGHTING": lighting_models()["phong"]}
        )
        macros = (
            *EVERYTHING,
            ("RENDERER_SAMPLES", count),
            ("RENDERER_TONE_MAP", True),
            ("RENDERER_BLOCK", 4),
        )
        macros += ("RENDERER_ROW", 4096), ("RENDERER_SLACK", 0.01), ("RENDERER_SOURCES", 4)
        yield path.name, screen_program(Stage("frag", path, Shaders(), reader, macros), macros)


def complaint(named: tuple[str, ProgramText]) -> str:
    name, program = named
    with tempfile.TemporaryDirectory() as folder:
        for kind, lines in program.stages.items():
            Path(folder, f"program.{kind}").write_text(text_of(lines) + "\n")
        return link(name, [Path(folder, f"program.{kind}") for kind in program.stages])


def link(name: str, files: list[Path]) -> str:
    """Return what is wrong with a program's stages, or nothing."""
    result = subprocess.run(["glslangValidator", "-l", *files], capture_output=True, text=True)
    return f"{name}\n{result.stdout}" if result.returncode else ""


if __name__ == "__main__":
    with ThreadPoolExecutor(4) as pool:
        complaints = list(pool.map(complaint, programs()))
    # scripts/minimal.py compiles these as they are.
    for vert in (SHADERS / "minimal").glob("*.vert"):
        complaints.append(link(f"minimal/{vert.stem}", [vert, vert.with_suffix(".frag")]))
    print(
        *filter(None, complaints),
        f"{complaints.count('')} of {len(complaints)} programs are valid",
        sep="\n",
    )
    sys.exit(any(complaints))
