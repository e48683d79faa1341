"""What a name means by its words and its type alone.

inputs.py adds what the rest of the program says.
"""

import functools
import re
from typing import NamedTuple

from renderer.glsl import conventions
from renderer.glsl.conventions import (
    LIGHT_RULES,
    MATRIX_SPACES,
    MATRIX_STEPS,
    RULES,
    VERTEX_RULES,
    Rule,
)
from renderer.glsl.words import NOISE, fits, words_of

_EXACT = {
    (name, type_): input_
    for input_, (types, names) in conventions.UNIFORMS.items()
    for name in names.split()
    for type_ in types.split()
}
_SPANS = [(first, last) for first in range(3) for last in range(first + 1, 4)]
# Each matrix, by the spaces that it leads from and to: 0 is the object's, then the world, the view
# and clip space.
MATRICES = {"_".join(MATRIX_STEPS[first:last]): (first, last) for first, last in _SPANS}
MATRICES |= {f"inverse_{name}": (last, first) for name, (first, last) in MATRICES.items()}
SPACE_NAMES = "object", "world", "view", "clip"

PURPOSES = {
    **{
        name: f"{SPACE_NAMES[to]} from {SPACE_NAMES[start]}"
        for name, (start, to) in MATRICES.items()
    },
    **{rule.input: rule.purpose for rule in (*VERTEX_RULES, *LIGHT_RULES, *RULES)},
    "view_rotation": "the view's rotation",
    "one": "1",
    "camera_target": "a point that the camera looks at",
    **{
        f"frustum_{side}": f"the {side} edge of the near plane"
        for side in ("left", "right", "bottom", "top")
    },
    "light_penumbra": "the angle over which a cone fades",
    "face_centers": "the centre of each face",
    "picture_size": "a sampler's picture's size",
    "shadow_matrix": "a matrix that takes every point out of shadow",
    "shadow_coordinates": "a point that is never in shadow",
}
NOT_OF_A_MESH = frozenset(conventions.NOT_OF_A_MESH.split())
PER_VERTEX = {rule.input for rule in VERTEX_RULES} | {"face_centers"}


class Meaning(NamedTuple):
    input: str
    exact: bool = False
    space: str | None = None  # "object", "world", "view" or "clip", if the name says
    light_type: str | None = None  # if the name says


@functools.lru_cache(4096)
def of_uniform(name: str, type_: str) -> Meaning | None:
    if (name, type_) in _EXACT:
        return Meaning(_EXACT[name, type_], exact=True)
    words = words_of(name)
    if type_ in ("mat3", "mat4"):
        return _matrix(words, type_)
    if type_ in ("sampler1D", "sampler2D", "samplerCube"):
        # gNormal is a G-buffer's, and gNormalMap is not.
        noise = NOISE if "texture" in words else NOISE - {"g"}
        return _first(RULES, set(words) - noise - {"texture", "t"}, type_)
    rest, space = _without_space(words)
    meaning = _of_light(rest, type_) or _first(RULES, set(rest) - NOISE, type_)
    return meaning and meaning._replace(space=space)


def of_vertex(name: str, type_: str, exact_names: dict[str, str]) -> Meaning | None:
    """Return the meaning of an attribute or a varying."""
    for input_, names in exact_names.items():
        if name in names.split():
            return Meaning(input_, exact=True)
    words = words_of(name)
    if words[-2:] == ("tangent", "space"):
        return None
    rest, space = _without_space(words, eagerly=True)
    known = set(rest) - NOISE - {"screen", "model", "to"}
    if known & NOT_OF_A_MESH:
        return None
    if not known and "vertex" in rest:
        known = {"position"}
    meaning = _first(VERTEX_RULES, known, type_) or _first(
        VERTEX_RULES[:-1], known, type_, exactly=False
    )
    return meaning and meaning._replace(space=space)


def named(name: str, type_: str, prefer_vertex: bool) -> Meaning | None:
    """Return the input that `--bind` names, for a variable of some type."""
    if name in PURPOSES:
        return Meaning(name, exact=True)
    types = dict.fromkeys(
        [type_, "vec3", "float", "vec2", "mat4", "vec4", "int", "sampler2D", "samplerCube"]
    )
    exact_names = {
        key: f"{names} {conventions.VARYINGS.get(key, '')}"
        for key, names in conventions.ATTRIBUTES.items()
    }
    uniforms = [of_uniform(name, each) for each in types]
    of_mesh = [of_vertex(name, each, exact_names) for each in types]
    found = list(filter(None, of_mesh + uniforms if prefer_vertex else uniforms + of_mesh))
    return next(
        (meaning for meaning in found if meaning.exact and not prefer_vertex),
        found[0] if found else None,
    )


def by_host(input_: str, member: str, type_: str) -> Meaning | None:
    """Return the meaning of a name that a host feeds, or of a member such as `[0].position`."""
    meaning = of_uniform(input_ + member, type_) if member else named(input_, type_, False)
    return meaning and meaning._replace(exact=True)


def inputs_for(type_: str, kind: str = "uniform") -> list[str]:
    """Return the inputs that suit an attribute, a varying or a uniform, by the names that `--bind`
    takes.
    """
    rules = [*(VERTEX_RULES if kind in ("attribute", "varying") else []), *RULES, *LIGHT_RULES]
    matrices = MATRICES if type_ in ("mat3", "mat4") else {}
    return list(
        dict.fromkeys([*matrices, *(rule.input for rule in rules if type_ in rule.types.split())])
    )


def stand_in(name: str) -> float | None:
    """Return a likelier value than 0 for a parameter that nobody has set."""
    last = [word for word in words_of(name) if word not in NOISE | {"x", "y", "z"}][-1:]
    return next(
        (value for words, value in conventions.STAND_INS.items() if set(last) & set(words.split())),
        None,
    )


def _first(rules: list[Rule], words: set[str], type_: str, exactly: bool = True) -> Meaning | None:
    fitting = (
        rule
        for rule in rules
        if type_ in rule.types.split() and fits(words, rule.patterns, exactly)
    )
    return next((Meaning(rule.input) for rule in fitting), None)


def _without_space(words: tuple[str, ...], eagerly: bool = False) -> tuple[list[str], str | None]:
    """Take out the word that names a space.

    "View" and "camera" mean the eye, except beside "space" or a light.
    """
    for index, word in enumerate(words):
        certain = eagerly or word == "world" or words[index + 1 : index + 2] == ("space",)
        of_light = word in ("view", "camera") and "light" in words
        space = conventions.SPACES.get(word) if certain or of_light else None
        if space := space or conventions.SPACE_ABBREVIATIONS.get(word):
            return [*words[:index], *words[index + 1 :]], space
    return list(words), None


def _of_light(words: list[str], type_: str) -> Meaning | None:
    light_type = next(
        (conventions.LIGHT_TYPES[word] for word in words if word in conventions.LIGHT_TYPES), None
    )
    if "light" not in words and not light_type:
        return None
    words = [word for word in words if word not in NOISE and word not in conventions.LIGHT_TYPES]
    if words[:1] == ["direction"] and len(words) > 2:  # as in dirLight.diffuse
        words, light_type = words[1:], "directional"
    if "light" not in words and not set(words):
        return None
    meaning = _first(LIGHT_RULES, set(words) - {"light"}, type_)
    # As in lightPower.
    if meaning and meaning.input == "light_spot_exponent" and light_type != "spot":
        meaning = Meaning("light_intensity")
    if meaning and light_type == "spot" and meaning.input == "light_direction":
        meaning = Meaning("light_axis")
    return meaning and meaning._replace(light_type=light_type)


def _matrix(words: tuple[str, ...], type_: str) -> Meaning | None:
    kept = [word for word in words if word not in NOISE - {"m", "v"} and word != "matrix"]
    if len(kept) > 1 and kept[0] == "m" and len(kept[1]) > 1:  # a prefix, as in m_view
        kept = kept[1:]
    initials = {step[0]: step for step in MATRIX_STEPS} | {"w": "model"}
    spelled = [
        [initials[letter] for letter in word] if re.fullmatch("[mvpw]{1,3}", word) else [word]
        for word in kept
    ]
    kept = [word for own in spelled for word in own]
    if len(kept) > 1 and "transform" in kept:
        kept.remove("transform")
    if len(kept) == 3 and kept[1] in ("to", "from") and {kept[0], kept[2]} <= MATRIX_SPACES.keys():
        span = MATRIX_SPACES[kept[0]], MATRIX_SPACES[kept[2]]
        span = span if kept[1] == "to" else span[::-1]
        return next((Meaning(name) for name, own in MATRICES.items() if own == span), None)
    if meaning := _first(RULES, {"model" if word == "world" else word for word in kept}, type_):
        return meaning._replace(space="world" if {"model", "world"} & set(kept) else None)
    steps = {"model" if word == "world" else word for word in kept} - {"inverse"}
    if "camera" in steps:
        steps = (
            steps - {"camera"} if steps & {"view", "projection"} else steps - {"camera"} | {"view"}
        )
    name = "_".join(step for step in MATRIX_STEPS if step in steps)
    if steps <= set(MATRIX_STEPS) and name in MATRICES:
        return Meaning(f"inverse_{name}" if "inverse" in kept else name)
    return None
