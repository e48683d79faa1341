"""The set-up behind scripts/run and scripts/test."""

import bootstrap
import pytest


@pytest.fixture
def set_up(tmp_path, monkeypatch):
    """Run the set-up with a pip that answers as told, and return the system packages that it asked
    for.
    """

    def run(*answers):
        replies, installed = iter(answers), []
        monkeypatch.setattr(bootstrap, "VENV", tmp_path)
        monkeypatch.setattr(bootstrap, "PYTHON", tmp_path)
        monkeypatch.setattr(bootstrap, "LINUX", True)
        monkeypatch.setattr(bootstrap.shutil, "which", lambda name: None)
        monkeypatch.setattr(bootstrap, "pip_install", lambda *_: next(replies))
        monkeypatch.setattr(bootstrap, "install_system_packages", installed.extend)
        bootstrap.make_environment("formats")
        return installed

    return run


def test_it_is_done_once(set_up):
    assert set_up("", "") == [] and set_up() == []


def test_a_compiler_is_brought_for_a_package_with_no_wheel(set_up):
    assert "a C++ compiler" in set_up("ERROR: Failed building wheel for moderngl", "", "")


def test_or_else_asked_for(set_up, tmp_path):
    with pytest.raises(SystemExit, match=r"needs a C\+\+ compiler"):
        set_up(*["ERROR: Failed building wheel for moderngl"] * 2)
    assert not any(tmp_path.iterdir())


def test_it_goes_on_without_the_panel(set_up, capsys):
    set_up("", "ERROR: No matching distribution found for slimgui")
    assert "without the panel" in capsys.readouterr().err
