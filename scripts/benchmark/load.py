"""Time one load of one mesh: `python scripts/benchmark/load.py READER MESH`.

Prints {"seconds": ..., "peak_mb": ...}: the time, and the growth of peak memory, after the imports.
Only the chosen reader is imported, so each can run in an environment of its own.
"""

import argparse
import contextlib
import json
import resource
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

UNSUPPORTED = 3  # as in job.py, which imports more than a reader needs
Reader = Callable[[str], int]  # loads a file, and returns how many faces it found


def renderer_reader() -> Reader:
    from renderer.formats.load import load

    # What `load` imports on first use. The peers' imports are not timed either.
    for module in (
        "obj.reader",
        "mtl.parser",
        "mtl.libraries",
        "gltf.reader",
        "ply.reader",
        "stl.reader",
        "stl.text",
    ):
        import_module(f"renderer.formats.{module}")
    for module in ("ply.off", "collada.reader", "three_mf.reader"):
        import_module(f"renderer.formats.{module}")
    for module in (
        "concurrent.futures.thread",
        "mapbox_earcut",
        "PIL.PngImagePlugin",
        "PIL.JpegImagePlugin",
    ):
        import_module(module)
    for codec in ("spng_decode", "jpeg8_decode"):
        getattr(import_module("imagecodecs"), codec)
    return lambda path: len(load(path).triangles)


def vtk_reader() -> Reader:
    from vtkmodules.vtkIOGeometry import vtkGLTFReader, vtkOBJReader, vtkOFFReader, vtkSTLReader
    from vtkmodules.vtkIOPLY import vtkPLYReader

    def read(path: str) -> int:
        readers = {
            ".obj": vtkOBJReader,
            ".ply": vtkPLYReader,
            ".stl": vtkSTLReader,
            ".glb": vtkGLTFReader,
        }
        readers[".off"] = vtkOFFReader
        if Path(path).suffix not in readers:
            sys.exit(UNSUPPORTED)
        reader = readers[Path(path).suffix]()
        reader.SetFileName(path)
        reader.Update()
        return reader.GetOutput().GetNumberOfCells()

    return read


def trimesh_reader() -> Reader:
    import trimesh

    with contextlib.suppress(ImportError):
        import_module("collada")  # which it would on first use

    def read(path: str) -> int:
        # An STL file's corners are joined into vertices, as the other readers join them.
        meshes = trimesh.load_scene(path, process=path.endswith(".stl")).geometry.values()
        for material in (getattr(mesh.visual, "material", None) for mesh in meshes):
            for name in ("baseColorTexture", "normalTexture", "metallicRoughnessTexture"):
                if picture := getattr(material, name, None):
                    picture.load()  # it only opens them
        return sum(len(mesh.faces) for mesh in meshes)

    return read


READERS = {"renderer": renderer_reader, "vtk": vtk_reader, "trimesh": trimesh_reader}


def peak_mb() -> float:
    status = Path("/proc/self/status")
    if status.exists():  # Linux's getrusage starts from the peak of the parent process
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6  # macOS counts bytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reader", choices=READERS)
    parser.add_argument("mesh")
    args = parser.parse_args()
    read = READERS[args.reader]()

    before, start = peak_mb(), time.perf_counter()
    try:
        faces = read(args.mesh)
    except (ValueError, ImportError):  # trimesh needs pycollada and lxml for Collada and 3MF
        if args.reader == "renderer":
            raise
        sys.exit(UNSUPPORTED)
    seconds = time.perf_counter() - start
    if not faces:
        sys.exit(f"{args.reader} found no faces in {args.mesh}")
    print(json.dumps({"seconds": round(seconds, 5), "peak_mb": round(peak_mb() - before, 1)}))


if __name__ == "__main__":
    main()
