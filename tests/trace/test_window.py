"""The painter, with no window around it."""

import threading
from importlib import import_module

import numpy as np
import pytest

import renderer as r
from renderer.bundled import ASSETS
from renderer.render.path_tracing.jobs import Job
from renderer.viewer.painter import Painter


@pytest.mark.parametrize("indirect", ["radiosity", "path"])
def test_the_picture_refines_in_short_steps_to_the_headless_one(offscreen, monkeypatch, indirect):
    from renderer.render.output.present import Screen

    monkeypatch.setattr("renderer.viewer.painter._SLICE_SECONDS", 0)
    scene = r.load_scene(ASSETS / "room.toml").replace(
        indirect=indirect, size=(48, 48), samples=20, bounces=1
    )
    with offscreen.current() as gpu:
        painter, said = Painter(Screen(gpu)), []
        painter.begin([scene], moving=False)
        while not painter.is_exact:
            painter.refine()
            said.append(painter.progress)
        shown = painter.panes[0].picture.read()[::-1]
    assert "gathering light, 0%" in said if indirect == "radiosity" else "10 of 20 samples" in said
    assert len(set(said)) > 8 and said[-1] == ""
    assert np.array_equal(shown, offscreen.render(scene).image)


@pytest.mark.parametrize(
    ("indirect", "slow"), [("path", "soup.build_bvh"), ("radiosity", "radiosity.make_patches")]
)
def test_the_view_moves_while_the_tree_or_the_patches_are_built(
    offscreen, monkeypatch, indirect, slow
):
    from renderer.render.output.present import Screen

    module, name = f"renderer.render.path_tracing.{slow}".rsplit(".", 1)
    build, may_go_on, builds = getattr(import_module(module), name), threading.Event(), []

    def held_up(*arguments):
        builds.append(threading.current_thread())
        assert may_go_on.wait(60)
        return build(*arguments)

    monkeypatch.setattr(f"{module}.{name}", held_up)
    monkeypatch.setattr("renderer.viewer.indirect_light._FEW", 0)
    scene = r.load_scene(ASSETS / "room.toml").replace(
        indirect=indirect, size=(24, 24), samples=2, bounces=1
    )
    with offscreen.current() as gpu:
        painter = Painter(Screen(gpu))
        for x in (0, 0.1, 0.2):
            scene.camera = scene.camera.replace(eye=(x, 1, 4))
            painter.begin([scene], moving=True)
            painter.refine()
            while not builds:
                painter.refine()
            assert painter.progress and not painter.is_exact
        may_go_on.set()
        while not painter.is_exact:
            painter.refine()
        shown = painter.panes[0].picture.read()[::-1]
    assert len(builds) == 1 and builds != [threading.current_thread()]
    assert np.array_equal(shown, offscreen.render(scene).image)


def test_a_job_that_is_dropped_does_not_wait_for_ever():
    threads = []
    job = Job(lambda ask: (threads.append(threading.current_thread()), ask("anything")))
    while not threads:
        next(job.wait())
    del job
    threads[0].join(60)
    assert not threads[0].is_alive()
