"""Each shortcut alone: a frame where it applies, with it and without it, in turns.

`python shortcuts.py FOLDER`
"""

import json
import sys
from pathlib import Path
from unittest.mock import patch

from screens import in_turns
from tools import Renderer

import renderer as r
from renderer.gpu import materials
from renderer.render.output import readback
from renderer.render.speedups import cull, fragment_list, layers, merge, shortcuts, visibility

NEVER = 10**9


def opened(name, samples=4, feature="materials", size=(1280, 720)):
    tool = Renderer(size, samples, feature)
    tool.open(str(Path(sys.argv[1], name)))
    return tool


def many_objects():
    tool, ball = opened("small.obj"), r.load("shape:sphere:8")
    tool.scene.objects = [
        r.Object(ball, scale=0.03, translate=(n % 40 / 15 - 1.3, n // 40 / 15, 0))
        for n in range(800)
    ]
    return tool


def deep_stack():
    tool, pane = opened("small.obj", 0), r.load("shape:plane")
    haze = r.Material(opacity=0.01)
    tool.scene.objects = [
        r.Object(pane, scale=0.5, translate=(0, n / 400, 0), material=haze) for n in range(150)
    ]
    return tool


def plain_canvas():
    tool, frag = opened("small.obj", 0), Path(sys.argv[1], "gradient.frag")
    frag.write_text("void main() { gl_FragColor = gl_FragCoord / 1280.0; }")
    tool.scene = r.Scene(frag=frag)
    return tool


def hidden_blocks_shaded(tool):
    return patch.object(tool.offscreen.renderer.shortcuts.culler, "_tells_hidden", False)


def without(module, **values):
    return lambda _: patch.multiple(module, **values)


CASES = {
    "cropping": (lambda: opened("small.obj"), without(shortcuts, covered=lambda frame, tile: tile)),
    "culling": (lambda: opened("medium.obj"), without(cull, _is_solid=lambda *_: False)),
    "the sieve": (lambda: opened("scan.obj", size=(640, 360)), without(cull, SIEVE_FROM=NEVER)),
    "clusters": (lambda: opened("rough-scan.obj"), without(cull, CLUSTERS_FROM=NEVER)),
    "visibility": (
        lambda: opened("content/five-maps.gltf"),
        without(visibility, PIXELS_FROM=NEVER),
    ),
    "cut-outs": (lambda: opened("content/leaves.obj"), without(visibility, PIXELS_FROM=NEVER)),
    "merging": (many_objects, without(merge, _MERGE_FROM=NEVER)),
    "listing": (lambda: opened("content/leaves.obj", 0), without(fragment_list, LIST_FROM=NEVER)),
    "sorting": (deep_stack, without(layers, DEEP={"software": NEVER, "hardware": NEVER})),
    "hidden blocks": (lambda: opened("content/hall.obj", size=(400, 225)), hidden_blocks_shaded),
    "packed maps": (
        lambda: opened("content/five-maps.gltf"),
        without(materials, _fits=lambda *_: False),
    ),
    "reading top first": (plain_canvas, without(readback, is_software=lambda _: False)),
}


def measure(name):
    make, turn_off = CASES[name]
    fast, slow = make(), make()

    def draw_slow(number):
        with turn_off(slow):
            slow.frame(10 * number)

    # Sorting is for the drivers that cannot list.
    with patch.object(
        fragment_list, "LIST_FROM", NEVER if name == "sorting" else fragment_list.LIST_FROM
    ):
        warm, _ = in_turns(lambda number: fast.frame(10 * number), draw_slow, rounds=4)
        return in_turns(
            lambda number: fast.frame(10 * number),
            draw_slow,
            rounds=max(3, min(int(900 / warm), 72)),
        )


if __name__ == "__main__":
    print(json.dumps({name: measure(name) for name in sys.argv[2:] or CASES}))
