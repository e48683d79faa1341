import pytest
from random_scenes import TRACED


@pytest.fixture(autouse=True)
def few_paths(request, monkeypatch):
    if "pair" in request.fixturenames and TRACED.intersection(request.getfixturevalue("pair")):
        request.getfixturevalue("casts_rays")
    monkeypatch.setattr("renderer.render.path_tracing.gather._PATHS", 1 << 15)
    monkeypatch.setattr("renderer.render.path_tracing.gather._TRIAL", 1 << 10)
    monkeypatch.setattr("renderer.render.path_tracing.patches._ACROSS_SCENE", 16)
