"""Choosing what feeds each of a program's uniforms, from its name and from how the program
uses it.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from renderer.errors import suggest
from renderer.glsl import meanings
from renderer.glsl.conventions import LIGHT_TYPES, POST_NAMES
from renderer.glsl.declarations import RENAMED, Declaration
from renderer.glsl.hosts import is_supplied
from renderer.glsl.meanings import PER_VERTEX, PURPOSES, Meaning
from renderer.glsl.parameters import uniform_of
from renderer.glsl.usage import Usage
from renderer.glsl.words import words_of

_MAPS = re.compile(
    r"u_(Diffuse|Specular|Emissive|Shininess|Opacity|Roughness|Metallic|Normal|Height)Map"
)
_PARTNERS = {"material_ambient": "ambient_light", "light_intensity": "light_color"}
_IN_A_SPACE = re.compile(
    r"light_(position|direction|axis|target|half_vector)|camera_(position|right|up|direction)"
)


class Feed(NamedTuple):
    """What one input of a shader is given."""

    input: str  # a key of PURPOSES, or the library's name for a map
    # "name", "guess" or "bound"; or "stand-in", if nothing feeds it and this is better than zeros.
    how: str
    space: str = "world"
    light_type: str | None = None  # it wants lights of this type
    number: int = 0  # which of those lights, or of an array of samplers
    notes: frozenset[str] = frozenset()  # on how the shader uses it; see `_notes`
    of: str = ""  # the sampler whose size it is, or the earlier pass that it reads
    constant: float = 0

    def __str__(self) -> str:
        purpose = PURPOSES.get(self.input, "the material's map, or white")
        if self.input == "constant":
            purpose = f"{self.constant:g}"
        elif self.input == "picture_size":
            purpose = f"the size of {self.of}"
        elif self.input == "earlier_pass":
            purpose = POST_NAMES.get(self.of, f"the buffer {self.of}")
        if self.input.startswith("light_") and self.input != "light_count":
            purpose = purpose.replace(
                "a light", f"{self.light_type or ''} light {self.number + 1}".strip()
            )
        return purpose if self.space == "world" else f"{purpose}, in {self.space} space"


def bound_input(found: Declaration, type_: str, input_: str) -> Meaning:
    """Return what `--bind` gives a variable, or raise an error at its line."""
    meaning = meanings.named(input_, type_, prefer_vertex=found.storage == "in")
    if meaning is None:
        raise found.line.error(
            f"bind {found.name}: there is no input '{input_}'{suggest(input_, PURPOSES)}"
        )
    is_cube = meaning.input in meanings.inputs_for("samplerCube")
    if (
        meaning.input == "picture_size"
        or (is_cube and type_ != "samplerCube")
        or _family(type_) != _family_of(meaning.input)
    ):
        raise found.line.error(
            f"bind {found.name}: a {type_} cannot hold {PURPOSES[meaning.input]}"
        )
    if meaning.input in PER_VERTEX and found.storage == "uniform":
        raise found.line.error(
            f"bind {found.name}: a uniform cannot hold {PURPOSES[meaning.input]}; declare it `in`"
        )
    return meaning


def choose_feeds(usage: Usage, active: Mapping[str, str]) -> dict[str, Feed]:
    """Return what feeds some uniforms, given each one's type.

    A struct's members are named one by one.
    """
    meant = {name: _meaning(usage, name, type_) for name, type_ in active.items()}
    inputs = {name: meaning.input for name, (meaning, _) in meant.items() if meaning}
    feeds: dict[str, Feed] = {}
    for name, (meaning, how) in meant.items():
        feed = (
            _feed(usage, name, meaning, how, inputs)
            if meaning
            else _without_meaning(usage, name, active[name])
        )
        if (
            feed
            and feed.how == "guess"
            and feed.input != "picture"
            and is_supplied(uniform_of(name))
        ):
            feed = feed._replace(how="name")
        feeds |= {name: feed} if feed else {}
    return feeds


def _meaning(usage: Usage, name: str, type_: str) -> tuple[Meaning | None, str]:
    found = usage.uniforms[uniform_of(name)]
    if input_ := usage.bind.get(name) or usage.bind.get(re.sub(r"\[\d+\]", "", name)):
        return bound_input(found._replace(name=name, storage="uniform"), type_, input_), "bound"
    if type_ == "sampler2D" and _MAPS.fullmatch(name):
        return Meaning(name, exact=True), "name"
    meaning = usage.matrices_by_use.get(name) or meanings.of_uniform(name, type_)
    if meaning is None and "." in name and "light" in words_of(found.type):  # such as `Light sun;`
        meaning = meanings.of_uniform(f"light.{name.rpartition('.')[2]}0", type_)
    if meaning is None and "." in name:  # a block's instance says nothing of its members
        known = meanings.of_uniform(name.rpartition(".")[2], type_)
        is_plain = (
            type_.startswith("mat")
            or "material" in words_of(found.type)
            or found.type.startswith(RENAMED)
        )
        meaning = known._replace(exact=False) if known and is_plain else None
    if meaning and meaning.exact:
        return meaning, "name"
    is_parameter = found.has_initialiser or name.startswith("mtl_")
    return None if is_parameter else meaning, "guess"


def _feed(usage: Usage, name: str, meaning: Meaning, how: str, inputs: Mapping[str, str]) -> Feed:
    input_, space = meaning.input, meaning.space or "world"
    if how != "bound" and not meaning.space:
        # An exact name keeps its space, except beside a model-view matrix that we have had to
        # guess.
        in_view = usage.guessed_model_view if meaning.exact else usage.works_in_view_space
        if input_ == "normal_matrix" and (
            in_view or (usage.forms_model_view and not meaning.exact)
        ):
            input_ = "view_normal_matrix"
        elif input_ == "view_normal_matrix" and meaning.exact and usage.works_in_world_space:
            input_ = "normal_matrix"
        elif input_.startswith("light_") and _IN_A_SPACE.fullmatch(input_) and in_view:
            space = "world" if usage.is_moved_to_view(name) else "view"
    if (
        how == "guess"
        and input_ == "light_direction"
        and (usage.is_negated(name) or _has_cone(name, inputs))
    ):
        input_ = "light_axis"
    index = re.search(r"\[(\d+)\]", name)
    space = space if _IN_A_SPACE.fullmatch(input_) else "world"
    notes = _notes(usage, name, input_, set(inputs.values())) if how != "name" else frozenset()
    if input_ == "environment" and not usage.has(
        r"(?i)pragma renderer linear|gamma|\b2\.2|\.4545|srgb"
    ):
        # It does not encode its output, so it takes the environment for a picture.
        notes |= {"as shown"}
    # In light.spotDirection, the word says nothing of which light it is.
    typed = "." not in name or set(words_of(uniform_of(name))) & {*LIGHT_TYPES, "direction"}
    feed = Feed(
        input_,
        how,
        space,
        meaning.light_type if typed else None,
        int(index[1]) if index else 0,
        notes,
    )
    return feed._replace(constant=usage.own_light_power) if "fades" in notes else feed


def _notes(usage: Usage, name: str, input_: str, inputs: set[str]) -> frozenset[str]:
    member = re.escape(name.rpartition(".")[2])
    in_degrees = name.startswith("gl_") or usage.has(rf"\bradians\s*\([^;]*\b{member}\b")
    notes = {
        # w is 0 for a directional light
        "homogeneous": input_ == "light_position"
        and (name.startswith("gl_") or usage.has(rf"\b{member}\.w\b")),
        # light fades with distance, so a directional one cannot stand far off
        "fades": input_ in ("light_position", "light_color")
        and usage.has(r"/[\s(]*(\w*[Dd]ist\w*)\s*\*\s*\1"),
        "degrees": "cutoff" in input_ and "cos" not in words_of(name) and in_degrees,
        # the shader lacks what it is usually multiplied by
        "alone": input_ in _PARTNERS and _PARTNERS[input_] not in inputs,
        # the cone fades between two angles
        "soft": input_ == "light_cutoff" and "light_outer_cutoff" in inputs,
        # the scene's colour, or the light model, has the ambient light already
        "counted": name.startswith(("gl_LightSource", "gl_FrontLightProduct"))
        and bool({"gl_LightModel", "gl_FrontLightModelProduct"} & usage.uniforms.keys()),
        "alpha": input_ == "diffuse",
        # the shader turns it over itself
        "from the top": input_ == "mouse" and usage.has(rf"\.y\s*-\s*{member}\.y\b"),
        # from 0 to 1, since the shader never measures it against pixels
        "shares": input_ == "mouse" and not usage.is_in_pixels(member),
    }
    return frozenset(note for note, holds in notes.items() if holds)


def _without_meaning(usage: Usage, name: str, type_: str) -> Feed | None:
    found = usage.uniforms[uniform_of(name)]
    if found.has_initialiser:
        return None
    if type_ in ("vec2", "vec3", "ivec2") and (sampler := _sampler_measured_by(usage, name)):
        return Feed("picture_size", "guess", of=sampler)
    if "sampler" in type_:
        has_picture = type_ in ("sampler2D", "samplerCube") and not {"shadow", "depth"} & set(
            words_of(name)
        )
        return Feed("picture" if has_picture else "white", "stand-in")
    if type_.startswith("mat"):
        return Feed("identity", "stand-in")
    constant = meanings.stand_in(name) if type_ in ("float", "vec2", "vec3", "vec4") else None
    return None if constant is None else Feed("constant", "stand-in", constant=constant)


def _sampler_measured_by(usage: Usage, name: str) -> str | None:
    stem = re.sub(r"(?i)_?(resolution|size|res|dimensions)$", "", name)
    if name == "iChannelResolution":
        return "iChannel{}"
    return (
        stem
        if stem != name and stem in usage.uniforms and "sampler" in usage.uniforms[stem].type
        else None
    )


def _has_cone(name: str, inputs: Mapping[str, str]) -> bool:
    """Say whether a light's struct also has a cone's angle."""
    owner = name.rpartition(".")[0]
    return bool(owner) and any(
        other.rpartition(".")[0] == owner and "cutoff" in inputs[other] for other in inputs
    )


def _family(type_: str) -> str:
    return "sampler" if "sampler" in type_ else "matrix" if "mat" in type_ else "numbers"


def _family_of(input_: str) -> str:
    if input_ in (*meanings.inputs_for("sampler2D"), *meanings.inputs_for("samplerCube")):
        return "sampler"
    return (
        "matrix"
        if input_ in (*meanings.inputs_for("mat3", "varying"), "viewport_matrix", "view_rotation")
        else "numbers"
    )
