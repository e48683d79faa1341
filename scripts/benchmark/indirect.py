"""Indirect light against Mitsuba 3 and Cycles: `python scripts/benchmark/indirect.py PYTHON
[SECTION...]`.

PYTHON has `mitsuba` and `pyoidn`, and the one after --cycles has `bpy`.
Mitsuba needs LLVM 16 or newer, which DRJIT_LIBLLVM_PATH can point to.
Times are the CPU seconds of whole processes, with both sides' shader caches warm.
"""

import argparse
import functools
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

HERE = Path(__file__).parent
OURS = "path", "radiosity"
GOAL, FRAMES = 0.001, 36
SAMPLES = 4, 5, 6, 8, 9, 12, 16, 25, 36, 64
PRODUCTS = 4, 6, 9, 12, 16, 25, 36, 64  # which are all that Mitsuba's sampler takes


class Run(NamedTuple):
    picture: np.ndarray
    seconds: float
    frames: list[float]  # the seconds of each


def run(tool: str, scene: str, samples: int, frames: int = 1) -> Run:
    python = {"Mitsuba": ARGS.python, "Cycles": ARGS.cycles}.get(tool.split()[0], sys.executable)
    out = ARGS.folder / "picture.npy"
    command = [
        python,
        HERE / "indirect_job.py",
        tool,
        ARGS.folder / f"{scene}.json",
        str(samples),
        str(frames),
        out,
    ]
    environment = os.environ | {
        "PYTHONPYCACHEPREFIX": str(ARGS.folder / "bytecode"),
        "PYTHONDONTWRITEBYTECODE": "",
    }
    before = os.times()
    output = subprocess.run(
        command, check=True, stdout=subprocess.PIPE, text=True, env=environment
    ).stdout
    seconds = sum(os.times()[2:4]) - sum(before[2:4])
    return Run(
        np.load(out),
        seconds,
        json.loads(next(line for line in output.splitlines() if line[:1] == "[")),
    )


@functools.cache
def reference(scene: str) -> np.ndarray:
    if not (path := ARGS.folder / f"ref-{scene}.npy").exists():
        np.save(path, run("Mitsuba", scene, 512 if scene in ("room", "sky") else 144).picture)
    return np.load(path)


def error(picture: np.ndarray, scene: str) -> float:
    """It includes the reference's own noise, for every tool alike."""
    return float(np.mean((picture - reference(scene)) ** 2 / (reference(scene) ** 2 + 0.01)))


def right() -> None:
    print("\n| mean over Mitsuba's | path, not denoised | radiosity |\n|---|---|---|")
    for scene in ("room", "sky", "glossy", "glass"):
        tools = [
            ("path, not denoised", 16),
            *([("radiosity", 4)] if scene in ("room", "sky") else []),
        ]
        ratios = [
            run(tool, scene, samples).picture.mean() / reference(scene).mean()
            for tool, samples in tools
        ]
        print(f"| {scene} | {' | '.join(f'{ratio - 1:+.2%}' for ratio in ratios)} |", flush=True)


def fast() -> None:
    print(
        f"\n| to an error of {GOAL} | samples | error | start to picture (s) | turntable (s) |\n"
        "|---|---|---|---|---|"
    )
    others = (
        "Mitsuba with OIDN",
        "Mitsuba scalar with OIDN",
        *(["Cycles with OIDN"] if ARGS.cycles else []),
    )
    for scene in ("room", "sky"):
        times = {}
        for tool in (*OURS, *others):
            counts = PRODUCTS if tool.startswith("Mitsuba") else SAMPLES
            samples = next(
                n
                for n in counts
                if error(run(tool, scene, n).picture, scene) <= GOAL or n == counts[-1]
            )
            # Later frames all cost the same, so a few stand for the rest.
            runs = [run(tool, scene, samples, frames=3) for _ in range(ARGS.repeat)]
            first = min(each.seconds - sum(each.frames[1:]) for each in runs)
            times[tool] = (
                first,
                first + (FRAMES - 1) * min(np.mean(each.frames[1:]) for each in runs),
            )
            cells = (
                samples,
                f"{error(runs[0].picture, scene):.5f}",
                *(f"{seconds:.2f}" for seconds in times[tool]),
            )
            print(f"| {scene}: {tool} | {' | '.join(map(str, cells))} |", flush=True)
        ours, peers = (np.min([times[tool] for tool in tools], axis=0) for tools in (OURS, others))
        print(
            f"| {scene}: "
            f"speed-up | | | {' | '.join(f'**{ratio:.1f}x**' for ratio in peers / ours)} |"
        )


def raw() -> None:
    from meshes import knot

    from renderer.geometry.bvh import build_bvh

    print(
        "\n| million samples a second | ours | Mitsuba | ratio | errors at 16 samples |\n"
        "|---|---|---|---|---|"
    )
    for scene in ("room", "sky"):
        runs = [run(tool, scene, 16, frames=3) for tool in ("path, not denoised", "Mitsuba")]
        ours, peer = (16 * each.picture[:, :, 0].size / min(each.frames) / 1e6 for each in runs)
        errors = " and ".join(f"{error(each.picture, scene):.4f}" for each in runs)
        print(f"| {scene} | {ours:.2f} | {peer:.2f} | {ours / peer:.2f}x | {errors} |", flush=True)
    tube = knot(1_000_000)
    corners = tube.positions[tube.triangles() - 1].astype(np.float32).T
    low, high = np.ascontiguousarray(corners.min(axis=1)), np.ascontiguousarray(corners.max(axis=1))
    started = time.process_time()
    build_bvh(low, high)
    print(f"\nA BVH over {low.shape[1]:,} triangles: {time.process_time() - started:.2f} s")


SECTIONS = {section.__name__: section for section in (right, fast, raw)}
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("python", help="one that has Mitsuba")
parser.add_argument(
    "sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)}; by default all"
)
parser.add_argument("--cycles", metavar="PYTHON", help="one that has bpy")
parser.add_argument(
    "--repeat", type=int, default=2, help="runs of each, of which the quickest counts (default 2)"
)
parser.add_argument(
    "--folder", type=Path, default=HERE.parent.parent / "build" / "benchmark" / "indirect"
)
ARGS = parser.parse_args()
subprocess.run([sys.executable, HERE / "indirect_scenes.py", ARGS.folder], check=True)
for name in ARGS.sections or SECTIONS:
    SECTIONS[name]()
