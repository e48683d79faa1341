"""A linked GLSL program, with what it reports that it needs."""

import re
import struct
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import moderngl
import numpy as np

from renderer.errors import ShaderError, suggest
from renderer.glsl.conventions import ATTRIBUTE_NAMES, ATTRIBUTES, UNIFORM_NAMES
from renderer.glsl.declarations import Declaration, declarations
from renderer.glsl.dialects import RENAMED
from renderer.glsl.logs import compile_error, link_error, mismatched_varying
from renderer.glsl.parameters import Parameter, uniform_of
from renderer.glsl.program import ProgramText
from renderer.glsl.source import text_of
from renderer.gpu import raw
from renderer.scene.shaders import STAGES

BLOCKS = {"LightBlock": 0, "ShadowBlock": 1}  # binding points

_SCALARS = {0x1404: "int", 0x1405: "uint", 0x1406: "float", 0x140A: "double", 0x8B56: "bool"}
_FAMILIES = {0x8B50: "vec", 0x8B53: "ivec", 0x8B57: "bvec", 0x8B5A: "mat", 0x8DC6: "uvec", 0x8FFC: "dvec"}
_TYPES = _SCALARS | {first + k: f"{name}{k + 2}" for first, name in _FAMILIES.items() for k in range(3)}
_TYPES[0x8B5E] = "sampler2D"


@dataclass(eq=False, slots=True)
class Slot:
    """One uniform that the linked program uses."""

    name: str
    type: str
    input: str  # our name for what feeds it, whatever the shader calls it; empty for a plain parameter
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
        self.linear, self.sets_point_size = text.linear, text.sets_point_size
        self.attributes: dict[str, str] = {}  # what feeds each, such as "normals"
        self.slots: dict[str, Slot] = {}
        self.parameters: dict[str, Parameter] = {}  # the uniforms that the user declared
        users = {kind: [line for line in lines if line.is_users] for kind, lines in text.stages.items()}
        inputs = {found.name: found for found in declarations(users["vert"]) if found.storage == "in"}
        uniforms = {d.name: d for lines in users.values() for d in declarations(lines) if d.storage == "uniform"}
        everything = [line for lines in text.stages.values() for line in lines]

        for reported in self.gl:
            member, name = self.gl[reported], reported.removeprefix(RENAMED)
            if name.startswith("gl_"):
                continue
            if isinstance(member, moderngl.Attribute):
                self.attributes[reported] = _attribute_quantity(name, member, inputs.get(name))
            elif isinstance(member, moderngl.Uniform):
                self._add_slot(name, member, uniforms.get(uniform_of(name)))
            elif isinstance(member, moderngl.UniformBlock) and name in BLOCKS:
                member.binding = BLOCKS[name]
            elif not isinstance(member, moderngl.Varying):
                raise link_error(f"nothing feeds the block '{name}'; declare plain uniforms", everything)

    def bind(self, values: Mapping[str, Any], parameters: Mapping[str, Any] | None = None) -> None:
        """Give each uniform its value. `values` are by our names, and `parameters`, which win, by the shader's."""
        for slot in self.slots.values():
            if parameters and slot.name in parameters:
                slot.set(parameters[slot.name])
            elif slot.input in values:
                slot.set(values[slot.input])
            elif slot.unit is not None:
                slot.set(self._white)
            elif slot.parameter:
                slot.set(slot.parameter.default)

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
        is_ours = not declared or (type_ == "sampler2D" and re.fullmatch(r"u_\w+Map", name))
        input_ = UNIFORM_NAMES.get((name, type_), name if is_ours else "")
        self.slots[name] = Slot(name, type_, input_, uniform, format_, unit, parameter)
        if parameter:
            self.parameters[name] = parameter


def _link(ctx: moderngl.Context, text: ProgramText) -> moderngl.Program:
    # As bytes, which moderngl passes on without looking for includes of its own.
    sources: dict[str, Any] = {
        f"{STAGES[kind].name}_shader": (text_of(lines) + "\n").encode() for kind, lines in text.stages.items()
    }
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


def _attribute_quantity(name: str, attribute: Any, declared: Declaration | None) -> str:
    quantity = ATTRIBUTE_NAMES.get(name)
    if quantity is None and declared and declared.location is not None and declared.location < 5:
        quantity = list(ATTRIBUTES)[declared.location]
    if quantity and attribute.shape == "f" and attribute.rows_length == attribute.array_length == 1:
        return quantity
    known = [known for known in ATTRIBUTE_NAMES if not known.startswith("renderer_")]
    message = (
        f"the attribute '{name}' must be a float, vec2, vec3 or vec4"
        if quantity
        else f"nothing feeds the attribute '{name}'{suggest(name, known)}"
    )
    raise declared.line.error(message) if declared else ShaderError(message)
