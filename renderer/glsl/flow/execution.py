"""Running a stage on symbols in place of numbers (King 1976).

Both sides of a branch run, and their results meet in a `select`. A loop's body runs once. Calls are
followed into the function, so a value has the same history however the code is laid out.
"""

import bisect
import itertools
from collections import ChainMap
from collections.abc import Callable, Sequence
from typing import NamedTuple

from renderer.glsl.declarations import Declaration, code_of, declarations, members_of
from renderer.glsl.expressions import ASSIGNMENTS, Expression, MalformedError, number_in, parse
from renderer.glsl.flow.graph import Graph, Value
from renderer.glsl.source import Line
from renderer.glsl.syntax import Statement, body_of
from renderer.glsl.tokens import Tokens, split, tokenize
from renderer.glsl.variables import variables

_TYPES = ("float", "int", "uint", "bool", "vec", "ivec", "uvec", "bvec", "mat")
_LEAST_ARGUMENTS = {"mix": 3} | dict.fromkeys(["dot", "pow", "reflect", "texture", "distance"], 2)
_RESULT = -1  # the cell that holds what a function returns

State = dict[int, Value]  # by cell; each variable has one


class _Jump(NamedTuple):
    condition: Value
    state: State


class Execution:
    """One stage. `given` says what an `in` variable holds, if an earlier stage wrote it."""

    def __init__(
        self, graph: Graph, lines: Sequence[Line], given: Callable[[Declaration], Value | None]
    ) -> None:
        self._graph, self._lines, self._text = graph, lines, code_of(lines)
        lengths = (len(code) + 1 for code in self._text.split("\n"))
        self._starts = [0, *itertools.accumulate(lengths)]
        self.declared = declarations(lines)
        self._structs = {
            found.spelled if found.storage == "struct" else found.type: members_of(found.members)
            for found in self.declared
            if found.members is not None
        }
        self._cells = itertools.count()
        self._globals: dict[str, int] = {}
        self._scope = ChainMap(self._globals)
        self._state: State = {}
        self._is_live = True  # no jump has left this path
        self._path = graph.constant(1)  # the condition under which it is reached
        self._jumps: dict[str, list[_Jump]] = {"return": [], "break": []}
        self._bodies: dict[tuple[int, int], Statement] = {}
        self.discards: list[Value] = []  # the conditions
        for name in ("gl_Position", "renderer_FragColor"):
            graph.line = Line("")
            self._declare(name, self._fresh("unset", name, "vec4"))
        for found in self.declared:
            if found.storage not in ("function", "struct"):
                self._declare_global(found, given(found) if found.storage == "in" else None)

    def run(self, built_in: dict[str, Value]) -> None:
        for name, value in built_in.items():
            self._declare(name, value)
        self._call(Expression("call", (), "main"))

    def value_of(self, name: str) -> Value | None:
        """Return what a global variable holds now, if anything has been written to it."""
        value = self._state.get(self._globals[name]) if name in self._globals else None
        return None if value and value.op == "unset" else value

    # ---- Variables ----

    def _declare_global(self, found: Declaration, given: Value | None) -> None:
        self._graph.line = found.line
        op = "input" if found.storage in ("in", "uniform") else "unset"
        value = given or self._fresh(op, found.name, found.type + found.array)
        if found.initialiser and op != "input":
            value = self._evaluate(parse(tokenize(found.initialiser)))
        if found.name:
            self._declare(found.spelled, value)
        else:  # a block with no instance
            for member, own in zip(self._structs[found.type], value.operands, strict=False):
                self._declare(member.name, own)

    def _fresh(self, op: str, name: str, type_: str) -> Value:
        if "[" in type_:
            element = self._fresh(op, name, type_.rpartition("[")[0])
            return self._graph.make("array", element, type_="array")
        if type_ in self._structs:
            members = [
                self._fresh(op, f"{name}.{each.name}".lstrip("."), each.type)
                for each in self._structs[type_]
            ]
            return self._graph.make("struct", *members, type_=type_)
        return self._graph.make(op, type_=type_, text=name)

    def _declare(self, name: str, value: Value) -> None:
        self._scope[name] = cell = next(self._cells)
        self._state[cell] = value

    def _assign(self, place: Expression, value: Value) -> None:
        graph = self._graph
        if place.kind == "name":
            if place.text not in self._scope:  # such as gl_PointSize
                self._globals[place.text] = next(self._cells)
            self._state[self._scope[place.text]] = value
            return
        if place.kind not in ("member", "index"):
            raise MalformedError
        whole = self._evaluate(place.operands[0])
        if whole.op == "struct":
            members = list(whole.operands)
            members[self._member_at(whole, place.text)] = value
            value = graph.make("struct", *members, type_=whole.type)
        elif whole.op == "array":
            is_first = whole.operands[0].op == "unset"
            which = graph.make("counter", type_="int")
            element = value if is_first else graph.select(which, value, whole.operands[0])
            value = graph.make("array", element, type_="array")
        elif whole.type == "vec4" and place.text in ("w", "a"):
            value = graph.construct("vec4", [graph.swizzle(whole, "xyz"), value])
        elif whole.type == "vec4" and place.text in ("xyz", "rgb"):
            value = graph.construct("vec4", [value, graph.swizzle(whole, "w")])
        else:
            kept = [] if whole.op == "unset" else [whole]
            value = graph.make("construct", *kept, value, type_=whole.type)
        self._assign(place.operands[0], value)

    def _member_at(self, struct: Value, name: str) -> int:
        names = [member.name for member in self._structs.get(struct.type, ())]
        if name not in names[: len(struct.operands)]:
            raise MalformedError
        return names.index(name)

    # ---- Statements ----

    def _block(self, statements: Sequence[Statement]) -> None:
        self._scope = self._scope.new_child()
        for statement in statements:
            if self._is_live:
                self._statement(statement)
        self._scope = self._scope.parents

    def _statement(self, statement: Statement) -> None:
        kind, tokens, inner = statement.kind, statement.tokens, statement.inner
        self._graph.line = self._lines[bisect.bisect_right(self._starts, statement.start) - 1]
        if kind in ("{", "else"):
            self._block(inner)
        elif kind == "if":
            self._branch(self._evaluate(parse(tokens)), inner[:1], inner[1:])
        elif kind in ("for", "while", "do"):
            self._loop(statement)
        elif kind == "switch":
            self._switch(self._evaluate(parse(tokens)), inner[0].inner)
        elif kind == "discard":
            self.discards.append(self._path)
        elif kind in ("return", "break", "continue"):
            result = {_RESULT: self._evaluate(parse(tokens))} if tokens else {}
            jump = _Jump(self._path, self._state | result)
            self._jumps["return" if kind == "return" else "break"].append(jump)
            self._is_live = False
        elif not kind:
            self._plain(tokens)

    def _plain(self, tokens: Tokens) -> None:
        declared = variables(tokens)
        for name, type_, initialiser in declared:
            value = self._evaluate(parse(initialiser)) if initialiser else None
            self._declare(name, value or self._fresh("unset", name, type_))
        if tokens and not declared:
            self._evaluate(parse(tokens))

    def _branch(
        self, condition: Value, then: Sequence[Statement], otherwise: Sequence[Statement]
    ) -> None:
        graph, before, path, ends = self._graph, self._state, self._path, []
        for holds, statements in ((condition, then), (graph.make("!", condition), otherwise)):
            self._state, self._is_live = dict(before), True
            self._path = holds if path.number else graph.make("&&", path, holds)
            self._block(statements)
            ends += [self._state] if self._is_live else []
        self._path, self._is_live = path, bool(ends)
        self._state = self._merged(condition, ends[0], ends[-1]) if ends else before

    def _merged(self, condition: Value, then: State, otherwise: State) -> State:
        differing = {
            cell: self._graph.select(condition, value, otherwise[cell])
            for cell, value in then.items()
            if otherwise.get(cell, value) is not value
        }
        return then | otherwise | differing

    def _catching(self, kind: str, run: Callable[[], None]) -> None:
        """Run a function's or a loop's body, and bring together the paths that jumped out of it."""
        outer, self._jumps[kind] = self._jumps[kind], []
        run()
        for condition, state in reversed(self._jumps[kind]):
            self._state = self._merged(condition, state, self._state) if self._is_live else state
            self._is_live = True
        self._jumps[kind] = outer

    def _loop(self, loop: Statement) -> None:
        clauses = split(loop.tokens, ";")
        start, test, step = clauses if len(clauses) == 3 else ((), loop.tokens, ())
        self._scope = self._scope.new_child()
        self._plain(start)
        self._plain(step)  # first, so that the counter is known for one within the body
        condition = self._graph.make("loop", *([self._evaluate(parse(test))] if test else []))
        self._catching("break", lambda: self._branch(condition, loop.inner, ()))
        self._scope = self._scope.parents

    def _switch(self, chosen: Value, statements: Sequence[Statement]) -> None:
        """Each label runs on to its `break`, as a branch of its own."""

        def cases() -> None:
            labels = [at for at, each in enumerate(statements) if each.kind in ("case", "default")]
            for at in sorted(labels, key=lambda at: statements[at].kind == "default"):
                rest = [*statements[at + 1 :], Statement("break", statements[at].start, 0)]
                if label := statements[at].tokens:
                    matches = self._graph.make("==", chosen, self._evaluate(parse(label)))
                    self._branch(matches, rest, ())
                else:
                    self._block(rest)

        self._catching("break", cases)

    # ---- Expressions ----

    def _evaluate(self, expression: Expression) -> Value:
        graph, (kind, operands, text, _) = self._graph, expression
        if kind == "number":
            return graph.constant(number_in(text))
        if kind == "name":
            return self._named(text)
        if kind == "call":
            return self._call(expression)
        if kind == "=":
            self._assign(operands[0], value := self._evaluate(operands[1]))
            return value
        if kind == "?":
            return self._either(self._evaluate(operands[0]), operands[1], operands[2])
        values = [self._evaluate(operand) for operand in operands]
        if kind in (*ASSIGNMENTS, "step"):
            value = graph.make("counter" if kind == "step" else kind[:-1], *values)
            self._assign(operands[0], value)
            return value
        return self._combined(kind, values, text)

    def _either(self, condition: Value, then: Expression, otherwise: Expression) -> Value:
        """Each side may assign to something."""
        before = dict(self._state)
        first = self._evaluate(then)
        after, self._state = self._state, before
        second = self._evaluate(otherwise)
        self._state = self._merged(condition, after, self._state)
        return self._graph.select(condition, first, second)

    def _named(self, name: str) -> Value:
        if name in ("true", "false"):
            return self._graph.constant(name == "true")
        known = self._state.get(self._scope[name]) if name in self._scope else None
        return known or self._graph.make("built-in", type_="vec4", text=name)

    def _combined(self, kind: str, values: list[Value], text: str) -> Value:
        graph = self._graph
        if kind == "list":
            return graph.make("array", graph.make("construct", *values), type_="array")
        first = values[0]
        if kind == "member" and first.op == "struct":
            return first.operands[self._member_at(first, text)]
        if kind == "member":  # gl_in holds nothing but its position
            return first if text == "gl_Position" else graph.swizzle(first, text)
        if kind == "index" and first.op == "array":
            return first.operands[0]
        if kind == "index":
            part = f"vec{first.type[-1]}" if first.is_matrix else "float"
            return graph.make("index", *values, type_=part)
        if kind == "negate" and first.number is not None:
            return graph.constant(-first.number)
        return values[-1] if kind == "," else graph.make(kind, *values)

    def _call(self, call: Expression) -> Value:
        graph, arguments = self._graph, [self._evaluate(each) for each in call.operands]
        if call.text in self._structs:
            return graph.make("struct", *arguments, type_=call.text)
        if call.text.rstrip("234x") in _TYPES:
            return graph.construct(call.text, arguments)
        function = self._overload(call.text, arguments)
        if function is None:
            if len(arguments) < _LEAST_ARGUMENTS.get(call.text, 0):
                raise MalformedError
            return graph.make(call.text if arguments else "built-in", *arguments)

        caller, path, line = self._scope, self._path, graph.line
        self._scope, self._path = ChainMap({}, self._globals), graph.constant(1)
        for parameter, value in zip(function.arguments, arguments, strict=True):
            self._declare(parameter.name, value)
        if function.span not in self._bodies:
            self._bodies[function.span] = body_of(self._text, function.span)
        self._catching("return", lambda: self._block([self._bodies[function.span]]))
        results = [self._named(parameter.name) for parameter in function.arguments]
        self._scope, self._path, graph.line = caller, path, line
        for parameter, place, value in zip(function.arguments, call.operands, results, strict=True):
            if parameter.direction != "in":
                self._assign(place, value)
        return self._state.pop(_RESULT, None) or graph.constant(0)

    def _overload(self, name: str, arguments: list[Value]) -> Declaration | None:
        def likeness(function: Declaration) -> int:
            pairs = zip(function.arguments, arguments, strict=True)
            return sum(parameter.type == value.type for parameter, value in pairs)

        fitting = [
            found
            for found in self.declared
            if found.spelled == name
            and found.storage == "function"
            and len(found.arguments) == len(arguments)
        ]
        return max(fitting, key=likeness, default=None)
