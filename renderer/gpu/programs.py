"""A linked GLSL program, with what it reports that it needs."""

import re
import struct
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import moderngl
import numpy as np

from renderer import last_shader
from renderer.glsl.conventions import ATTRIBUTES
from renderer.glsl.declarations import RENAMED, Declaration, declarations
from renderer.glsl.feeding.elements import feeds_of_elements
from renderer.glsl.inputs import Feed, Feeds, Uniforms
from renderer.glsl.logs import compile_error, link_error, mismatched_varying
from renderer.glsl.parameters import Parameter, uniform_of
from renderer.glsl.program import ProgramText
from renderer.glsl.source import Line, shown, text_of
from renderer.gpu import raw
from renderer.gpu.cut_loops import CutFlag
from renderer.scene.shaders import STAGES

BLOCKS = {"LightBlock": 0, "ShadowBlock": 1}  # binding points

_CUT_FLAG = "renderer_WasCut"
_SCALARS = {0x1404: "int", 0x1405: "uint", 0x1406: "float", 0x140A: "double", 0x8B56: "bool"}
_FAMILIES = {
    0x8B50: "vec",
    0x8B53: "ivec",
    0x8B57: "bvec",
    0x8B5A: "mat",
    0x8DC6: "uvec",
    0x8FFC: "dvec",
}
_TYPES = {
    **_SCALARS,
    **{first + k: f"{name}{k + 2}" for first, name in _FAMILIES.items() for k in range(3)},
    0x8B5D: "sampler1D",
    0x8B5E: "sampler2D",
    0x8B5F: "sampler3D",
    0x8B60: "samplerCube",
    0x8B62: "sampler2DShadow",
    0x8DC1: "sampler2DArray",
}
_OUR_ATTRIBUTES = {
    name: attribute for attribute, names in ATTRIBUTES.items() for name in names.split()
}
_OUR_ATTRIBUTES["renderer_a_PlacedTexCoord"] = "placed_uvs"
# The built-in code that follows a user's shader must not take a name that theirs may have.
_OUR_UNIFORMS = {
    "renderer_ModelMatrix": "u_ModelMatrix",
    "renderer_ViewMatrix": "u_ViewMatrix",
    "renderer_ProjectionMatrix": "u_ProjectionMatrix",
    "renderer_NormalMatrix": "u_NormalMatrix",
    "renderer_Resolution": "u_Resolution",
    "renderer_Opacity": "u_Material.opacity",
}


class Input(NamedTuple):
    """Something that the user declared and the program reads."""

    name: str
    kind: str  # "attribute", "varying", "uniform" or "sampler"
    type: str
    line: Line
    feed: Feed | None
    has_initialiser: bool = False
    member_name: str | None = None  # in a uniform block that has an instance

    def is_among(self, names: Collection[str]) -> bool:
        return self.name in names or self.member_name in names


@dataclass(eq=False, slots=True)
class Slot:
    """One uniform that the linked program uses."""

    name: str
    type: str
    input: str  # the built-in shaders' name for its value; empty if it has none
    uniform: moderngl.Uniform
    format: str  # of the whole value, for `struct`
    unit: int | None  # a sampler's texture unit
    parameter: Parameter | None  # if the user declared it
    held: Any = None  # the value that it has; none is changed in place

    def set(self, value: Any) -> None:
        """Give it a number, a tuple, an array (matrices act on column vectors) or a texture."""
        if self.unit is not None:
            value.use(self.unit)
            return
        if value is self.held:
            return
        self.held = value
        if isinstance(value, np.ndarray):
            if value.shape == (3, 3) and self.type == "mat4":
                value = np.block([[value, np.zeros((3, 1))], [0, 0, 0, 1]])
            data = value.astype(self.format[-1]).tobytes("F")
        elif isinstance(value, tuple):
            data = struct.pack(self.format, *value, *(1,) * (self.uniform.dimension - len(value)))
        else:
            data = struct.pack(self.format, value)
        self.uniform.write(data)


class Program:
    def __init__(self, ctx: moderngl.Context, text: ProgramText, white: moderngl.Texture) -> None:
        self._white = white  # for a sampler that nothing feeds
        self.gl = _link(ctx, text)
        self.gl.extra = text  # so that coverage knows each line's file
        self.linear = text.linear
        self.sets_point_size = text.sets_point_size
        self.takes_patches = "tese" in text.stages
        self.sites = text.sites
        self.is_skybox = text.is_skybox
        self.attributes: dict[str, str] = {}  # what feeds each, such as "normals"
        self.slots: dict[str, Slot] = {}
        self.inputs: list[Input] = []
        # The user's uniforms whose values render/feeds works out.
        self.fed: list[tuple[Slot, Feed]] = []
        users = [line for lines in text.stages.values() for line in lines if line.is_users]
        self.counts_primitives = any("gl_PrimitiveID" in line.code for line in users)
        declared = _users_declarations(text) if users else []
        by_name = {found.name: found for found in declared if found.storage == "in"}
        uniforms = {found.name: found for found in declared if found.storage == "uniform"}

        blocks: set[str] = set()
        for reported in self.gl:
            member, name = self.gl[reported], reported.replace(RENAMED, "")
            if reported.startswith("gl_"):
                continue
            if isinstance(member, moderngl.Attribute):
                self._add_attribute(reported, text.attributes.get(reported), by_name)
            elif isinstance(member, moderngl.Uniform):
                self._add_slot(name, member, uniforms.get(uniform_of(name)))
            elif isinstance(member, moderngl.UniformBlock):
                member.binding = BLOCKS[name]
                blocks.add(name)
        for name, feed in text.varyings.items():
            holders = (each for each in declared if name in (each.members or ""))
            if found := by_name.get(name) or next(holders, None):
                self.inputs.append(Input(name, "varying", found.type, found.line, feed))
        self.cut_flag = CutFlag(ctx) if _CUT_FLAG in self.slots else None
        self.parameters = {
            name: slot.parameter for name, slot in self.slots.items() if slot.parameter
        }
        self._named: Feeds = {}
        if self.parameters:
            self._name_uniforms(Uniforms(uniforms.values(), text_of(users), text.bind), text)
            self.feed({})
        # The built-in uniforms and blocks that it uses, by our names for them.
        self.reads = frozenset(blocks | {slot.input for slot in self.slots.values() if slot.input})
        self.block_members = {each.name for each in self.inputs if each.member_name}

    def _name_uniforms(self, uniforms: Uniforms, text: ProgramText) -> None:
        """Settle what their names say, once."""
        types = {
            name: each.type
            for name, each in self.parameters.items()
            if name not in text.earlier_passes
        }
        self._named = {**uniforms.by_name(types), **text.earlier_passes}
        for name, parameter in self.parameters.items():
            slot, found = self.slots[name], uniforms.declared[uniform_of(name)]
            if (feed := self._named.get(name)) and feed.input.startswith("u_"):
                slot.input = feed.input
            kind = "uniform" if slot.unit is None else "sampler"
            kind = "attribute" if name in text.unfed_attributes else kind
            is_member = uniforms.is_block(found.name) and not name.startswith("gl_")
            member = name.partition(".")[2] if is_member else None
            self.inputs.append(
                Input(name, kind, slot.type, parameter.line, feed, found.has_initialiser, member)
            )

    def hide_from_coverage(self) -> None:
        """For a program whose draws are no part of any picture."""
        self.gl.extra = ProgramText(stages={})

    def feed(self, found: Feeds) -> None:
        """Feed the user's uniforms as their use or measuring has found, and the rest by name."""
        lengths = {name: each.length for name, each in self.parameters.items()}
        feeds = feeds_of_elements(lengths, self._named, found)
        self.fed = [
            (self.slots[name], it) for name, it in feeds.items() if not self.slots[name].input
        ]
        for name in self.attributes.keys() & found.keys():
            self.attributes[name], feeds[name] = "colors_or_diffuse", found[name]
        self.inputs = [
            each._replace(feed=feeds[each.name]) if each.name in feeds else each
            for each in self.inputs
        ]

    def bind(
        self, values: Mapping[str, object], parameters: Mapping[str, object] | None = None
    ) -> None:
        """Give each uniform its value.

        `values` are by our names, and `parameters`, which win, by the shader's.
        """
        for slot in self.slots.values():
            if parameters and slot.name in parameters:
                slot.set(parameters[slot.name])
            elif slot.input in values:
                slot.set(values[slot.input])
            elif slot.name == _CUT_FLAG:
                slot.set(self.cut_flag)
            elif slot.unit is not None:
                slot.set(self._white)
            elif slot.parameter:
                slot.set(slot.parameter.default)

    def _add_attribute(
        self, reported: str, feed: Feed | None, declared: Mapping[str, Declaration]
    ) -> None:
        """Only the user's have a feed."""
        name = reported.replace(RENAMED, "")
        if not feed:
            self.attributes[reported] = _OUR_ATTRIBUTES[name]
            return
        self.attributes[reported] = f"placed_{feed.input}" if "placed" in feed.notes else feed.input
        found = declared[name]
        self.inputs.append(Input(name, "attribute", found.type, found.line, feed))

    def _add_slot(self, name: str, uniform: Any, declared: Declaration | None) -> None:
        code = uniform.fmt[-1]
        type_ = _TYPES.get(uniform.gl_type, "mat" if uniform.matrix else "sampler")
        format_ = f"{uniform.dimension * uniform.array_length}{code}"
        unit, default = None, ()
        if type_.startswith("sampler"):
            unit = sum(slot.unit is not None for slot in self.slots.values())
            uniform.write(struct.pack(format_, *[unit] * uniform.array_length))
        elif declared:
            default = struct.unpack(format_, uniform.read())
        parameter = declared and Parameter.declared_at(
            declared.line, name, type_, uniform.array_length, default, self.linear
        )
        input_ = "" if declared else _OUR_UNIFORMS.get(name, name)
        self.slots[name] = Slot(name, type_, input_, uniform, format_, unit, parameter)


def _users_declarations(text: ProgramText) -> list[Declaration]:
    """The last comes first."""
    declared = [found for lines in text.stages.values() for found in declarations(lines)]
    return [found for found in reversed(declared) if found.line.is_users]


def _link(ctx: moderngl.Context, text: ProgramText) -> moderngl.Program:
    # As bytes, which moderngl passes on without looking for includes of its own.
    sources: dict[str, Any] = {
        f"{STAGES[kind].name}_shader": (text_of(lines) + "\n").encode()
        for kind, lines in text.stages.items()
    }
    paths = [line.path for lines in text.stages.values() for line in lines[::-1] if line.is_users]
    if paths:
        last_shader.note(", ".join(map(shown, list(dict.fromkeys(paths))[:3])))
    try:
        return ctx.program(**sources)
    except moderngl.Error as error:
        heading, _, log = re.split(r"\n(=+)\n", str(error) + "\n=\n", maxsplit=1)
    raw.delete_unlinked_programs(ctx)
    log = log.removesuffix("\n=\n")
    for kind, lines in text.stages.items():
        if heading.endswith(f"{STAGES[kind].name}_shader"):
            raise compile_error(log, lines)
    everything = [line for lines in text.stages.values() for line in lines]
    raise mismatched_varying(text.stages.values()) or link_error(log, everything)
