"""Small glTF files, written by the specification and with nothing from the package."""

import base64
import json
import struct

import numpy as np

TRIANGLE = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
_COMPONENTS = {
    "int8": 5120,
    "uint8": 5121,
    "int16": 5122,
    "uint16": 5123,
    "uint32": 5125,
    "float32": 5126,
}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Gltf(dict):
    def __init__(self, **more):
        super().__init__(asset={"version": "2.0"}, **more)
        self.buffer = b""

    def add(self, kind, item):
        self.setdefault(kind, []).append(item)
        return len(self[kind]) - 1

    def view(self, data, **more):
        start, self.buffer = len(self.buffer), self.buffer + data + bytes(-len(data) % 4)
        return self.add(
            "bufferViews", {"buffer": 0, "byteOffset": start, "byteLength": len(data), **more}
        )

    def accessor(self, rows, dtype="float32", **more):
        rows = np.array(rows, dtype).reshape(len(rows), -1)
        described = {
            "componentType": _COMPONENTS[dtype],
            "count": len(rows),
            "type": _TYPES[rows.shape[1]],
        }
        return self.add("accessors", {"bufferView": self.view(rows.tobytes()), **described, **more})

    def attributes(self, **given):
        """Each is an accessor's number, or its rows."""
        return {
            name: rows if isinstance(rows, int) else self.accessor(rows)
            for name, rows in given.items()
        }

    def mesh(self, more=None, **attributes):
        primitive = {
            "attributes": self.attributes(**{"POSITION": TRIANGLE} | attributes),
            **(more or {}),
        }
        return self.add("meshes", {"primitives": [primitive]})

    def node(self, **values):
        return self.add("nodes", values)

    def clip(self, node, path, times, values, interpolation="LINEAR", **more):
        sampler = {
            "input": self.accessor(times),
            "output": self.accessor(values),
            "interpolation": interpolation,
        }
        channel = {"sampler": 0, "target": {"node": node, "path": path}}
        return self.add("animations", {"samplers": [sampler], "channels": [channel], **more})

    def text(self, uri=None):
        uri = (
            uri or "data:application/octet-stream;base64," + base64.b64encode(self.buffer).decode()
        )
        return json.dumps(self | {"buffers": [{"byteLength": len(self.buffer), "uri": uri}]})

    def glb(self):
        text = json.dumps(self | {"buffers": [{"byteLength": len(self.buffer)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = (
            struct.pack("<I4s", len(text), b"JSON")
            + text
            + struct.pack("<I4s", len(self.buffer), b"BIN")
        )
        return (
            struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(self.buffer))
            + chunks
            + self.buffer
        )


def turn(degrees, axis=(0, 0, 1)):
    half = np.radians(degrees) / 2
    return [*(np.sin(half) * np.array(axis)).tolist(), float(np.cos(half))]
