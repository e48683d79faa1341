import os
import sys
from pathlib import Path

import numpy as np
import pytest
from paper import head_on, square
from PIL import Image, ImageSequence

import renderer as r
from renderer.bundled import ASSETS

VASE = ASSETS / "models" / "vase.obj"
SMALL = "--size", "65x49"


@pytest.fixture
def clock(cli):
    """The arguments for a picture that is as red as u_Time."""
    Path("wall.obj").write_text("v -9 -9 0\nv 9 -9 0\nv 0 9 0\nf 1 2 3\n")
    Path("clock.frag").write_text(
        "uniform float u_Time;\nvoid main() { gl_FragColor = vec4(u_Time, 0.4, 0.2, 1); }"
    )
    return "render", "wall.obj", "--frag", "clock.frag", "--eye", "0,0,1", *SMALL


def played(path):
    """Return an animation's frames as RGBA, and the milliseconds of each."""
    with Image.open(path) as image:
        assert image.info["loop"] == 0
        frames = [
            (np.asarray(frame.convert("RGBA")), frame.info["duration"])
            for frame in ImageSequence.Iterator(image)
        ]
    return np.array([picture for picture, _ in frames]), [duration for _, duration in frames]


def test_a_turntable_circles_the_target_about_the_cameras_up():
    camera = r.Camera(eye=(3, 2, 5), target=(1, 2, 4), up=(0, 0, 2))
    turntable = r.Animation.turntable(r.Scene(square(), camera=camera), 4, time=(2, 4))
    scenes = [turntable.scene_at(number) for number in range(4)]
    np.testing.assert_allclose(
        [s.camera.eye for s in scenes], [(3, 2, 5), (1, 4, 5), (-1, 2, 5), (1, 0, 5)], atol=1e-9
    )
    assert [scene.time for scene in scenes] == [2, 2.5, 3, 3.5] and camera.eye == (3, 2, 5)


def test_numbered_frames_are_the_stills_from_each_side_and_the_mesh_is_read_once(cli, monkeypatch):
    from renderer.formats import load

    reads, real = [], load.load
    monkeypatch.setattr(
        load, "load", lambda *given, **named: reads.append(given) or real(*given, **named)
    )
    assert (
        cli("render", VASE, "--turntable", 4, "--orbit", "0,10", *SMALL, "-o", "spin.png")[0] == 0
    )
    assert len(reads) == 1
    for number in range(4):
        cli("render", VASE, "--orbit", f"{90 * number},10", *SMALL, "-o", "still.png")
        assert Path("still.png").read_bytes() == Path(f"spin_{number:04}.png").read_bytes()


@pytest.mark.parametrize(
    ("words", "last"),
    [
        (["-o", "a##b.png"], "a02b.png"),
        (["-o", "50%_%03d.webp"], "50%_002.webp"),
        (["-o", "take #1 #.webp"], "take #1 2.webp"),
        (["-o", "%d_left.webp"], "2_left.webp"),
        (["-o", "new/"], "new/frame_0002.png"),
        (["-o", "new", "--format", "npy", "--pass", "depth"], "new/frame_0002.npy"),
    ],
)
def test_names(cli, clock, words, last):
    assert cli(*clock, "--time-range", "0,0.1", *words)[0] == 0
    assert max(Path().rglob(f"*{Path(last).suffix}")) == Path(last)
    assert len(list(Path().rglob(f"*{Path(last).suffix}"))) == 3


@pytest.mark.parametrize("stem", ["spin #2", "#1", "C# demo", "100%done", "my%20dog"])
def test_a_mark_that_runs_on_into_text_is_text(cli, clock, stem):
    for suffix in ("webp", "png"):
        assert cli(*clock, "--time-range", "0,1", "--fps", 2, "-o", f"out/{stem}.{suffix}")[0] == 0
    assert {path.name for path in Path("out").iterdir()} == {
        f"{stem}.webp",
        f"{stem}_0000.png",
        f"{stem}_0001.png",
    }
    assert len(played(f"out/{stem}.webp")[0]) == 2


def test_resuming_draws_only_the_missing_frames(cli, clock):
    words = *clock, "--time-range", "0,1", "--fps", 2, "-o", "f#.png"
    cli(*words)
    Path("f1.png").unlink()
    os.utime("f0.png", (0, 0))
    assert cli(*words, "--resume")[0] == 0
    assert Path("f0.png").stat().st_mtime == 0
    assert Image.open("f1.png").getpixel((0, 0))[0] == pytest.approx(128, abs=1)


@pytest.mark.parametrize("suffix", ["gif", "webp"])
def test_a_time_range_plays_at_its_own_speed(cli, clock, suffix):
    assert cli(*clock, "--time-range", "0.2..0.7", "-o", f"a.{suffix}")[0] == 0
    frames, durations = played(f"a.{suffix}")
    expected = [(255 * (0.2 + number / 30), 102, 51, 255) for number in range(15)]
    np.testing.assert_allclose(frames[:, 20, 30], expected, atol=1.5)
    assert sum(durations) == 500 and max(durations) - min(durations) <= 10


@pytest.mark.parametrize(("suffix", "error"), [("gif", 4), ("webp", 0)])
def test_a_transparent_background_leaves_no_trail(offscreen, tmp_path, suffix, error):
    turntable = r.Animation.turntable(
        r.Scene(r.load(ASSETS / "models" / "knot.obj"), size=(65, 49)), 3
    )
    turntable.scene_at(0).objects[0].material = r.Material(diffuse="orange")
    clear = r.Animation(
        lambda frame: turntable.scene_at(frame).replace(background="transparent", samples=0), 3
    )
    (path,) = clear.save(tmp_path / f"a.{suffix}", offscreen=offscreen)
    stills, frames = (
        np.array([clear.render(offscreen, number).image for number in range(3)]),
        played(path)[0],
    )
    assert np.array_equal(frames[..., 3], stills[..., 3])
    assert np.abs(frames.astype(int) - stills)[stills[..., 3] > 0].mean() <= error


def test_mp4_keeps_colours_and_pads_odd_sides(cli, clock):
    from imageio_ffmpeg import read_frames

    assert cli(*clock, "--time-range", "0,1", "--fps", 5, "--output=-a b.mp4")[0] == 0
    facts, *frames = read_frames(str(next(Path.cwd().glob("*.mp4"))))
    assert facts["size"] == (66, 50) and facts["fps"] == 5
    corners = [list(frame[-3:]) for frame in frames]
    np.testing.assert_allclose(corners, [(51 * number, 102, 51) for number in range(5)], atol=4)


def test_mp4_without_its_extra(cli, clock, monkeypatch):
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    status, _, err = cli(*clock, "--turntable", 2, "-o", "a.mp4")
    assert status == 1 and "pip install imageio-ffmpeg" in err


def test_the_shutter_smears_an_edge_over_its_share_of_a_frames_travel(offscreen):
    def scene_at(frame):  # the right edge moves 16 pixels a frame, and is at 16 on frame 1
        wall = r.Object(square(), scale=2, translate=(frame - 3, 0, 0))
        return head_on(wall, shutter=0.5, samples=None)

    alpha = r.Animation(scene_at, 2).render(offscreen, 1, "linear").linear[16, :, 3]
    np.testing.assert_allclose(alpha, np.clip((20 - (np.arange(32) + 0.5)) / 8, 0, 1), atol=0.04)


@pytest.mark.parametrize("suffix", ["gif", "webp", "mp4"])
def test_an_interrupt_leaves_the_old_file_whole(offscreen, tmp_path, suffix):
    def scene_at(frame):
        if frame == 9:
            raise KeyboardInterrupt
        return head_on(square())

    (tmp_path / f"a.{suffix}").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        r.Animation(scene_at, 20).save(tmp_path / f"a.{suffix}", offscreen=offscreen)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("--turntable 0 -o a.gif", "from 1 to"),
        ("--time-range 1,1 -o a.gif", "end after it starts"),
        ("--time-range 0,1e9 -o a.gif", "from 1 to"),
        ("--time-range 0,1 --fps 0 -o a.gif", "fps"),
        ("--time-range 0,1 --fps nan -o a.gif", "fps"),
        ("--time-range 3 -o a.gif", "START,END"),
        ("--turntable 2 --fps 60 -o a.gif", "at most 50"),
        ("--turntable 2 -o a.avi", ".mp4"),
        ("-o a.gif", "needs --turntable"),
        ("--fps 10 -o a.png", "is for --turntable"),
    ],
)
def test_refusals(cli, clock, words, said):
    status, _, err = cli(*clock, *words.split())
    assert status in (1, 2) and said in err and not list(Path().glob("a*"))
