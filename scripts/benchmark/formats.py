"""The benchmark's files other than OBJ: `python scripts/benchmark/formats.py FOLDER`.

Each is the knot.
"""

import io
import json
import struct
import sys
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from meshes import Array, knot
from PIL import Image


def ply(triangles: int, text: bool = False, mixed: bool = False) -> bytes:
    """Positions, normals and colours. In a mixed file, every other quad is left whole."""
    shape = knot(triangles)
    vertices = np.empty(len(shape.positions), [("numbers", "<f4", 6), ("color", "u1", 3)])
    vertices["numbers"], vertices["color"] = (
        np.hstack([shape.positions, shape.normals]),
        140 + 100 * shape.normals,
    )
    faces = shape.triangles() - 1
    rows = [faces[0::4], faces[1::4], shape.quads[1::2] - 1] if mixed else [faces]
    rows = [own[: len(rows[-1])] for own in rows]
    header = [
        *(
            "ply",
            f"format {'ascii' if text else 'binary_little_endian'} 1.0",
            f"element vertex {len(vertices)}",
        ),
        *(f"property float {name}" for name in ("x", "y", "z", "nx", "ny", "nz")),
        *(f"property uchar {name}" for name in ("red", "green", "blue")),
        *(
            f"element face {len(rows) * len(rows[0])}",
            "property list uchar int vertex_indices",
            "end_header\n",
        ),
    ]
    if text:
        body = formatted(
            "%f " * 6 + "%d %d %d\n", np.hstack([vertices["numbers"], vertices["color"]])
        )
        return "\n".join(header).encode() + body + formatted("3 %d %d %d\n", faces)
    columns = [
        part
        for own in rows
        for part in (np.full((len(own), 1), own.shape[1], "u1"), own.astype("<i4"))
    ]
    return (
        "\n".join(header).encode()
        + vertices.tobytes()
        + np.hstack([own.view("u1") for own in columns]).tobytes()
    )


def stl(triangles: int, text: bool = False) -> bytes:
    shape = knot(triangles)
    corners = shape.triangles() - 1
    rows = np.hstack(
        [shape.normals[corners[:, 0]], shape.positions[corners].reshape(-1, 9)]
    ).astype("<f4")
    if text:
        facet = (
            " facet normal %e %e %e\n  outer loop\n"
            + "   vertex %e %e %e\n" * 3
            + "  endloop\n endfacet\n"
        )
        return b"solid knot\n" + formatted(facet, rows) + b"endsolid knot\n"
    return (
        bytes(80)
        + struct.pack("<I", len(rows))
        + np.pad(rows.view("u1"), ((0, 0), (0, 2))).tobytes()
    )


def off(triangles: int) -> bytes:
    shape = knot(triangles)
    faces = shape.triangles() - 1
    counts = f"OFF\n{len(shape.positions)} {len(faces)} 0\n".encode()
    return counts + formatted("%f %f %f\n", shape.positions) + formatted("3 %d %d %d\n", faces)


def three_mf(triangles: int) -> bytes:
    shape, file = knot(triangles), io.BytesIO()
    model = [
        b'<?xml version="1.0" encoding="UTF-8"?>\n<model unit="millimeter" ',
        b'xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">\n',
        b'<resources><object id="1" type="model"><mesh><vertices>\n',
        formatted('     <vertex x="%f" y="%f" z="%f"/>\n', shape.positions),
        b"</vertices><triangles>\n",
        formatted('     <triangle v1="%d" v2="%d" v3="%d"/>\n', shape.triangles() - 1),
        b'</triangles></mesh></object></resources><build><item objectid="1"/></build></model>',
    ]
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("3D/3dmodel.model", b"".join(model))
        archive.writestr(
            "_rels/.rels",
            '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
            '<Relationship Id="model" Target="/3D/3dmodel.model" '
            'Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>',
        )
    return file.getvalue()


def collada(triangles: int) -> bytes:
    """Positions, normals and texture coordinates, each with an index of its own, as Blender writes
    them.
    """
    shape = knot(triangles)
    corners = shape.triangles().reshape(-1, 1) - 1

    def source(name: str, rows: Array, letters: str) -> str:
        names = "".join(f'<param name="{letter}" type="float"/>' for letter in letters)
        numbers = formatted("%.7g ", rows.ravel()).decode()
        return f"""<source id="{name}">
        <float_array id="{name}-array" count="{rows.size}">{numbers}</float_array>
        <technique_common>
        <accessor source="#{name}-array" count="{len(rows)}" stride="{len(letters)}">{names}
        </accessor></technique_common></source>"""

    indices = np.hstack([corners, len(shape.normals) - 1 - corners, corners])
    return f"""<?xml version="1.0" encoding="utf-8"?>\n<COLLADA
    xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
    <asset><up_axis>Y_UP</up_axis></asset><library_geometries><geometry id="knot"><mesh>
    {source("positions", shape.positions, "XYZ")}{source("normals", shape.normals[::-1], "XYZ")}
    {source("uvs", shape.uvs, "ST")}
    <vertices id="vertices"><input semantic="POSITION" source="#positions"/></vertices>
    <triangles count="{len(corners) // 3}"><input semantic="VERTEX" source="#vertices" offset="0"/>
    <input semantic="NORMAL" source="#normals" offset="1"/>
    <input semantic="TEXCOORD" source="#uvs" offset="2"/>
    <p>{formatted("%d %d %d ", indices).decode()}</p>
    </triangles></mesh></geometry></library_geometries><library_visual_scenes>
    <visual_scene id="scene">
    <node id="node"><instance_geometry url="#knot"/></node></visual_scene></library_visual_scenes>
    <scene><instance_visual_scene url="#scene"/></scene></COLLADA>""".encode()


def glb(triangles: int, meshes: int = 1, nodes: int = 1, pictures: tuple[str, ...] = ()) -> bytes:
    """Each mesh is a whole knot, and the nodes take them in turn."""
    shape, chunks, size = knot(triangles), [], 0
    file: dict = {
        "asset": {"version": "2.0"},
        "bufferViews": [],
        "accessors": [],
        "materials": [{}],
    }

    def view(data: bytes) -> int:
        nonlocal size
        file["bufferViews"].append({"buffer": 0, "byteOffset": size, "byteLength": len(data)})
        chunks.append(data + bytes(-len(data) % 4))
        size += len(chunks[-1])
        return len(chunks) - 1

    def accessor(rows: Array) -> int:
        kind = (5126, f"VEC{rows.shape[1]}", "<f4") if rows.ndim == 2 else (5125, "SCALAR", "<u4")
        given = {
            "bufferView": view(rows.astype(kind[2]).tobytes()),
            "componentType": kind[0],
            "type": kind[1],
        }
        limits = (
            {"min": rows.min(0).tolist(), "max": rows.max(0).tolist()}
            if rows is shape.positions
            else {}
        )
        file["accessors"].append(given | {"count": len(rows)} | limits)
        return len(file["accessors"]) - 1

    def primitive() -> dict:
        attributes = {"POSITION": shape.positions, "NORMAL": shape.normals, "TEXCOORD_0": shape.uvs}
        attributes = {name: accessor(rows) for name, rows in attributes.items()}
        return {
            "attributes": attributes,
            "indices": accessor(shape.triangles().ravel() - 1),
            "material": 0,
        }

    file["meshes"] = [{"primitives": [primitive()]} for _ in range(meshes)]
    file["nodes"] = [
        {"mesh": n % meshes, "translation": [3 * (n % 100), 3 * (n // 100), 1]}
        for n in range(nodes)
    ]
    file |= {"scene": 0, "scenes": [{"nodes": list(range(nodes))}]}
    if pictures:
        file["images"] = [
            {"bufferView": view(_picture(kind, n)), "mimeType": f"image/{kind}"}
            for n, kind in enumerate(pictures)
        ]
        file["textures"] = [{"source": n} for n in range(len(pictures))]
        surface = {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 1}}
        file["materials"] = [{"pbrMetallicRoughness": surface, "normalTexture": {"index": 2}}]
    text = json.dumps(file | {"buffers": [{"byteLength": size}]}).encode()
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + size, len(text), b"JSON")
    return b"".join([header, text, struct.pack("<I4s", size, b"BIN"), *chunks])


def _picture(kind: str, seed: int) -> bytes:
    """Blotches with a little grain, which pack about as well as a painted texture does."""
    random, file = np.random.default_rng(seed), io.BytesIO()
    blotches = Image.fromarray(random.integers(0, 250, (64, 64, 3), np.uint8)).resize(
        (2048, 2048), Image.BILINEAR
    )
    Image.fromarray(np.asarray(blotches) + random.integers(0, 3, (2048, 2048, 1), np.uint8)).save(
        file, kind
    )
    return file.getvalue()


def formatted(template: str, rows: Array) -> bytes:
    return (template * len(rows) % tuple(rows.ravel().tolist())).encode()


FILES: dict[str, Callable[[], bytes]] = {
    "scan.ply": partial(ply, 1_000_000),
    "mixed.ply": partial(ply, 1_000_000, mixed=True),
    "text.ply": partial(ply, 500_000, text=True),
    "scan.stl": partial(stl, 1_000_000),
    "text.stl": partial(stl, 250_000, text=True),
    "scan.off": partial(off, 500_000),
    "scan.3mf": partial(three_mf, 250_000),
    "full.dae": partial(collada, 100_000),
    "full.glb": partial(glb, 1_000_000),
    "png.glb": partial(glb, 100_000, pictures=("png",) * 3),
    "jpeg.glb": partial(glb, 100_000, pictures=("jpeg",) * 3),
    "1000-meshes.glb": partial(glb, 200, meshes=1000, nodes=1000),
    "4000-meshes.glb": partial(glb, 200, meshes=4000, nodes=4000),
    "4000-nodes.glb": partial(glb, 200, meshes=10, nodes=4000),
    "16000-nodes.glb": partial(glb, 200, meshes=10, nodes=16_000),
}


def write_missing(files: dict[str, Callable[[], bytes]]) -> None:
    """Write into the folder that the command line names, and print each path."""
    for name, contents in files.items():
        if not (path := Path(sys.argv[1], name)).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            unfinished = path.with_suffix(".partial")
            unfinished.write_bytes(contents())
            unfinished.replace(path)
        print(path)


if __name__ == "__main__":
    write_missing(FILES)
