"""What a program does with its uniforms, which tells what their names leave open."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property

from renderer.glsl import meanings
from renderer.glsl.declarations import RENAMED, Declaration
from renderer.glsl.meanings import MATRICES, Meaning

_MODEL, _VIEW, _PROJECTION = range(3)
_BY_SPAN = {span: name for name, span in MATRICES.items()}


class Usage:
    """The user's part of a program: its text, and the uniforms that it declares."""

    def __init__(self, text: str, uniforms: Iterable[Declaration], bind: Mapping[str, str]) -> None:
        self.text, self.bind = text.replace(RENAMED, ""), bind
        self.uniforms = {found.name: found for found in uniforms}

    def has(self, pattern: str) -> bool:
        return re.search(pattern, self.text) is not None

    # ---- Matrices ----

    @cached_property
    def matrices_by_use(self) -> dict[str, Meaning]:
        """Return the matrices that must be something else than their names say, if vertices are to
        reach clip space.
        """
        found = self._unnamed_factors()
        known = {name: meaning for name, meaning in (self._matrices | found).items() if meaning}
        spans = {
            name: MATRICES[meaning.input]
            for name, meaning in known.items()
            if meaning.input in MATRICES
        }
        missing = _steps_missing_from(spans.values())
        last = self._product[0][0] if self._product[0] else ""
        if last not in spans or last in self.bind or not missing:
            return found
        start = spans[last][0]
        if _PROJECTION in missing and not known[last].exact:  # as in `camMatrix * model`
            return found | {last: Meaning(_BY_SPAN[start, 3])}
        if missing == [_VIEW] and not last.startswith("u_"):  # as in `projection * model`
            return found | {last: Meaning("view_projection")}
        return found

    @cached_property
    def guessed_model_view(self) -> bool:
        return any(name != "modelViewMatrix" for name in self._named("model_view"))

    @cached_property
    def works_in_view_space(self) -> bool:
        fixed_function = any(name.startswith("gl_") for name in self.uniforms)
        return fixed_function or bool(self._named("model_view")) or self.forms_model_view

    @cached_property
    def forms_model_view(self) -> bool:
        """Whether some statement multiplies the view by the model, and stops short of the
        projection.
        """
        view, model = ("|".join(self._named(step)) for step in ("view", "model"))
        products = re.compile(rf"\b(?:{view})\s*\*\s*(?:{model})\b")
        statements = (
            filter(products.search, re.split(r"[;{}]", self.text)) if view and model else ()
        )
        to_clip = {"gl_Position", *self._named("projection")}
        return any(to_clip.isdisjoint(re.findall(r"\w+", statement)) for statement in statements)

    @cached_property
    def works_in_world_space(self) -> bool:
        """Whether it has a model matrix, and not three.js's, and never goes to view space."""
        return bool(set(self._named("model")) - {"modelMatrix"}) and not self.works_in_view_space

    @cached_property
    def _matrices(self) -> dict[str, Meaning | None]:
        """Those that the program mentions after declaring them, with what their names say."""
        types = {
            name: found.type
            for name, found in self.uniforms.items()
            if found.type in ("mat3", "mat4")
        }
        used = {
            name: type_
            for name, type_ in types.items()
            if len(re.findall(rf"\b{name}\b", self.text)) > 1
        }
        bound = {
            name: meanings.named(input_, "mat4", False)
            for name, input_ in self.bind.items()
            if name in used
        }
        return {name: meanings.of_uniform(name, type_) for name, type_ in used.items()} | bound

    def _named(self, input_: str) -> list[str]:
        matrices = self._matrices | self.matrices_by_use
        return [name for name, meaning in matrices.items() if meaning and meaning.input == input_]

    @cached_property
    def _product(self) -> tuple[list[str], str]:
        """The matrices of `gl_Position = A * B * point`, if all are uniforms, and the point."""
        product = re.search(r"\bgl_Position\s*=[\s(]*((?:\w+[\s)]*\*[\s(]*)+)(\w+[^;]*)", self.text)
        factors = re.findall(r"\w+", product[1]) if product else []
        return (
            (factors, product[2]) if product and set(factors) <= self._matrices.keys() else ([], "")
        )

    def _unnamed_factors(self) -> dict[str, Meaning]:
        """Share out the steps that the known factors leave among the others."""
        factors, point = self._product
        unknown = [name for name in reversed(factors) if not self._matrices[name]]
        # The point may have been moved already, by a matrix in another statement.
        known = self._matrices if re.search(r"(?i)world|view|eye", point) else factors
        spans = (MATRICES.get(meaning.input) for name in known if (meaning := self._matrices[name]))
        missing = _steps_missing_from(filter(None, spans))
        if not 0 < len(unknown) <= len(missing):
            return {}
        shares = [
            missing[: len(missing) - len(unknown) + 1],
            *([step] for step in missing[1:][1 - len(unknown) :]),
        ]
        unbroken = [share for share in shares if share[-1] - share[0] + 1 == len(share)]
        pairs = zip(unknown, unbroken, strict=False)
        return {name: Meaning(_BY_SPAN[share[0], share[-1] + 1]) for name, share in pairs}

    def is_in_pixels(self, point: str) -> bool:
        """Say whether a point is divided by something, or taken from the picture's size or a
        fragment's place.
        """
        pixels, used = (
            r"(?:gl_FragCoord|fragCoord|\w*[Rr]esolution)(?:\.\w+)?",
            rf"\b{point}\b(?:\.\w+)?",
        )
        return self.has(
            rf"{used}[^;,]*?/\s*[A-Za-z_(]|{pixels}\s*[-,]\s*{used}|{used}\s*[-,]\s*{pixels}"
        )

    # ---- Lights ----

    @cached_property
    def own_light_power(self) -> float:
        """As in `float lightPower = 50.0;`, which its author chose to suit the light's distance."""
        power = re.search(r"(?i)\bfloat\s+\w*light_?(?:power|intensity)\s*=\s*(\d+)", self.text)
        return float(power[1]) if power else 0

    def is_moved_to_view(self, name: str) -> bool:
        views = "|".join(self._named("view"))
        return bool(views) and self.has(
            rf"\b(?:{views})\)?\s*\*\s*(?:vec4\s*\(\s*)?{_pattern(name)}"
        )

    def is_negated(self, name: str) -> bool:
        """Say whether a direction points away from its light.

        One that points to it is negated only for reflect().
        """
        # A struct may be passed to a function.
        member = rf"\w+\.{name.rpartition('.')[2]}" if "." in name else name
        # Or it may be given another name.
        normal, away = r"\s*(?:n|\w*norm\w*)\s*", r"\s*-\s*\w*light_?dir\w*\s*"
        if self.has(rf"(?i)\bdot\s*\((?:{normal},{away}|{away},{normal})\)"):
            return True
        return self.has(
            rf"(?<!reflect)[=(,*]\s*-\s*(?:normalize\s*\(\s*)?(?:{_pattern(name)}|{member})\b"
        )


def _steps_missing_from(spans: Iterable[tuple[int, int]]) -> list[int]:
    return sorted(
        {_MODEL, _VIEW, _PROJECTION}
        - {step for first, last in spans for step in range(first, last)}
    )


def _pattern(name: str) -> str:
    """Return what matches a uniform in the text, at any index."""
    return r"\[[^]]*\]".join(map(re.escape, re.split(r"\[\d+\]", name)))
