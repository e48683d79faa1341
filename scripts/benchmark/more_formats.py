"""The benchmark's files that are drawn beside F3D alone: `more_formats.py FOLDER`."""

import struct
import zlib
from collections.abc import Callable
from functools import partial

import numpy as np
from formats import FILES, formatted, write_missing
from meshes import Array, knot

_FBX_ARRAYS = {"f": (b"d", "<f8"), "i": (b"i", "<i4")}


def fbx(triangles: int) -> bytes:
    """Binary, of quads, with a normal for each corner and indexed coordinates, as Maya writes."""
    shape = knot(triangles)
    quads = shape.quads - 1
    ends_marked = np.hstack([quads[:, :3], ~quads[:, 3:]])

    def layer(kind: str, reference: str, *data: tuple) -> tuple:
        mapping = ("MappingInformationType", ["ByPolygonVertex"])
        return kind, [0], mapping, ("ReferenceInformationType", [reference]), *data

    def listed(kind: str) -> tuple:
        return "LayerElement", [], ("Type", [kind]), ("TypedIndex", [0])

    geometry = (
        *("Geometry", [np.int64(1), "knot\0\1Geometry", "Mesh"]),
        ("Vertices", [shape.positions]),
        ("PolygonVertexIndex", [ends_marked]),
        layer("LayerElementNormal", "Direct", ("Normals", [shape.normals[quads]])),
        layer("LayerElementUV", "IndexToDirect", ("UV", [shape.uvs]), ("UVIndex", [quads])),
        ("Layer", [0], listed("LayerElementNormal"), listed("LayerElementUV")),
    )
    model = "Model", [np.int64(2), "knot\0\1Model", "Mesh"], ("Version", [232])
    links = [("C", ["OO", np.int64(child), np.int64(parent)]) for child, parent in ((2, 0), (1, 2))]
    file = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400)
    for node in (
        ("FBXHeaderExtension", [], ("FBXVersion", [7400])),
        ("Objects", [], geometry, model),
        ("Connections", [], *links),
    ):
        file += _fbx_node(len(file), *node)
    return file + bytes(200)


def _fbx_node(start: int, name: str, values: list, *children: tuple) -> bytes:
    own = b"".join(map(_fbx_value, values))
    body = name.encode() + own
    for child in children:
        body += _fbx_node(start + 13 + len(body), *child)
    body += bytes(13 if children else 0)
    return struct.pack("<3IB", start + 13 + len(body), len(values), len(own), len(name)) + body


def _fbx_value(value: object) -> bytes:
    if isinstance(value, str):
        return b"S" + struct.pack("<I", len(value)) + value.encode()
    if isinstance(value, np.ndarray):
        letter, dtype = _FBX_ARRAYS[value.dtype.kind]
        packed = zlib.compress(value.astype(dtype).tobytes(), 1)
        return letter + struct.pack("<3I", value.size, 1, len(packed)) + packed
    return (
        struct.pack("<cq", b"L", value)
        if type(value) is np.int64
        else struct.pack("<ci", b"I", value)
    )


def three_ds(triangles: int) -> bytes:
    """An object can hold 65,535 faces, so the knot is cut into pieces."""

    def chunk(kind: int, *contents: bytes) -> bytes:
        return struct.pack("<HI", kind, 6 + sum(map(len, contents))) + b"".join(contents)

    def table(kind: int, rows: Array, *more: bytes) -> bytes:
        return chunk(kind, struct.pack("<H", len(rows)), rows.tobytes(), *more)

    shape, objects = knot(triangles), []
    for number, faces in enumerate(np.array_split(shape.triangles() - 1, triangles // 50_000 + 1)):
        used, corners = np.unique(faces.ravel(), return_inverse=True)
        with_flags = np.pad(corners.reshape(-1, 3), ((0, 0), (0, 1))).astype("<u2")
        smooth = chunk(0x4150, np.ones(len(faces), "<u4").tobytes())
        vertices = table(0x4110, shape.positions[used].astype("<f4"))
        mesh = chunk(0x4100, vertices, table(0x4120, with_flags, smooth))
        objects.append(chunk(0x4000, b"part%d\0" % number, mesh))
    return chunk(0x4D4D, chunk(0x3D3D, *objects))


def step(discs: int) -> bytes:
    """Round faces in a grid, each with a circle for its edge."""
    lines = [
        "#1=APPLICATION_CONTEXT('');#2=PRODUCT_CONTEXT('',#1,'');#3=PRODUCT('','','',(#2));",
        "#4=PRODUCT_DEFINITION_FORMATION('','',#3);#5=PRODUCT_DEFINITION_CONTEXT('',#1,'');",
        "#6=PRODUCT_DEFINITION('','',#4,#5);#7=PRODUCT_DEFINITION_SHAPE('','',#6);",
        "#8=(LENGTH_UNIT() NAMED_UNIT(*) SI_UNIT(.MILLI.,.METRE.));",
        "#9=(GEOMETRIC_REPRESENTATION_CONTEXT(3) GLOBAL_UNIT_ASSIGNED_CONTEXT((#8))",
        "REPRESENTATION_CONTEXT('',''));#10=SHAPE_DEFINITION_REPRESENTATION(#7,#11);",
    ]
    across, numbers = round(discs**0.5), range(10, 10 + discs)
    for n in numbers:
        x, y, radius = n % across - across / 2, n // across - across / 2, 0.45
        lines += [
            f"#{n}00=CARTESIAN_POINT('',({x:f},{y:f},0.));#{n}01=AXIS2_PLACEMENT_3D('',#{n}00,$,$);",
            f"#{n}02=CARTESIAN_POINT('',({x + radius:f},{y:f},0.));#{n}03=VERTEX_POINT('',#{n}02);",
            f"#{n}04=CIRCLE('',#{n}01,{radius:f});#{n}05=EDGE_CURVE('',#{n}03,#{n}03,#{n}04,.T.);",
            f"#{n}06=ORIENTED_EDGE('',*,*,#{n}05,.T.);#{n}07=EDGE_LOOP('',(#{n}06));",
            f"#{n}08=FACE_OUTER_BOUND('',#{n}07,.T.);#{n}09=PLANE('',#{n}01);",
            f"#{n}10=ADVANCED_FACE('',(#{n}08),#{n}09,.T.);#{n}11=OPEN_SHELL('',(#{n}10));",
        ]
    shells = ",".join(f"#{n}11" for n in numbers)
    lines.append("#11=MANIFOLD_SURFACE_SHAPE_REPRESENTATION('',(#12),#9);")
    lines.append(f"#12=SHELL_BASED_SURFACE_MODEL('',({shells}));")
    header = "FILE_DESCRIPTION((''),'2;1');FILE_NAME('','',(''),(''),'','','');"
    header += "FILE_SCHEMA(('AUTOMOTIVE_DESIGN'));"
    sections = "ISO-10303-21;\nHEADER;", header, "ENDSEC;DATA;", *lines, "ENDSEC;END-ISO-10303-21;"
    return "\n".join(sections).encode()


def pts(points: int) -> bytes:
    shape = knot(2 * points)
    rows = np.hstack([shape.positions, 140 + 100 * shape.normals])
    return b"%d\n" % len(rows) + formatted("%f %f %f 0 %d %d %d\n", rows)


MORE_FILES: dict[str, Callable[[], bytes]] = {
    "small.fbx": partial(fbx, 6_000),
    "full.fbx": partial(fbx, 500_000),
    "small.3ds": partial(three_ds, 6_000),
    "full.3ds": partial(three_ds, 250_000),
    "small.step": partial(step, 100),
    "full.step": partial(step, 2_500),
    "scan.pts": partial(pts, 500_000),
    **{name: FILES[name] for name in ("scan.3mf", "full.dae", "scan.ply", "scan.stl", "full.glb")},
}

if __name__ == "__main__":
    write_missing(MORE_FILES)
