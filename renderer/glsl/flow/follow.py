"""Following the data through all the stages that a user wrote."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from renderer.glsl.declarations import RENAMED, Declaration, members_of
from renderer.glsl.expressions import MalformedError
from renderer.glsl.flow.execution import Execution
from renderer.glsl.flow.graph import Graph, TooLargeError, Value, reachable
from renderer.glsl.source import Line


class Flow(NamedTuple):
    position: Value | None  # gl_Position
    color: Value | None
    values: list[Value]  # all that has a part in either, each after its operands
    components: Mapping[str, tuple[str, ...]] = {}  # the scalars that some vector inputs stand for

    @property
    def inputs(self) -> dict[str, Value]:
        inputs = [value for value in self.values if value.op == "input"]
        gathered = [each for each in inputs if each.text in self.components and not each.is_scalar]
        return {value.text: value for value in inputs + gathered}


def follow(
    stages: Mapping[str, Sequence[Line]], may_gather: Callable[[str], bool] = lambda name: False
) -> Flow | None:
    """Return None for code that is too long or cannot be read.

    A function from the library is taken as a built-in one.
    """
    try:
        return _followed(Graph(may_gather), stages)
    # The last three come of code that the compiler will refuse.
    except (MalformedError, TooLargeError, RecursionError, IndexError, TypeError):
        return None


def _followed(graph: Graph, stages: Mapping[str, Sequence[Line]]) -> Flow:
    written: dict[str | int, Value] = {}
    position, color, others = None, None, []

    def given(found: Declaration) -> Value | None:
        value = written.get(_key(found))
        if value is None and found.location is not None:
            value = written.get(found.location)
        is_for_each_vertex = value and found.array and value.op != "array"
        return graph.make("array", value, type_="array") if value and is_for_each_vertex else value

    for kind, lines in stages.items():
        graph.stage = kind
        stage = Execution(graph, [line for line in lines if line.is_users], given)
        stage.run({"gl_in": graph.make("array", position, type_="array")} if position else {})
        written = _outputs(graph, stage)
        position = stage.value_of("gl_Position") or position
        others = stage.discards if kind == "frag" else list(written.values())
        color = _color(stage) if kind == "frag" else None
    values = reachable(filter(None, [color, position, *others]))
    return Flow(position, color, values, graph.components)


def _key(found: Declaration) -> str:
    return found.name if found.members is None else found.type


def _outputs(graph: Graph, stage: Execution) -> dict[str | int, Value]:
    """By name, and by location too where they have one."""
    written: dict[str | int, Value] = {}
    for found in (each for each in stage.declared if each.storage == "out"):
        value = stage.value_of(found.spelled)
        if not found.name:
            members = [
                stage.value_of(each.name) or graph.make("unset", type_=each.type, text=each.name)
                for each in members_of(found.members or "")
            ]
            value = graph.make("struct", *members, type_=found.type)
        if value:
            written[_key(found)] = value
        if value and found.location is not None:
            written[found.location] = value
    return written


def _color(stage: Execution) -> Value | None:
    outputs = [found for found in stage.declared if found.storage == "out"]
    outputs.sort(key=lambda found: found.location or 0)
    names = ["renderer_FragColor", f"{RENAMED}gl_FragData", *(each.spelled for each in outputs)]
    color = next(filter(None, map(stage.value_of, names)), None)
    return color.operands[0] if color and color.op == "array" else color
