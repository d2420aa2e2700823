import json
import os
import re
import sys
from pathlib import Path

import numpy as np
import pytest

from beamscout.align.trial import Trial
from beamscout.cli import main
from beamscout.io.capture import write_capture
from beamscout.io.scenario import load_scenario

DOCS = Path(__file__).parents[2] / "docs"


def printed(capsys, *arguments):
    assert main([*map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.fixture
def trace(tmp_path):
    np.save(tmp_path / "$a^$.npy", -np.abs(np.arange(16) - np.linspace(3, 9, 20)[:, None]))
    return tmp_path / "$a^$.npy"


def test_scout_comes_first(capsys, trace, tmp_path):
    shares = printed(capsys, "align", "lateral", "--trials", 1)["policies"]
    del shares["oracle"]
    assert next(iter(shares)) == max(shares, key=lambda p: shares[p]["oracle_fraction"]) == "scout"
    losses = printed(capsys, "replay", trace, "--out", tmp_path)["policies"]
    assert next(iter(losses)) == "scout"
    assert losses["scout"]["mean_loss_db"] < losses["ucb"]["mean_loss_db"]
    assert len(list(tmp_path.glob("replay.*"))) == 3


def test_the_manuals_policy_runs_from_python_and_the_command_line(
    capsys, trace, tmp_path, monkeypatch
):
    text = (DOCS / "policies.md").read_text(encoding="utf-8")
    source, script = re.findall(r"```python\n(.*?)```", text, re.DOTALL)[:2]
    (tmp_path / "climb.py").write_text(source)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    names = {}
    exec(script, names)
    capsys.readouterr()
    mine = "climb.py:Climb"
    result = printed(capsys, "align", "lateral", "--trials", 2, "--policy", mine)["policies"][mine]
    assert result == names["result"].summary()["policies"]["climb"]
    assert result["oracle_fraction"] > 0.8
    assert printed(capsys, "replay", trace, "--policy", mine)["policies"][mine]["mean_loss_db"] < 2


@pytest.mark.parametrize(
    ("policy", "cure"),
    [
        ("absent.py:A", "no such file"),
        (f"{__file__}:A", "derive a class"),
        ("a.py", "FILE.py:CLASS"),
    ],
)
def test_a_policy_that_cannot_be_found_is_named(capsys, trace, policy, cure):
    assert main(["replay", str(trace), "--policy", policy]) == 2
    assert cure in capsys.readouterr().err


OWN = """
from beamscout.bandits.policy import Policy
from beam_to_hold import BEAM

class Hold(Policy):
    def choose(self, slot):
        print("holding")
        return BEAM

class Misspelt(Policy):
    def chose(self, slot):
        return BEAM

class Bare(Hold):
    def __init__(self):
        pass
"""


def test_a_policy_may_import_and_print_but_must_fit(capsys, trace, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (tmp_path / "beam_to_hold.py").write_text("BEAM = 6")
    (tmp_path / "own.py").write_text(OWN)
    name = f"{tmp_path / 'own.py'}:Hold"
    found = printed(capsys, "replay", trace, "--policy", name)["policies"][name]
    table = np.load(trace)
    assert found["mean_loss_db"] == pytest.approx(np.mean(table.max(axis=1) - table[:, 6]))
    for member, cure in ((":Misspelt", "no method choose"), (":Bare", "__init__"), ("", "py:Hold")):
        assert main(["replay", str(trace), "--policy", f"{tmp_path / 'own.py'}{member}"]) == 2
        assert cure in capsys.readouterr().err


def test_a_file_name_that_is_not_utf8_loses_no_result(capsys, trace, tmp_path):
    latin = trace.rename(tmp_path / os.fsdecode(b"m\xe4ss.npy"))
    printed(capsys, "replay", latin, "--policy", "ucb", "--out", tmp_path)
    assert "ss.npy" in (tmp_path / "replay.traces.csv").read_text()


@pytest.mark.parametrize("command", ["align", "sense"])
def test_rtl_gives_what_fixed_gives_and_its_cycles(capsys, tmp_path, command):
    capture = write_capture(tmp_path / "street", Trial(load_scenario("street")).capture())
    arguments = ["align", "street", "--trials", 1] if command == "align" else ["sense", capture]
    on_rtl = printed(capsys, *arguments, "--backend", "rtl")
    assert on_rtl.pop("cycles")["total"] > 0
    assert on_rtl == printed(capsys, *arguments, "--backend", "fixed")
