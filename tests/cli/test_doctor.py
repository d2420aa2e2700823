import json

import pytest

from beamscout import align, doctor
from beamscout.backends import native
from beamscout.cli import main


@pytest.fixture
def tools(tmp_path, monkeypatch):
    """Leave one folder as the only place for tools, and return a function that adds one."""
    monkeypatch.setattr(native, "tool_path", lambda: str(tmp_path))
    monkeypatch.setattr(native, "load", lambda *_: pytest.fail("doctor must not build"))

    def add(name, script=""):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    return add


def test_without_tools_the_models_work_and_the_rest_say_what_to_get(tools, capsys):
    assert main(["doctor", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)["backends"]
    assert [name for name in found if found[name]["status"] != "missing"] == ["float", "fixed"]
    assert found["fixed"]["status"] == found["float"]["status"] == "works"
    assert main(["doctor"]) == 0
    assert "rtl: conda install conda-forge::verilator" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("script", "status"),
    [("echo Verilator 5.040", "found"), ("echo Verilator 5.006", "missing"), ("exit 1", "missing")],
)
def test_tools_that_were_only_seen_are_not_said_to_work(tools, script, status):
    tools("verilator", script)
    tools("make")
    tools("g++")
    assert doctor.examine()["backends"]["rtl"].status == status


def test_a_broken_model_is_reported(tools, monkeypatch):
    monkeypatch.setattr(align, "simulate", lambda *_, **__: 1 / 0)
    finding = doctor.examine()["backends"]["fixed"]
    assert finding.status == "fails"
    assert "ZeroDivisionError" in finding.detail
