"""Running every experiment on one choice of shaders."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from renderer.glsl.diagnostics import Diagnostic, Severity
from renderer.glsl.feeding.program import clues_about
from renderer.glsl.source import Line
from renderer.gpu.device import Gpu
from renderer.render.diagnosis import identity, terms
from renderer.render.diagnosis.bench import (
    Bench,
    Setup,
    ball,
    finite,
    on_the_ball,
    shown_as_picture,
)
from renderer.render.diagnosis.messages import Finding
from renderer.render.diagnosis.spaces import LEFT, Descriptions, Response
from renderer.render.inspect.trace import read_trace
from renderer.scene.scene import Object, Scene
from renderer.scene.shaders import Shaders

_OF_THE_SHADERS = ("include", "defines", "parameters")
_MAGENTA = 1, 0, 1


def shaders_alone(scene: Scene, obj: Object | None = None) -> Scene:
    """Return an empty scene that has only what one object is shaded by."""
    shaders = Shaders.of(scene.replace(environment=None), obj)
    bind = {name: input_ for name, input_ in shaders.bind if input_ not in shaders.buffers}
    settings = {name: getattr(scene, name) for name in _OF_THE_SHADERS}
    settings |= {"shading": shaders.shading, "lighting": shaders.lighting, "bind": bind}
    if obj:
        settings |= {
            name: settings[name] | getattr(obj, name) for name in ("defines", "parameters")
        }
    settings.update(shaders.stages)
    return Scene(**settings)


class Examination:
    """`steps` does the work, a little at a time, and fills in the rest."""

    def __init__(self, gpu: Gpu, shaded: Scene) -> None:
        self._gpu, self._shaded, self._shaders = gpu, shaded, Shaders.of(shaded)
        self.diagnostics: list[Diagnostic] = []
        self.shading: str | None = None
        self.lighting: str | None = None
        self.shininess: float | None = None

    def steps(self) -> Iterator[None]:
        self._version = version = self._gpu.programs.version_of(self._shaders)
        self._bench = Bench(self._gpu, self._shaded)
        self._clues = clues_about(self._shaders, version.reader)
        if not (self._clues.is_lit or version.traits.uses_lighting):
            return
        for findings in self._experiments():
            self.diagnostics += map(self._diagnostic, findings)
            yield
        is_explained = any(each.severity == "warning" for each in self.diagnostics)
        if version.measured and version.measured.fault and not is_explained:
            details: dict[str, object] = {"fault": version.measured.fault}
            self.diagnostics.append(self._diagnostic(Finding("no-feeding", details=details)))

    def _experiments(self) -> Iterator[list[Finding]]:
        """One mistake can fail several, so those that it would confuse are left out."""
        bench, clues = self._bench, self._clues
        plain = Response(bench)
        self.shading = self._shading()
        yield (unset := list(self._unset()))
        if unset or not plain.is_the_ball:  # a driver may make anything of an unset variable
            return
        if np.abs(plain.change).max() < 1e-3:
            yield [*self._not_finite(), Finding("fixed-light", is_note=True)]
            return
        descriptions = Descriptions(bench, plain, clues)
        yield (lengths := list(descriptions.lengths(self.shading == "phong")))
        if any(each.key == "not-normalized/way" for each in lengths):
            return
        yield list(self._not_finite())
        yield (is_reversed := list(terms.reversed_light(plain, clues)))
        if is_reversed:
            return
        highlight = []
        if terms.follows_lambert(plain) > 0:  # so its colours are not inverted
            yield list(terms.negative_light(bench, clues))
            yield (highlight := list(terms.misplaced_highlight(bench, plain, clues)))
            yield [] if highlight else list(terms.light_from_behind(bench, clues))
        confusing = {each.key for each in lengths + highlight}
        yield [
            each
            for each in descriptions.matrices()
            if not (each.key == "mixed-spaces" and "misplaced-highlight/eye" in confusing)
            and not (each.code == "not-normalized" and lengths)
        ]
        if not highlight:
            self.lighting, self.shininess = identity.lighting_model(bench, self.shading != "phong")
        if isinstance(self._shaders.lighting, Path) and self._version.traits.uses_lighting:
            yield list(identity.physics(Bench(self._gpu, self._shaded.replace(shading="phong"))))
        elif self._version.traits.uses_lighting and self._shaders.lighting == "ggx":
            self.lighting = self.lighting or "ggx"

    def _shading(self) -> str:
        clues, shaders = self._clues, self._shaders
        if not clues.is_lit:  # so the library lights it
            keeps_its_own = not shaders.stages or (
                shaders.shading == "gouraud" and not shaders.frag
            )
            return shaders.shading if keeps_its_own else "phong"
        if clues.is_flat:
            return "flat"
        return "gouraud" if clues.is_lit_per_vertex else "phong"

    def _unset(self) -> Iterator[Finding]:
        readers = {variable.text: (variable, reader) for variable, reader in self._clues.unset()}
        for name, (variable, reader) in readers.items():
            details: dict[str, object] = {"name": name.replace("renderer_Frag", "gl_Frag")}
            line = variable.line if variable.line.path else reader.line
            yield Finding("uninitialized", line, details=details, is_note=self._is_webgl(line))

    def _is_webgl(self, line: Line) -> bool:
        """It sets every variable to 0, so its shaders may rely on that."""
        lines = self._version.reader.lines(line.path) if line.path else []
        says_precision = any(each.code.split()[:1] == ["precision"] for each in lines)
        versions = [each.directive[1] for each in lines if each.directive[0] == "version"]
        return says_precision and all(each in ("100", "300 es") for each in versions)

    def _not_finite(self) -> Iterator[Finding]:
        for setup in (ball(LEFT), ball(terms.BEHIND)):
            picture = self._bench.draw(setup)
            is_bad = (np.isnan(picture) | (picture == np.inf)).any(axis=2) & on_the_ball()
            if is_bad.sum() > 8:  # a few may come of the mesh's poles
                marked = np.where(is_bad[..., None], _MAGENTA, picture)
                evidence = {"as some show it": np.nan_to_num(picture), "not finite": marked}
                yield Finding("not-finite", self._first_nan(setup, np.argwhere(is_bad)), evidence)
                return

    def _first_nan(self, setup: Setup, pixels: NDArray[np.intp]) -> Line | None:
        y, x = map(int, pixels[len(pixels) // 2])
        frame, targets = self._bench.frame(setup), self._bench.targets
        trace = read_trace(frame, targets, x, y, choose_files=lambda files: [])
        site = trace and trace.first_nan
        if not (site and site.path in self._version.reader.files):
            return None
        return next(
            (it for it in self._version.reader.lines(site.path) if it.number in site.lines), None
        )

    def _diagnostic(self, finding: Finding) -> Diagnostic:
        line = finding.line or Line("", self._shaders.files[-1], 1)
        severity: Severity = "note" if finding.is_note else "warning"
        said = Diagnostic.at(line, severity, finding.code, finding.message)
        # Two pictures that differ only below black would look alike.
        lowest = min((finite(picture).min() for picture in finding.evidence.values()), default=0)
        lift, remark = (-lowest, ", brightened") if lowest < -0.01 else (0, "")
        evidence = {
            name + remark: shown_as_picture(it + lift) for name, it in finding.evidence.items()
        }
        return said._replace(evidence=evidence)
