import shlex
import sys
from importlib import import_module

import pytest
from helpers import ROOT

from hf_extsum.extras import MissingExtraError, needs_extra


def install_line():
    with pytest.raises(MissingExtraError, match="It needs absent, from") as caught, needs_extra("files", "It"):
        import_module("absent.part")
    return shlex.split(str(caught.value).partition("extra: ")[2])


def test_the_install_line_is_for_this_interpreter(monkeypatch):
    """Any other would look the name up on PyPI, where it is not ours."""
    monkeypatch.setattr("sys.executable", "/my env/python")
    monkeypatch.setattr("hf_extsum.extras.find_spec", lambda name: True)
    assert install_line() == [sys.executable, "-m", "pip", "install", "hf-extsum[files]"]
    monkeypatch.setattr("hf_extsum.extras.find_spec", lambda name: None)
    assert install_line() == ["uv", "pip", "install", "hf-extsum[files]", "--python", sys.executable]


def test_a_clone_that_is_not_installed_is_named_by_its_path(monkeypatch):
    monkeypatch.setattr("importlib.metadata.distributions", lambda name: [])
    assert f"{ROOT}[files]" in install_line()
