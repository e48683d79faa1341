"""A model's nodes as the rows of a tree, whose branches open and close."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from renderer.scene.mesh import Mesh, Nodes
from renderer.scene.parts import name_of, parts_of

_OPEN_ROWS = 12  # at first, levels are opened while the tree stays this short


class Row(NamedTuple):
    node: int
    depth: int


class Outline:
    def __init__(self, mesh: Mesh) -> None:
        self._parts = parts_of(mesh)
        fits = mesh.nodes and sum(map(len, mesh.nodes.parts.values())) == len(self._parts)
        self._nodes = mesh.nodes if mesh.nodes and fits else _nested_by_name(mesh)
        self.children: dict[int, list[int]] = defaultdict(list)
        for node, parent in enumerate(self._nodes.parents):
            self.children[parent].append(node)
        self.opened: set[int] = set()
        level = self.children[-1]
        count = len(level)
        while below := [child for node in level for child in self.children[node]]:
            count += len(below)
            if count > _OPEN_ROWS:
                break
            self.opened.update(level)
            level = below
        self.rows = list(self._walk(self.children[-1], closed_too=False))

    def __len__(self) -> int:
        return len(self._nodes.names)

    def label(self, node: int) -> str:
        own = [name_of(self._parts[part]) for part in self._nodes.parts.get(node, ())[:1]]
        return self._nodes.names[node] or next(iter(own), f"node {node}")

    def toggle(self, node: int) -> None:
        self.opened ^= {node}
        self.rows = list(self._walk(self.children[-1], closed_too=False))

    def parts_under(self, node: int) -> set[str]:
        """Return the names by which `hide` knows what a node and those below it show."""
        rows = self._walk([node], closed_too=True)
        numbers = (number for row in rows for number in self._nodes.parts.get(row.node, ()))
        return {name_of(self._parts[number]) for number in numbers}

    def _walk(self, roots: list[int], closed_too: bool) -> Iterator[Row]:
        waiting = [Row(node, 0) for node in reversed(roots)]
        while waiting:
            row = waiting.pop()
            yield row
            if closed_too or row.node in self.opened:
                waiting += [Row(node, row.depth + 1) for node in reversed(self.children[row.node])]


def _nested_by_name(mesh: Mesh) -> Nodes:
    """Where a file's tree is not known, it is the parts' names, with their groups below them."""
    nodes = Nodes([], [], {})
    known: dict[tuple[int, str], int] = {}
    for number, part in enumerate(parts_of(mesh)):
        node = -1
        for name in dict.fromkeys(filter(None, (part.name, part.group))) or [name_of(part)]:
            if (node, name) not in known:
                known[node, name] = len(nodes.names)
                nodes.names.append(name)
                nodes.parents.append(node)
            node = known[node, name]
        nodes.parts.setdefault(node, []).append(number)
    return nodes
