"""Ctrl-C and SIGTERM end the command, whatever it is doing, and leave nothing behind."""

import contextlib
import signal
import sys
from pathlib import Path

import psutil
import pytest
from benchmark.desktop import Desktop, wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork")

# From one second on, this takes minutes for a frame. It does end, so that it cannot hang a real
# GPU.
SLOW = """
uniform float u_Time;
void main() {
    float x = gl_FragCoord.x;
    for (int i = 0; i < 60000 && u_Time >= 1.0;
    i++) x = sin(sin(x) + cos(3.0 * x)) + cos(sin(5.0 * x));
    gl_FragColor = vec4(x);
}
"""
SCENE = "wall.obj", "--frag", "slow.frag", "--eye", "0,0,1", "--size", "1000x750"
ENDS_WITHIN = 10  # seconds


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Start Python with some arguments, in a folder that holds the scene."""
    monkeypatch.chdir(tmp_path)
    Path("wall.obj").write_text("v -9 -9 0\nv 9 -9 0\nv 0 9 0\nf 1 2 3\n")
    Path("slow.frag").write_text(SLOW)
    Path("out").mkdir()
    with contextlib.ExitStack() as cleanup:

        def run(*words, **options):
            process = psutil.Popen(
                [sys.executable, *words], stdout=-1, stderr=-1, text=True, **options
            )
            cleanup.enter_context(process)
            cleanup.callback(
                lambda: (
                    [each.kill() for each in family(process)] if process.poll() is None else None
                )
            )
            return process

        yield run


def family(process):
    return [process, *process.children(recursive=True)]


def wait_until_busy(process):
    """Return the processes of a command, once it has worked for longer than starting takes."""
    wait_for(lambda: sum(each.cpu_times().user for each in family(process)) > 2.5, 60, pause=0.05)
    return family(process)


def have_ended(processes):
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            if process.status() != psutil.STATUS_ZOMBIE:
                return False
    return True


@pytest.mark.parametrize(
    ("number", "words", "left"),
    [
        (signal.SIGINT, "--time 1 -o out/a.png", []),
        (signal.SIGINT, "--time-range 0,2 --fps 1 -o out/a.png", ["a_0000.png"]),
        (signal.SIGTERM, "--time-range 0,2 --fps 8 -o out/a.mp4", []),
        (signal.SIGTERM, "--time 1 -o out/", []),
    ],
    ids=["picture", "frames", "video", "batch"],
)
def test_a_shader_that_does_not_end_is_not_waited_for(
    start, in_software, our_part, number, words, left
):
    process = start("-m", "renderer", "render", *SCENE, *words.split())
    processes = wait_until_busy(process)
    process.send_signal(number)
    printed, complaints = process.communicate(timeout=ENDS_WITHIN)
    assert (printed, our_part(complaints), process.returncode) == ("", "", 128 + number)
    assert {path.name for path in Path("out").iterdir()} <= set(left)
    wait_for(lambda: have_ended(processes), ENDS_WITHIN)


def test_nor_in_the_window(start, in_software):
    with Desktop((1000, 760)) as desktop:
        process = start("-m", "renderer", *SCENE, "--time", "1", env=desktop.environment)
        wait_until_busy(process)
        process.send_signal(signal.SIGINT)
        assert process.wait(ENDS_WITHIN) == 130


@pytest.mark.parametrize("suffix", ["gif", "mp4"])
def test_sigterm_leaves_no_partial_file(start, no_socket, suffix):
    process = start(
        "-m", "renderer", "render", "wall.obj", "--turntable", "99999", "-o", f"out/a.{suffix}"
    )
    wait_for(lambda: any(path.stat().st_size for path in Path("out").iterdir()), 60, pause=0.05)
    processes = family(process)
    process.terminate()
    assert (
        process.wait(ENDS_WITHIN) == 143
        and have_ended(processes)
        and not list(Path("out").iterdir())
    )


def test_killing_the_command_kills_its_work(start, in_software):
    processes = wait_until_busy(
        start("-m", "renderer", "render", *SCENE, "--time", "1", "-o", "a.png")
    )
    processes[0].kill()
    assert wait_for(lambda: have_ended(processes), ENDS_WITHIN)


def supervised(start, body, *words, **options):
    """Run `body` as the command's work, and return once it has printed a line."""
    program = (
        f"import os, time\nfrom renderer.cli import main\ndef work():{body}\nmain.main = work\n"
        "main.command()"
    )
    process = start("-u", "-c", program, *words, **options)
    process.stdout.readline()
    return process


SLOW_TO_CLEAN_UP = """
    try:
        print("ready"), time.sleep(60)
    finally:
        print("cleaning"), time.sleep({}), print("clean")
"""


@pytest.mark.parametrize("number", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_python_may_take_its_time_to_clean_up(start, number):
    process = supervised(start, SLOW_TO_CLEAN_UP.format(1.5))
    for each in family(process):  # as a terminal does
        each.send_signal(signal.Signals[number])
    assert (
        process.stdout.read() == "cleaning\nclean\n"
        and process.wait() == 128 + signal.Signals[number]
    )


def test_work_that_dies_of_the_signal_leaves_no_partial_file(start):
    process = supervised(
        start,
        """
    import pathlib, signal
    from renderer.formats.files.atomic import replacing
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    with replacing(pathlib.Path("out/a.gif")):
        print("ready"), time.sleep(60)
""",
    )
    process.terminate()
    assert process.wait(ENDS_WITHIN) == 143 and not list(Path("out").iterdir())


def test_unless_the_user_insists(start):
    process = supervised(start, SLOW_TO_CLEAN_UP.format(60))
    wait_for(
        lambda: process.poll() is not None or process.send_signal(signal.SIGINT),
        ENDS_WITHIN,
        pause=0.2,
    )
    assert process.stdout.read() == "cleaning\n" and process.returncode == 130


def test_or_it_is_a_render(start):
    process = supervised(start, SLOW_TO_CLEAN_UP.format(60), "render")
    process.send_signal(signal.SIGINT)
    assert process.wait(ENDS_WITHIN) == 130


def test_an_interrupt_that_a_finalizer_drops_comes_again(start):
    body = """
    type("Slow", (), {"__del__": lambda _: (print("ready"), time.sleep(60))})()
    time.sleep(60)
    """
    process = supervised(start, body)
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=ENDS_WITHIN) == ("", "") and process.returncode == 130


def test_a_signal_that_was_ignored_stays_ignored(start):
    body = ' print("ready"), input(), print("done")'
    process = supervised(
        start, body, stdin=-1, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN)
    )
    process.send_signal(signal.SIGHUP)
    assert (
        process.communicate("\n", timeout=ENDS_WITHIN) == ("done\n", "") and process.returncode == 0
    )


@pytest.mark.parametrize(
    ("end", "status", "said"),
    [("return 3", 3, ""), ("os.kill(os.getpid(), 9)", 137, "renderer: Killed\n")],
)
def test_the_end_of_the_work_is_the_end_of_the_command(start, end, status, said):
    process = supervised(start, f" print(); {end}")
    assert process.communicate(timeout=ENDS_WITHIN)[1] == said and process.returncode == status
