import warnings

import numpy as np
import pytest
from PIL import Image

from renderer.errors import RendererWarning
from renderer.formats.load import load


@pytest.fixture
def folder(tmp_path):
    """A model's folder.

    It is two deep, so that there is somewhere in tmp_path that the model may not read.
    """
    path = tmp_path / "project" / "model"
    path.mkdir(parents=True)
    return path


@pytest.fixture
def write(folder):
    """Write text, bytes or an array of pixels to a file in the model's folder."""

    def write(name, content):
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, np.ndarray):
            Image.fromarray(content).save(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(write):
    """Load a model from its text, and check that it warns of just what it lists as problems."""

    def read(content, name="model.obj", **options):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            mesh = load(write(name, content), **options)
        assert [(w.category, str(w.message)) for w in caught] == [
            (RendererWarning, text) for text in mesh.problems
        ]
        return mesh

    return read


@pytest.fixture
def read_library(read, write):
    """Load a triangle that uses one material of a library."""

    def read_library(library, use="a", **options):
        write("model.mtl", library)
        return read(
            f"mtllib model.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl {use}\nf 1 2 3\n", **options
        )

    return read_library


@pytest.fixture(params=[1 << 20, 48], ids=["one block", "many blocks"])
def any_block_size(request, monkeypatch):
    monkeypatch.setattr("renderer.formats.files.blocks.BLOCK_BYTES", request.param)
