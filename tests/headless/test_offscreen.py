"""Contexts: many, in threads, after a fork, and at the largest size."""

import gc
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from paper import head_on, square

import renderer as r

COLORS = {
    "red": [255, 0, 0, 255],
    "lime": [0, 255, 0, 255],
    "blue": [0, 0, 255, 255],
    "cyan": [0, 255, 255, 255],
}


def glowing(color, **settings):
    return head_on(
        r.Object(square(), material={"emissive": color, "diffuse": 0, "specular": 0}), **settings
    )


def shows(offscreen, color):
    return (offscreen.render(glowing(color)).image == COLORS[color]).all()


def test_several_are_alive_at_once_and_outlive_each_other():
    offscreens = {color: r.Offscreen() for color in COLORS}
    while offscreens:
        assert all(shows(offscreen, color) for color, offscreen in offscreens.items())
        offscreens.popitem()[1].close()


def test_one_that_is_collected_in_the_middle_of_anothers_frame(offscreen):
    others = [r.Offscreen()]

    def moments(share):
        others.clear()
        gc.collect()
        return glowing("red", samples=2)

    assert (
        offscreen.render(glowing("red", samples=2), moments=moments).image == COLORS["red"]
    ).all()


@pytest.mark.parametrize("shared", [False, True])
def test_one_for_each_thread_or_one_for_all(offscreen, shared):
    def work(color):
        own = offscreen if shared else r.Offscreen()
        return all(shows(own, color) for _ in range(20))

    with ThreadPoolExecutor(len(COLORS)) as pool:
        assert all(pool.map(work, COLORS))


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_making_and_closing_many_leaks_no_threads_files_or_memory(offscreen):
    if "virgl" in offscreen.device_name:
        pytest.skip("virgl itself keeps hundreds of kilobytes for each context that is released")

    def use(times):
        for _ in range(times):
            with r.Offscreen() as offscreen:
                assert shows(offscreen, "red")
        gc.collect()
        resident = int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")
        return np.array(
            [
                *(len(list(Path("/proc/self", name).iterdir())) for name in ("task", "fd")),
                resident >> 20,
            ]
        )

    before, times = use(10), int(os.environ.get("RENDER_TEST_CONTEXTS", 50))
    # A bare moderngl context, made and released, keeps 40 kB. One of ours that was not freed would
    # keep megabytes.
    assert (use(times) - before <= (0, 0, 10 + 0.06 * times)).all()


def test_a_closed_one_says_so():
    with r.Offscreen() as offscreen:
        offscreen.close()
    with pytest.raises(r.RendererError, match="closed"):
        offscreen.render(glowing("red"))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="no fork here")
def test_use_after_a_fork_is_an_error_and_the_parent_goes_on():
    script = """if True:
        import os, renderer as r
        offscreen, scene = r.Offscreen((8, 8)), r.Scene(background="red")
        offscreen.render(scene)
        if not os.fork():
            for use in (lambda: offscreen.render(scene), r.Offscreen):
                try:
                    use()
                except r.RendererError as error:
                    print(error, flush=True)
            offscreen.close()
            os._exit(0)
        os.wait()
        print(offscreen.render(scene).image[0, 0].tolist())
    """
    lines = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=60
    ).stdout.splitlines()
    assert ["'spawn'" in line for line in lines] == [True, True, False] and lines[
        2
    ] == "[255, 0, 0, 255]"


@pytest.mark.parametrize("size", [(16384, 16), (16, 16384)])
def test_the_longest_side(offscreen, size):
    scene = glowing("lime", size=size, samples=4)
    scene.objects[0].scale = size[0] / size[1] / 2, 0.5, 1  # the middle half of each side
    expected = np.zeros(size[::-1], bool)
    expected[size[1] // 4 : -size[1] // 4, size[0] // 4 : -size[0] // 4] = True
    frame = offscreen.render(scene, "id")
    assert np.array_equal(frame.image, expected[:, :, None] * COLORS["lime"]) and np.array_equal(
        frame.id, expected
    )


def test_a_larger_one_is_refused_before_anything_is_read(cli):
    status, _, err = cli("render", "missing.obj", "-o", "a.png", "--size", "16385x10")
    assert status == 2 and "16384" in err
    with pytest.raises(r.RendererError, match="16384"):
        r.Offscreen((10, 16385))
