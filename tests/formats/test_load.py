import io
import subprocess
import sys
import time

import pytest

from renderer.errors import RendererError
from renderer.formats.files import progress
from renderer.formats.load import MAX_FILE_BYTES, load

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "Git LFS pointer"),
        (b"\n\n\n<!DOCTYPE html>\n<html>v 1 2 3", "saved web page"),
        (b"\x64\x86\x03\0" + bytes(16), "compiler's object file"),
        (b"\x7fELF\x02\x01", "compiler's object file"),
        (b"PK\x03\x04", "compressed archive"),
        (b"solid part\nfacet normal 0 0 1\n", "rename it to .stl"),
    ],
)
def test_other_files_are_refused_by_name(read, content, cause):
    with pytest.raises(RendererError, match=rf"model\.obj: .*{cause}"):
        read(content)


def test_a_wrong_path_says_what_is_wrong_with_it(write, folder):
    write("teapot.obj", TRIANGLE)
    for path, cause in [
        (folder / "tepot.obj", "no such file; did you mean 'teapot.obj'"),
        (folder, "this is a folder"),
        (write("teapot.mtl", "newmtl a"), "open the .obj that uses it"),
        (write("teapot.max", "MM"), "expected .obj, .stl"),
    ]:
        with pytest.raises(RendererError, match=cause):
            load(path)


def test_a_file_over_the_limit_is_refused(read, monkeypatch):
    assert MAX_FILE_BYTES >= 4 << 30
    monkeypatch.setattr("renderer.formats.load.MAX_FILE_BYTES", 10)
    with pytest.raises(RendererError, match="over the limit"):
        read(TRIANGLE)


def test_the_arrays_can_be_edited_in_place(read):
    assert [array.flags.writeable for array in read(TRIANGLE).arrays().values()] == [True] * 4


def test_a_plain_obj_imports_none_of_the_libraries_for_other_files(write):
    program = "import sys, renderer; renderer.load(sys.argv[1]); print(*sys.modules)"
    modules = subprocess.check_output(
        [sys.executable, "-c", program, write("a.obj", TRIANGLE)], text=True
    ).split()
    assert not {"trimesh", "PIL", "tqdm", "pywavefront", "mapbox_earcut", "moderngl"} & set(modules)


@pytest.mark.usefixtures("any_block_size")
def test_progress_rises_to_one(read):
    fractions = []
    read(TRIANGLE * 9, progress=fractions.append)
    assert fractions == sorted(fractions)
    assert 0 < fractions[0] < fractions[-1] == 1


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_slow_load_draws_a_bar_on_a_terminal(monkeypatch):
    monkeypatch.setattr(sys, "stderr", Terminal())
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0)
    deadline = time.monotonic() + 30
    with progress.terminal_bar("scan.obj") as advance:
        advance(0.5)
        while "50%" not in sys.stderr.getvalue() and time.monotonic() < deadline:
            time.sleep(0.01)
    assert "scan.obj:  50%" in sys.stderr.getvalue()


@pytest.mark.parametrize(("stream", "delay"), [(Terminal, 60), (io.StringIO, 0)])
def test_a_quick_load_or_a_pipe_gets_no_bar(read, monkeypatch, stream, delay):
    monkeypatch.setattr(sys, "stderr", stream())
    monkeypatch.setattr(progress, "DELAY_SECONDS", delay)
    read(TRIANGLE)
    assert sys.stderr.getvalue() == ""
