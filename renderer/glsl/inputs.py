"""What feeds each of a program's uniforms, as far as its name and `--bind` say.

feeding/ adds what the program does with it.
"""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from renderer.errors import suggest
from renderer.glsl import meanings
from renderer.glsl.channels import Channel
from renderer.glsl.conventions import LIGHT_TYPES, OWN_NAMES, POST_NAMES
from renderer.glsl.declarations import RENAMED, Declaration
from renderer.glsl.hosts import is_supplied, was_added
from renderer.glsl.meanings import PER_VERTEX, PURPOSES, Meaning
from renderer.glsl.parameters import uniform_of
from renderer.glsl.source import shown
from renderer.glsl.words import words_of

IN_A_SPACE = re.compile(
    r"light_(position|direction|axis|target|half_vector)|"
    r"camera_(position|target|right|up|direction)"
)
_MAPS = re.compile(
    r"u_(Diffuse|Specular|Emissive|Shininess|Opacity|Roughness|Metallic|Normal|Height)Map"
)
_PARTNERS = {"material_ambient": "ambient_light", "light_intensity": "light_color"}
_ENCODES_ITS_OUTPUT = re.compile(r"(?i)pragma renderer linear|gamma|\b2\.2|\.4545|srgb")


class Level(NamedTuple):
    """How bright a shader makes a light, as measured."""

    gain: float = 1.0  # what brings a light at the first distance to its right level
    most: float = 1.0  # the gain past which the shader's own ambient term would burn out
    # Distances, with the share of its right level that a light has there, before the gain. There
    # are none if it does not fade.
    falloff: tuple[tuple[float, float], ...] = ()
    is_adjustable: bool = True  # the shader takes the light's colour or intensity
    remoteness: float = 1.0  # how many times as far off a light stands, if nothing else can dim it


class Feed(NamedTuple):
    """What one input of a shader is given.

    Its notes say how the shader wants it:

    about the light    a matrix, of a world whose origin is put at the first light
    alone          with what it is usually multiplied by, which the shader lacks
    alpha          with the opacity as a fourth number
    as shown       in sRGB, since the shader does not encode its output
    cone           an axis, which is never aimed dead at the model
    counted        0, since the scene's colour has the ambient light already
    degrees, radians   an angle in place of a cosine
    from the top, shares   a mouse that is turned over, or goes from 0 to 1
    has its space  `--bind` has named the space
    homogeneous    with w = 0 for a directional light
    or Kd          the material's colour, where the mesh has no vertex colours
    or white       white where there is no map, since the shader has the colour too
    placed         texture coordinates with the material's scale and offset
    reversed, transposed
    soft           a cone that fades between two angles
    """

    input: str  # a key of PURPOSES, or the library's name for a map
    # "name", "guess", "bound", "use" or "measured"; or "stand-in", if nothing feeds it and this is
    # better than zeros.
    how: str
    space: str = "world"
    light_type: str | None = None  # it wants lights of this type
    number: int = 0  # which element of its array it is
    notes: frozenset[str] = frozenset()
    of: str = ""  # the sampler whose size it is, or the earlier pass that it reads
    constant: float = 0
    lamp: str = ""  # which of the shader's lights it belongs to; see flow/lamps.py
    skipped: int = 0  # lights of its type that go to the lamps before its own
    level: Level | None = None
    factor: float = 1  # what the shader multiplies it by, so that it is given that much less
    components: tuple[str, ...] = ()  # the scalars that it is shared among, if it is a vector
    component: int | None = None  # which of those this one is
    channel: Channel | None = None  # if the shader's own files say what a sampler reads

    @property
    def is_in_a_space(self) -> bool:
        return self.space != "world" or bool(IN_A_SPACE.fullmatch(self.input))

    def __str__(self) -> str:
        purpose = PURPOSES.get(self.input, "the material's map, or white")
        if self.input == "constant":
            purpose = f"{self.constant:g}"
        elif self.input == "picture_size":
            purpose = f"the size of {self.of}"
        elif self.input == "file" and self.channel:
            purpose = shown(self.channel.files[0])
        elif self.input == "earlier_pass":
            purpose = POST_NAMES.get(self.of, f"the buffer {self.of}")
        if self.input.startswith("light_") and self.input != "light_count":
            light = f"{self.light_type or ''} light {self.skipped + self.number + 1}"
            purpose = purpose.replace("a light", light.strip())
        if self.level and self.level.gain != 1 and not IN_A_SPACE.fullmatch(self.input):
            purpose += f", times {self.level.gain:g}"
        if self.level and self.level.remoteness != 1 and self.input == "light_position":
            purpose += f", {self.level.remoteness:g} times as far off"
        if self.factor != 1:
            purpose += f", over {self.factor:g}"
        if self.component is not None and self.input != "constant":
            purpose = f"{'xyz'[self.component]} of {purpose}"
        purpose += "".join(f", {note}" for note in ("reversed", "transposed") if note in self.notes)
        purpose += ", with the origin at light 1" if "about the light" in self.notes else ""
        purpose += ", or else Kd" if "or Kd" in self.notes else ""
        return f"{purpose}, in {self.space} space" if self.is_in_a_space else purpose


Feeds = dict[str, Feed]


def constant(number: float) -> Feed:
    return Feed("constant", "use", constant=number)


def notes_among(candidates: Mapping[str, object]) -> frozenset[str]:
    return frozenset(note for note, holds in candidates.items() if holds)


def placed(name: str, feed: Feed) -> Feed:
    """Other programs' shaders know nothing of a material's scale and offset, so they get texture
    coordinates that have both.
    """
    is_foreign = feed.input == "uvs" and name not in ("a_TexCoord", "v_TexCoord")
    return feed._replace(notes=frozenset(["placed"])) if is_foreign else feed


def without_indices(name: str) -> str:
    """All the elements of an array play one part, so `lights[2].color` goes by `lights.color`."""
    return re.sub(r"\[\d+\]", "", name)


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


class Uniforms:
    """Those that the user's part of a program declares, with its text and what is bound."""

    def __init__(self, declared: Iterable[Declaration], text: str, bind: Mapping[str, str]) -> None:
        self.declared = {found.name: found for found in declared}
        self._text, self._bind = text, bind

    def declares(self, name: str) -> bool:
        return uniform_of(name) in self.declared

    def order_of(self, name: str) -> tuple[int, str]:
        return list(self.declared).index(uniform_of(name)) if self.declares(name) else 0, name

    def is_array(self, name: str) -> bool:
        return name in self.declared and bool(self.declared[name].array)

    def is_block(self, name: str) -> bool:
        return name in self.declared and self.declared[name].type.startswith(RENAMED)

    def is_fixed(self, name: str, type_: str) -> bool:
        """Say whether a uniform's meaning is documented or chosen, so that it must stand."""
        found, (meaning, how) = self.declared[uniform_of(name)], self._meaning(name, type_)
        if how == "bound":
            return not (meaning and IN_A_SPACE.fullmatch(meaning.input))
        if meaning is None:
            return found.has_initialiser or name.startswith("mtl_")
        return (meaning.exact and _is_our_own(name)) or was_added(found)

    def is_unknown_scalar(self, name: str) -> bool:
        """Say whether neither a float's name nor the user says what it is."""
        if not self.declares(name) or self.is_fixed(name, "float"):
            return False
        return self._meaning(name, "float")[0] is None

    def by_name(self, types: Mapping[str, str]) -> Feeds:
        """Return what feeds some uniforms. A struct's members are named one by one."""
        meant = {name: self._meaning(name, type_) for name, type_ in types.items()}
        inputs = {meaning.input for meaning, _ in meant.values() if meaning}
        feeds = {
            name: self._feed(name, meaning, how, inputs)
            if meaning
            else self._stand_in(name, types[name])
            for name, (meaning, how) in meant.items()
        }
        return {name: feed for name, feed in feeds.items() if feed}

    def _bound_to(self, name: str) -> str | None:
        return self._bind.get(name) or self._bind.get(without_indices(name))

    def _meaning(self, name: str, type_: str) -> tuple[Meaning | None, str]:
        found, member = self.declared[uniform_of(name)], name.rpartition(".")[2]
        if input_ := self._bound_to(name):
            return bound_input(found._replace(name=name, storage="uniform"), type_, input_), "bound"
        hosts = found.line.input_of(found.name)
        if hosts and hosts not in PER_VERTEX:  # Panda3D's colour is an attribute or a uniform
            return meanings.by_host(hosts, name.removeprefix(found.name), type_), "name"
        if type_ == "sampler2D" and _MAPS.fullmatch(name):
            return Meaning(name, exact=True), "name"
        meaning = meanings.of_uniform(name, type_)
        if meaning is None and "." in name and "light" in words_of(found.type):  # as `Light sun;`
            meaning = meanings.of_uniform(f"light.{member}0", type_)
        if meaning is None and "." in name:  # a block's instance says nothing of its members
            known = meanings.of_uniform(member, type_)
            is_plain = type_.startswith("mat") or "material" in words_of(found.type)
            is_plain |= self.is_block(found.name)
            meaning = known._replace(exact=False) if known and is_plain else None
        if meaning and meaning.exact:
            return meaning, "name"
        if found.has_initialiser or name.startswith("mtl_"):
            return None, "guess"
        is_a_hosts = meaning and meaning.input != "picture" and is_supplied(found.name)
        return meaning, "name" if is_a_hosts else "guess"

    def _feed(self, name: str, meaning: Meaning, how: str, inputs: set[str]) -> Feed:
        known_as = self.declared[uniform_of(name)].line.input_of(uniform_of(name)) or name
        input_, is_opengl_2 = meaning.input, known_as.startswith("gl_")
        # Until their use says more, lights and normals are in the space that the matrices stop at.
        in_view = is_opengl_2 or (
            "model_view" in inputs and not _is_our_own(name) and how != "bound"
        )
        if in_view and input_ == "normal_matrix" and not meaning.space:
            input_ = "view_normal_matrix"
        if input_ == "light_direction" and "." in name and how == "guess":
            input_ = "light_axis"  # a light's own direction is the way that it shines
        space = meaning.space or ("view" if in_view and input_.startswith("light_") else "world")
        is_spelled_out = not meaning.exact or how == "bound" or known_as != name
        notes = {
            "alone": input_ in _PARTNERS and _PARTNERS[input_] not in inputs and is_spelled_out,
            "alpha": input_ == "diffuse" and is_spelled_out,
            "as shown": input_ == "environment" and not _ENCODES_ITS_OUTPUT.search(self._text),
            "counted": name.startswith(("gl_LightSource", "gl_FrontLightProduct"))
            and bool({"gl_LightModel", "gl_FrontLightModelProduct"} & self.declared.keys()),
            "degrees": is_opengl_2 and name.endswith("spotCutoff"),
            "has its space": how == "bound" and meaning.space is not None,
            "homogeneous": is_opengl_2 and input_ == "light_position",
            "soft": input_ == "light_cutoff" and "light_outer_cutoff" in inputs,
        }
        # In light.spotDirection, the word says nothing of which light it is.
        is_typed = "." not in name or {*words_of(uniform_of(name))} & {*LIGHT_TYPES, "direction"}
        return Feed(
            input_,
            how,
            space if IN_A_SPACE.fullmatch(input_) else "world",
            meaning.light_type if is_typed else None,
            notes=notes_among(notes),
        )

    def _stand_in(self, name: str, type_: str) -> Feed | None:
        if self.declared[uniform_of(name)].has_initialiser:
            return None
        if type_ in ("vec2", "vec3", "ivec2") and (sampler := self._sampler_sized_by(name)):
            return Feed("picture_size", "name" if is_supplied(name) else "guess", of=sampler)
        if "sampler" in type_:
            holds_depths = {"shadow", "depth"} & set(words_of(name))
            has_picture = "Shadow" not in type_ and not holds_depths
            return Feed("picture" if has_picture else "white", "stand-in")
        if type_.startswith("mat"):
            return Feed("identity", "stand-in")
        number = meanings.stand_in(name) if type_ in ("float", "vec2", "vec3", "vec4") else None
        return None if number is None else Feed("constant", "stand-in", constant=number)

    def _sampler_sized_by(self, name: str) -> str | None:
        if name == "iChannelResolution":
            return "iChannel{}"
        stem = re.sub(r"(?i)_?(resolution|size|res|dimensions)$", "", name)
        is_sampler = stem in self.declared and "sampler" in self.declared[stem].type
        return stem if is_sampler and stem != name else None


def _is_our_own(name: str) -> bool:
    return name in OWN_NAMES or bool(_MAPS.fullmatch(name))


def _family(type_: str) -> str:
    return "sampler" if "sampler" in type_ else "matrix" if "mat" in type_ else "numbers"


def _family_of(input_: str) -> str:
    if input_ in (*meanings.inputs_for("sampler2D"), *meanings.inputs_for("samplerCube")):
        return "sampler"
    return (
        "matrix"
        if input_
        in (
            *meanings.inputs_for("mat3", "varying"),
            "viewport_matrix",
            "view_rotation",
            "shadow_matrix",
        )
        else "numbers"
    )
