import functools
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import renderer as r
from renderer.bundled import ASSETS
from renderer.headless.batch_files import plan_files
from renderer.headless.workers import Workers

GEM, KNOT = ASSETS / "models" / "gem.obj", ASSETS / "models" / "knot.obj"
SIZE = 48, 32


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGBA"))


def write(path, source):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    return shutil.copy(source, path)


def test_the_command_draws_what_it_can_and_reports_the_rest(cli):
    (
        write("class/ann/model.obj", GEM),
        write("class/bob/model.obj", KNOT),
        write("class/._model.obj", GEM),
    )
    Path("class/bad.obj").write_text("<html>")
    Path("class/bare.obj").write_text("mtllib lost.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    Path("stage.toml").write_text('background = "navy"')
    look = "--size", "48x32", "--shading", "flat"
    status, _, err = cli(
        "render", "class", "-o", "out", "--scene", "stage.toml", "--sheet", "sheet.png", *look
    )
    assert (
        status == 1
        and f"{Path('class/bad.obj')}: this is a saved web page" in err
        and "1 of 4 failed" in err
    )
    assert err.count("lost.mtl") == 1
    assert sorted(path.name for path in Path("out").iterdir()) == [
        "ann-model.png",
        "bare.png",
        "bob-model.png",
    ]
    cli("render", "stage.toml", KNOT, "-o", "one.png", *look)
    assert np.array_equal(pixels("out/bob-model.png"), pixels("one.png"))
    sheet = pixels("sheet.png")
    assert sheet.shape[1] == 2 * 48 and np.array_equal(
        sheet[len(sheet) // 2 :][:32, 48:], pixels("one.png")
    )
    assert sheet[32 : len(sheet) // 2, :48, :3].max() > 150  # a label's letters
    assert sheet[0, -1].tolist() == [110, 24, 24, 255]  # the bad file's tile


@pytest.mark.skipif(sys.platform == "win32", reason="there, m.obj and M.obj are one file")
def test_inputs_never_share_a_name_in_any_order():
    names = [
        "a/m.obj",
        "b/m.obj",
        "b/M.obj",
        "a-m.obj",
        "x.obj",
        "x.stl",
        "sheet.obj",
        "a/../x.obj",
        "v1.2.obj",
    ]
    plans = [
        plan_files(order, Path("o"), ".png", Path("o/sheet.png")) for order in (names, names[::-1])
    ]
    assert [target.stem for target in plans[0].values()] == [
        *("a-m-2", "b-m-2", "b-M", "a-m", "x.obj", "x.stl", "sheet-2", "v1.2")
    ]
    assert all(plans[0][path] == target for path, target in plans[1].items() if path in plans[0])


def test_a_models_own_texture_is_not_replaced_by_its_picture(tmp_path):
    texture = write(tmp_path / "m.png", ASSETS / "textures" / "leaf.png")
    (tmp_path / "m.mtl").write_text("newmtl a\nmap_Kd m.png\n")
    (tmp_path / "m.obj").write_text(
        "mtllib m.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"
    )
    with ThreadPoolExecutor(1) as executor:
        batch = r.render_batch(tmp_path, tmp_path, executor=executor, size=SIZE)
    assert "would replace the texture" in batch.failures[tmp_path / "m.obj"]
    assert texture.read_bytes() == (ASSETS / "textures" / "leaf.png").read_bytes()


def test_a_dead_worker_costs_one_picture(tmp_path):
    inputs = [write(tmp_path / f"{name}.obj", GEM) for name in ("a", "fatal", "b", "c")]
    script = tmp_path / "script.py"
    script.write_text(f"""if True:
    import os, renderer as r

    def die(scene):
        if scene.objects[0].mesh.path.stem == "fatal":
            os._exit(7)

    if __name__ == "__main__":
        inputs = {list(map(str, inputs))}
        r.render_batch(inputs, "out", edit=die, jobs=1, size=(8, 8), on_failure=print)
    """)
    result = subprocess.run(
        [sys.executable, script], cwd=tmp_path, capture_output=True, text=True, timeout=60
    )
    assert result.stdout == f"{inputs[1]}: its worker died (exit status 7)\n"
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["a.png", "b.png", "c.png"]


def test_a_script_with_no_main_guard_is_told(tmp_path):
    (tmp_path / "script.py").write_text(
        f"import renderer as r\nr.render_batch({str(GEM)!r}, 'out')"
    )
    result = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, timeout=60
    )
    assert "if __name__ == '__main__'" in result.stderr.splitlines()[-1]


def test_each_worker_is_one_lasting_process():
    with Workers(2) as workers:
        numbers = {future.result() for future in [workers.submit(os.getpid) for _ in range(20)]}
    assert 1 <= len(numbers) <= 2 and os.getpid() not in numbers
    assert not numbers & {child.pid for child in multiprocessing.active_children()}


@pytest.mark.skipif(sys.platform == "win32", reason="signals a process group")
def test_ctrl_c_leaves_whole_files_and_resume_draws_the_rest(our_part, cli):
    inputs = [write(f"in/{number}.obj", GEM) for number in range(100)]
    words = "render", "in", "-o", "out/", "--size", "200x200", "--resume"
    with subprocess.Popen(
        [sys.executable, "-m", "renderer", *words], stderr=-1, start_new_session=True
    ) as process:
        while process.poll() is None and len(list(Path("out").glob("[0-9]*.png"))) < 2:
            time.sleep(0.005)
        os.killpg(process.pid, signal.SIGINT)
        assert (
            our_part(process.communicate(timeout=30)[1].decode()) == ""
            and process.returncode == 130
        )
    stale, *kept = sorted(Path("out").iterdir())
    assert 1 <= len(kept) < 99 and all(pixels(path).shape == (200, 200, 4) for path in kept)
    times = [path.stat().st_mtime_ns for path in kept]
    write(f"in/{stale.stem}.obj", KNOT)

    assert cli(*words)[0] == 0
    assert len(list(Path("out").iterdir())) == len(inputs) and times == [
        path.stat().st_mtime_ns for path in kept
    ]
    assert not np.array_equal(pixels(stale), pixels(kept[0]))


@pytest.fixture(params=["threads", "processes", "dask"])
def executor(request):
    if request.param == "dask":
        distributed = pytest.importorskip("distributed")
        local = {
            "host": "127.0.0.1",
            "dashboard_address": None,
            "n_workers": 1,
            "threads_per_worker": 2,
        }
        with distributed.LocalCluster(**local) as cluster, distributed.Client(cluster) as client:
            yield client.get_executor(pure=False)
    else:
        spawning = functools.partial(
            ProcessPoolExecutor, mp_context=multiprocessing.get_context("spawn")
        )
        with (ThreadPoolExecutor if request.param == "threads" else spawning)(2) as pool:
            yield pool


def test_any_executor(offscreen, executor, tmp_path):
    missing = tmp_path / "missing.obj"
    batch = r.render_batch(
        [GEM, missing, KNOT], tmp_path, executor=executor, format="npy", pass_name="id", size=SIZE
    )
    assert batch.pictures == {GEM: tmp_path / "gem.npy", KNOT: tmp_path / "knot.npy"}
    assert batch.failures == {missing: f"{missing}: no such file"}
    for mesh, path in batch.pictures.items():
        assert np.array_equal(
            np.load(path), offscreen.render(r.Scene(r.load(mesh), size=SIZE), "id").id
        )
    assert executor.submit(abs, -1).result() == 1  # it is the caller's, and stays open


@pytest.mark.parametrize(
    "options", [{"format": "gif"}, {"sheet": "a.gif"}, {"jobs": 0}, {"shadng": "flat"}]
)
def test_a_bad_option_is_refused_before_any_work(tmp_path, options):
    with pytest.raises(r.RendererError):
        r.render_batch([GEM], tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_warnings_come_back_from_any_executor_each_time(executor, tmp_path):
    models = [tmp_path / f"{name}.obj" for name in "abcd"]
    for path in models:
        path.write_text(f"mtllib {path.stem}.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    for _ in range(2):
        with pytest.warns(r.RendererWarning) as warned:
            r.render_batch(models, tmp_path / "out", executor=executor, size=SIZE)
        said = [str(each.message) for each in warned if each.category is r.RendererWarning]
        assert [sum(f"{path.stem}.mtl" in text for text in said) for path in models] == [1] * 4
