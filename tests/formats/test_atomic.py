import os

import pytest

from renderer.errors import RendererError
from renderer.formats.files.atomic import replacing


def put(path):
    with replacing(path) as scratch:
        scratch.write_text("new")


def test_a_read_only_file_is_kept(tmp_path):
    (path := tmp_path / "a.png").write_text("old")
    path.chmod(0o444)
    with pytest.raises(RendererError, match="read-only"):
        put(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this system has no named pipes")
def test_a_pipe_is_written_to_and_stays_a_pipe(tmp_path):
    os.mkfifo(path := tmp_path / "a.png")
    with pytest.raises(RendererError, match="nothing reads"):
        put(path)
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        put(path)
        assert reader.read() == b"new" and path.is_fifo()
