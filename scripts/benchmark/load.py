"""Time one load of one mesh: `python scripts/benchmark/load.py READER MESH`.

Prints {"seconds": ..., "peak_mb": ...}: the time, and the growth of peak memory, after the imports.
Only the chosen reader is imported, so each can run in an environment of its own.
"""

import argparse
import json
import resource
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

Reader = Callable[[str], int]  # loads a file, and returns how many faces it found


def renderer_reader() -> Reader:
    from renderer.formats.load import load

    # What `load` imports on first use. The peers' imports are not timed either.
    for module in ("renderer.formats.obj.reader", "renderer.formats.mtl.parser", "renderer.formats.mtl.libraries"):
        import_module(module)
    for module in ("concurrent.futures.thread", "mapbox_earcut"):
        import_module(module)
    return lambda path: len(load(path).triangles)


def vtk_reader() -> Reader:
    from vtkmodules.vtkIOGeometry import vtkOBJReader

    def read(path: str) -> int:
        reader = vtkOBJReader()
        reader.SetFileName(path)
        reader.Update()
        return reader.GetOutput().GetNumberOfPolys()

    return read


def trimesh_reader() -> Reader:
    import trimesh

    return lambda path: sum(len(mesh.faces) for mesh in trimesh.load_scene(path, process=False).geometry.values())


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
    faces = read(args.mesh)
    seconds = time.perf_counter() - start
    if not faces:
        sys.exit(f"{args.reader} found no faces in {args.mesh}")
    print(json.dumps({"seconds": round(seconds, 5), "peak_mb": round(peak_mb() - before, 1)}))


if __name__ == "__main__":
    main()
