"""Measure the real window from outside, on an X server of its own, and print one line of JSON.

start seconds from starting the process to the model's pixels reload milliseconds from saving a
lighting file to its pixels drag frames a second while the model is dragged, and seconds from
letting go to the exact picture fly frames a second while flying to and fro along the length of an
interior, such as the one that hall.py writes idle percent of a core while nothing happens
"""

import argparse
import itertools
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from desktop import Desktop, wait_for

import renderer as r

ROWS = slice(330, 391, 30), slice(0, 960)  # across the middle of the picture, beside the panel
LIGHTING = """
#include "lib/reflection.glsl"
Reflection reflection(vec3 N, vec3 L, vec3 V, Material m) {
    vec3 specular = m.specular * lobe(dot(N, halfway(L, V)), m.shininess);
    return Reflection(vec3(%f, %f, 0.0) * dot(N, L), specular);
}
"""


def start(desktop: Desktop, mesh: Path) -> dict[str, Any]:
    times = []
    for _ in range(5):
        began = time.perf_counter()
        viewer = desktop.start(mesh)
        wait_for(lambda: _shows_a_model(desktop))
        times.append(time.perf_counter() - began)
        viewer.terminate()
        viewer.wait()
        wait_for(lambda: not desktop.pixels[ROWS].any())
    return {"value": statistics.median(times), "unit": "s", "best": min(times)}


def reload(desktop: Desktop, mesh: Path) -> dict[str, Any]:
    times = []
    with tempfile.TemporaryDirectory() as folder:
        shader = Path(folder, "lighting.glsl")
        shader.write_text(LIGHTING % (0, 0.8))
        _open(desktop, mesh, "--lighting", shader)
        for number in range(21):
            # Red and green by turns, and never the same shade, so that no driver has the program in
            # its cache.
            bright, channel = np.random.default_rng().uniform(0.7, 0.9), number % 2
            shader.write_text(LIGHTING % ((0, bright) if channel else (bright, 0)))
            began = time.perf_counter()
            wait_for(lambda channel=channel: _strongest(desktop) == channel)
            times.append(1000 * (time.perf_counter() - began))
            desktop.settled(0.3)
    return {"value": statistics.median(times), "unit": "ms", "worst": max(times)}


def drag(desktop: Desktop, mesh: Path, *options: str) -> dict[str, Any]:
    _open(desktop, mesh, *options)
    sweep = [*range(280, 680, 2), *range(680, 280, -2)]
    moves = " ".join(f"mousemove {x} {300 + x // 10} sleep 0.005" for x in sweep * 2)
    script = f"mousemove 280 328 mousedown 1 {moves} mouseup 1"
    hand = subprocess.Popen(["xdotool", *script.split()], env=desktop.environment)
    frames = _changes(desktop, lambda _: hand.poll() is not None, slice(360, 361))
    released = time.perf_counter()
    later = _changes(
        desktop, lambda times: time.perf_counter() - max([released, *times]) > 2, slice(0, 720, 24)
    )
    return _frame_rate(frames) | {"exact_after_s": max([released, *later]) - released}


def _frame_rate(frames: list[float]) -> dict[str, Any]:
    gaps = sorted(1000 * (after - before) for before, after in itertools.pairwise(frames))
    return {
        "value": len(gaps) / (frames[-1] - frames[0]),
        "unit": "frames/s",
        "slowest_tenth_ms": gaps[len(gaps) * 9 // 10],
    }


def fly(desktop: Desktop, mesh: Path) -> dict[str, Any]:
    low, high = r.load(mesh).bounds()
    eye, ahead = (low + high) / 2, np.eye(3)[2 if high[2] - low[2] > high[0] - low[0] else 0]
    eye[1] = low[1] + (high[1] - low[1]) / 5
    ends = (",".join(map(str, eye + side * 0.35 * ahead * (high - low))) for side in (-1, 1))
    _open(desktop, mesh, f"--eye={next(ends)}", f"--target={next(ends)}")
    desktop.send("mousemove 9 9 key t")
    desktop.settled(3)
    script = "keydown w sleep 3 keyup w keydown s sleep 3 keyup s " * 2
    hand = subprocess.Popen(["xdotool", *script.split()], env=desktop.environment)
    return _frame_rate(_changes(desktop, lambda _: hand.poll() is not None, slice(500, 501)))


def idle(desktop: Desktop, mesh: Path) -> dict[str, Any]:
    process, seconds = _open(desktop, mesh), 5

    def used() -> float:
        command = psutil.Process(process.pid)
        return sum(
            sum(each.cpu_times()[:2]) for each in (command, *command.children(recursive=True))
        )

    before = used()
    time.sleep(seconds)
    return {"value": 100 * (used() - before) / seconds, "unit": "% of a core"}


def _open(desktop: Desktop, *arguments: object) -> "subprocess.Popen[str]":
    process = desktop.start(*arguments, "--size", "960x720")
    wait_for(lambda: _shows_a_model(desktop), pause=0.05)
    desktop.settled(2)
    return process


def _shows_a_model(desktop: Desktop) -> bool:
    return bool(np.ptp(desktop.pixels[ROWS][:, :, 1], axis=1).max() > 20)


def _strongest(desktop: Desktop) -> int:
    """Return 0 if there is more red than green, and otherwise 1."""
    rows = desktop.pixels[ROWS].astype(int)
    lead = rows[:, :, 0] - rows[:, :, 1]
    return int((lead > 40).sum() < (lead < -40).sum())


def _changes(desktop: Desktop, done: Any, rows: slice) -> list[float]:
    """Return the times at which some rows of the picture changed, until `done(times)`."""
    times: list[float] = []
    seen = desktop.pixels[rows, ROWS[1], 1].tobytes()
    while not done(times):
        time.sleep(0.003)
        if (now := desktop.pixels[rows, ROWS[1], 1].tobytes()) != seen:
            times.append(time.perf_counter())
            seen = now
    return times


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (start, reload, drag, fly, idle)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("measure", choices=measures)
    parser.add_argument("mesh", type=Path)
    parser.add_argument("options", nargs=argparse.REMAINDER, help="the viewer's, for drag")
    args = parser.parse_args()
    with Desktop() as screen:
        result = measures[args.measure](screen, args.mesh, *args.options)
    rounded = {
        name: round(value, 3) if isinstance(value, float) else value
        for name, value in result.items()
    }
    print(json.dumps({"measure": args.measure, "mesh": args.mesh.name, **rounded}))
