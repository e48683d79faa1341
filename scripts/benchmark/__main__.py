"""Time the renderer and its peers in turn, and print Markdown tables: `python scripts/benchmark
[SECTION...]`.
"""

import argparse
import functools
import itertools
import math
import shutil
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from costs import FEATURES, options_of
from runs import COMMAND, HERE, OURS, Result, Runner
from tools import TOOLS, Orbit

BUILD = HERE.parent.parent / "build" / "benchmark"
MESHES = ["small", "medium", "scan", "full", "quads", "parts", "rough-scan", "colored", "cad"]
PEERS = [tool for tool in TOOLS if tool != OURS]
Row = tuple[str, Callable[[str], Result | None]]


@functools.cache
def mesh(name: str) -> Path:
    path = ARGS.meshes.absolute() / f"{name}.obj"
    # In another process, since a child's peak memory starts from its parent's.
    if not path.exists():
        subprocess.run(
            [sys.executable, HERE / "meshes.py", ARGS.meshes, name],
            check=True,
            stdout=subprocess.DEVNULL,
        )
    return path


def table(
    title: str,
    rows: Iterable[Row],
    tools: Iterable[str] = (),
    memory: bool = False,
    repeat: int = 0,
) -> None:
    tools = list(tools) or [OURS, *ARGS.against]
    headings = [title, *tools, "speed-up", *(["peak MB, ours / leanest"] if memory else [])]
    # Printed with the first row.
    head = f"\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|\n"
    for label, measure in rows:
        runs = [[measure(tool) for tool in tools] for _ in range(repeat or ARGS.repeat)]
        results = [
            column[0] and Result(*map(statistics.median, zip(*column, strict=True)))
            for column in zip(*runs, strict=True)
        ]
        ours, *peers = filter(None, results)
        cells = [
            label,
            *(
                f"{1000 * result.seconds:.{int(result.seconds < 0.1)}f}" if result else ""
                for result in results
            ),
        ]
        if not peers:  # there is nothing to compare with
            continue
        cells.append(f"**{min(peer.seconds for peer in peers) / ours.seconds:.1f}x**")
        if memory:
            cells.append(f"{ours.peak_mb:.0f} / {min(peer.peak_mb for peer in peers):.0f}")
        print(f"{head}| {' | '.join(cells)} |", flush=True)
        head = ""


def each_mesh(measure: Callable[[str, Path], Result | None]) -> Iterator[Row]:
    for name in ARGS.only:
        yield name, lambda tool, name=name: measure(tool, mesh(name))


def load() -> None:
    table("load (ms)", each_mesh(RUN.load), [OURS, "VTK", "trimesh"], memory=True, repeat=1)


def written_by(script: str) -> list[Path]:
    command = [sys.executable, HERE / script, ARGS.meshes.absolute()]
    printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return list(map(Path, printed.splitlines()))


def formats() -> None:
    rows = [
        (path.name, functools.partial(RUN.load, mesh=path)) for path in written_by("formats.py")
    ]
    table("load (ms)", rows, [OURS, "VTK", "trimesh"], memory=True, repeat=1)


def more_formats() -> None:
    rows = [
        (path.name, functools.partial(RUN.pictures, meshes=[path], samples=0))
        for path in written_by("more_formats.py")
    ]
    table("start to PNG (ms)", rows, [OURS, "F3D"])


def start() -> None:
    for samples in (0, 4):
        rows = each_mesh(lambda tool, path, samples=samples: RUN.pictures(tool, [path], samples))
        table(f"start to PNG, {samples} samples (ms)", rows, memory=True)


def frames() -> None:
    for samples in (0, 4):
        table(
            f"frame, {samples} samples (ms)",
            each_mesh(functools.partial(RUN.frame, samples=samples)),
        )


def each_model() -> Iterator[tuple[Path, Runner]]:
    """Yield the models that have materials, each with a runner whose camera frames it."""
    folder = ARGS.meshes.absolute() / "content"
    found = RUN.run(sys.executable, HERE / "content.py", folder, *ARGS.models)[1]
    for path, orbit in found.items():
        yield Path(path), RUN.around(Orbit(*orbit))


def content() -> None:
    tools = [OURS, *(tool for tool in ARGS.against if tool != "F3D")]
    models = list(each_model())
    for feature in ("materials", "materials, environment", "materials, shadows"):
        rows = [
            (model.stem, functools.partial(run.frame, mesh=model, samples=4, feature=feature))
            for model, run in models
        ]
        table(f"frame with its {feature} (ms)", rows, tools)


def content_start() -> None:
    models = list(each_model())
    for cache in ("warm", "empty"):
        rows: list[Row] = []
        for model, run in models:
            pictures = (run.cold() if cache == "empty" else run).pictures
            start = functools.partial(pictures, meshes=[model], samples=4, feature="materials")
            rows.append((model.stem, start))
        table(f"start to PNG, shader cache {cache} (ms)", rows, memory=True)


def thumbnails() -> None:
    models = [model for model, _ in each_model()]
    rows = [
        (f"shader cache {cache}", functools.partial(run.thumbnails, models=models))
        for cache, run in (("warm", RUN), ("empty", RUN.cold()))
    ]
    table(f"{len(models)} thumbnails (ms)", rows, [OURS, "F3D"])


def features() -> None:
    cases = [("flat", 4), ("gouraud", 4), ("shadows", 4), ("transparency", 0), ("depth", 0)]
    rows = [
        (
            f"{feature}, {samples} samples",
            functools.partial(RUN.frame, mesh=mesh("medium"), samples=samples, feature=feature),
        )
        for feature, samples in cases
    ]
    table("frame of medium (ms)", rows)


def environment() -> None:
    def start(tool: str, samples: int) -> Result | None:
        return RUN.pictures(tool, [mesh("small")], samples, "640x360", feature="environment")

    rows: list[Row] = [
        (f"start to PNG, {n} samples", functools.partial(start, samples=n)) for n in (0, 4)
    ]
    for name, samples in itertools.product(("small", "medium"), (0, 4)):
        frame = functools.partial(
            RUN.frame, mesh=mesh(name), samples=samples, feature="environment"
        )
        rows.append((f"frame of {name}, {samples} samples", frame))
    table("metal under a sky (ms)", rows, [OURS, "PyVista", "F3D"])


def jobs() -> None:
    copies = [BUILD / "batch" / f"model_{number}.obj" for number in range(200)]
    copies[0].parent.mkdir(parents=True, exist_ok=True)
    for copy in copies:
        shutil.copy(mesh("small"), copy)
    rows: list[Row] = []
    for n in (0, 4):
        rows += [
            (
                f"turntable of medium, {n} samples",
                lambda t, n=n: RUN.pictures(t, [mesh("medium")], n, job="turntable"),
            ),
            (f"200 thumbnails, {n} samples", lambda t, n=n: RUN.pictures(t, copies, n, "256x256")),
            (f"one render test, {n} samples", lambda t, n=n: RUN.render_test(t, mesh("small"), n)),
        ]
    table("job (ms)", rows)


def poses() -> None:
    def measure(tool: str, name: str) -> Result:
        result, reported = RUN.run(RUN.python(tool), HERE / "data_set.py", tool, mesh(name))
        return result._replace(seconds=reported["seconds"])

    rows = [(name, functools.partial(measure, name=name)) for name in ("small", "medium")]
    table("colour, depth and id for 100 poses (ms)", rows, [OURS, "pyrender"])


def screens() -> None:
    figures = RUN.run(sys.executable, HERE / "screens.py")[1]
    print(
        "\n| shaders with no mesh (ms) | ours | bare moderngl | ours over that |\n|---|---|---|---|"
    )
    for name, (ours, *bare) in figures.items():
        print(
            f"| {name} | {ours:.1f} | "
            f"{f'{bare[0]:.1f} | {ours / bare[0]:.2f}x' if bare else '|'} |",
            flush=True,
        )


def shortcuts() -> None:
    for name in ("small", "medium", "scan", "rough-scan"):
        mesh(name)
    RUN.run(sys.executable, HERE / "content.py", ARGS.meshes.absolute() / "content")
    figures = RUN.run(sys.executable, HERE / "shortcuts.py", ARGS.meshes.absolute())[1]
    print("\n| shortcut | with it (ms) | without | gain |\n|---|---|---|---|")
    for name, (fast, slow) in figures.items():
        print(f"| {name} | {fast:.1f} | {slow:.1f} | {slow / fast:.2f}x |", flush=True)


def costs() -> None:
    print(
        "\n"
        "| feature, "
        "on medium / full | command (ms) | Python (ms) | a test (ms) | window (frames/s) |"
    )
    print("|---" * 5 + "|")
    for feature in FEATURES:
        pairs = zip(*(_costs_of(feature, mesh(name)) for name in ("medium", "full")), strict=True)
        print(
            f"| {feature} | {' | '.join(f'{usual:.0f} / {large:.0f}' for usual, large in pairs)} |",
            flush=True,
        )


def _costs_of(feature: str, path: Path) -> list[float]:
    options, picture = options_of(feature), BUILD / "costs.png"
    frames = RUN.run(sys.executable, HERE / "costs.py", path, feature)[1]["ms"]
    command = RUN.run(COMMAND, "render", path, "--size=1280x720", "-o", picture, *options)[
        0
    ].seconds
    window = (
        RUN.run(sys.executable, HERE / "window.py", "drag", path, *options)[1]
        if shutil.which("Xvfb")
        else {}
    )
    return [1000 * command, *frames, window.get("value", math.nan)]


def alone() -> None:
    print("\n| ours alone | result |\n|---|---|")
    for label, script, measure, name in [
        ("window: start to a small model", "window.py", "start", "small"),
        ("window: save a shader to new pixels", "window.py", "reload", "small"),
        ("window: dragging scan", "window.py", "drag", "scan"),
        ("window: dragging rough-scan", "window.py", "drag", "rough-scan"),
        ("window: idle", "window.py", "idle", "small"),
        ("Python's time in a simple frame", "own.py", "python", "small"),
        ("2000 objects against one mesh", "own.py", "objects", "parts"),
    ]:
        if script == "own.py" or shutil.which("Xvfb"):
            result = RUN.run(sys.executable, HERE / script, measure, mesh(name))[1]
            print(f"| {label} | {result['value']:.3g} {result['unit']} |", flush=True)
    if shutil.which("Xvfb"):
        subprocess.run(
            [sys.executable, HERE / "hall.py", BUILD / "hall"],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        result = RUN.run(sys.executable, HERE / "window.py", "fly", BUILD / "hall" / "hall.obj")[1]
        print(
            f"| window: flying through a hall | {result['value']:.3g} {result['unit']} |",
            flush=True,
        )
    small, large = (
        min(RUN.pictures(OURS, [mesh(name)], 4) for _ in range(ARGS.repeat))
        for name in ("scan", "huge")
    )
    print(
        f"| start to PNG, huge over scan | {large[0] / small[0]:.1f}x the time, "
        f"{large[1] / small[1]:.1f}x the memory |"
    )


def ports() -> None:
    """Hold the docs' table of pyrender's names against its own pictures."""
    subprocess.run([sys.executable, HERE / "from_pyrender.py", RUN.peers_python], check=True)


def coverage() -> None:
    subprocess.run([sys.executable, HERE / "glsl_coverage.py"], check=True)


def install_peers() -> Path:
    python = BUILD / "peers" / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", BUILD / "peers"], check=True)
        for packages in (
            "pyvista f3d pyrender trimesh pytest",
            "--upgrade pyopengl",
        ):  # pyrender pins one too old to run
            subprocess.run(
                [python, "-m", "pip", "install", "--quiet", *packages.split()], check=True
            )
    return python


SECTIONS = {
    section.__name__: section
    for section in (
        load,
        formats,
        more_formats,
        start,
        frames,
        content,
        content_start,
        thumbnails,
        features,
        environment,
        jobs,
        poses,
        ports,
        coverage,
        screens,
        shortcuts,
        costs,
        alone,
    )
}
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)}; by default all"
)
parser.add_argument("--only", nargs="+", default=MESHES, metavar="MESH", help=", ".join(MESHES))
parser.add_argument(
    "--models", nargs="+", default=[], metavar="FILE", help="in place of content.py's own"
)
parser.add_argument(
    "--against",
    nargs="+",
    default=PEERS,
    choices=PEERS,
    help="the peers to draw with; by default all",
)
parser.add_argument(
    "--repeat", type=int, default=3, help="runs of each, of which the median counts (default 3)"
)
parser.add_argument(
    "--meshes",
    type=Path,
    default=BUILD,
    metavar="FOLDER",
    help="where the inputs are, or are written",
)
parser.add_argument(
    "--peers",
    type=Path,
    metavar="PYTHON",
    help="one that has the peers; by default they are installed",
)
ARGS = parser.parse_args()
if unknown := set(ARGS.sections) - set(SECTIONS):
    parser.error(f"no section is called {', '.join(unknown)}")
RUN = Runner(ARGS.peers or install_peers(), BUILD / "bytecode")

subprocess.run(
    [sys.executable, "-c", "import renderer; print('Driver:', renderer.Offscreen().device_name)"],
    check=True,
)
for warm_tool in (OURS, *ARGS.against):  # fills the bytecode and shader caches
    for warm_samples in (0, 4):
        RUN.pictures(warm_tool, [mesh("small")], warm_samples)
for name in ARGS.sections or SECTIONS:
    SECTIONS[name]()
