"""One job in one tool, in a process of its own: `job.py TOOL JOB SIZE SAMPLES FEATURE OUT
MESH...`.
"""

import sys
import time

from tools import TOOLS, UnsupportedError

UNSUPPORTED = 3  # exit status
TURNTABLE_FRAMES = 36


def main(
    name: str, job: str, size: str, samples: str, feature: str, out: str, *meshes: str
) -> None:
    tool = TOOLS[name](tuple(map(int, size.split("x"))), int(samples), feature)
    for number, mesh in enumerate(meshes):
        tool.open(mesh)
        if job == "pictures":
            tool.save(30, f"{out}/{number}.png")
        elif job == "thumbnails":
            tool.thumbnail(f"{out}/{number}.png")
    if job == "turntable":
        for number in range(TURNTABLE_FRAMES):
            tool.save(360 * number / TURNTABLE_FRAMES, f"{out}/{number}.png")
    elif job == "frames":  # the turntable's frames, for about 2 s after a few to warm up
        for degrees in (-20, -10, 0, 10):
            tool.frame(degrees)
        start = time.perf_counter()
        tool.frame(20)
        count = (
            TURNTABLE_FRAMES
            // 4
            * max(round(8 / TURNTABLE_FRAMES / (time.perf_counter() - start)), 1)
        )
        start = time.perf_counter()
        for number in range(count):
            tool.frame(30 + 360 * number / TURNTABLE_FRAMES)
        print(f'{{"seconds": {(time.perf_counter() - start) / count}}}')


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except UnsupportedError:
        sys.exit(UNSUPPORTED)
