import csv
import json

import pytest

from beamscout.cli import main
from beamscout.errors import InputError
from beamscout.io.toml import convert, read_toml
from beamscout.network import POLICIES, SHIPPED, Scenario, simulate
from beamscout.reproduce import network as study


def test_json_and_saved_files(tmp_path, capsys):
    path = tmp_path / "mine.toml"
    path.write_text("cpis = 60\n[[outage]]\nnode = 1\nstart_cpi = 40\n[[change]]\ncpi = 20\n")
    assert main(["network", str(path), "--trials", "3", "--json", "--out", str(tmp_path)]) == 0
    policies = json.loads(capsys.readouterr().out)["policies"]
    assert list(policies) == list(POLICIES)
    assert {"rmse_m", "settled_rmse_m", "converged_cpi", "collisions"} < set(policies["scout"])
    assert len(list(tmp_path.glob("network.*.png"))) == 4
    with (tmp_path / "network.trials.csv").open() as file:
        assert len(list(csv.DictReader(file))) == 18
    saved = json.loads((tmp_path / "network.json").read_text())["settings"]["scenario"]
    again = simulate(convert(saved, Scenario, "saved"), ["scout"], 3)
    assert again.summary()["policies"]["scout"] == policies["scout"]


def test_table_of_the_default_scene(capsys):
    assert main(["network", "--policy", "oracle", "--trials", "1"]) == 0
    out = capsys.readouterr().out
    assert "5 nodes, 8 channels, 1 x 700 CPIs" in out
    assert "4,207" in out


def test_shipped_scenarios_are_distinct():
    scenarios = {read_toml(path, Scenario) for path in SHIPPED.values()}
    assert Scenario() in scenarios
    assert len(scenarios) == len(SHIPPED) == 6


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[nodes]\ncount = 9", "9 nodes need a channel each and there are 8"),
        ("[nodes]\ncount = 2\npositions_m = [[0, 0]]", "nodes.positions_m: 1 entries for 2"),
        ("[channels]\nspread = 3", "did you mean spread_db"),
        ("[channels]\nspread_db = nan", "channels.spread_db"),
        ("[target]\nwaypoints_m = [[1, 1], [1, 1]]", "target.waypoints_m"),
        ("[radar]\npulses = 100000", "radar.pulses"),
        ("[[change]]\ncpi = 700", "change[0].cpi"),
        ("[[change]]\ncpi = 9\n[[change]]\ncpi = 8", "change[1].cpi"),
        ("[[change]]\ninterference_dbw = [-50]", "change[0].interference_dbw"),
        ("[[outage]]\nnode = 5", "outage[0].node"),
        ("[nodes]\ncount = 1\n[[outage]]\nnode = 0", "every node is off in CPI 250"),
        ("cpis = 100000\n[nodes]\ncount = 50\n[channels]\ncount = 50", "cpis: use at most 40000"),
    ],
)
def test_bad_scenario_is_refused_in_one_line(tmp_path, capsys, text, message):
    path = tmp_path / "bad.toml"
    path.write_text(text)
    assert main(["network", str(path)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert str(path) in line
    assert message in line


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["street"], "one of change"), (["--policy", "ucb"], "etp"), (["--trials", "9" * 30], "1 to")],
)
def test_bad_arguments_are_refused(capsys, arguments, message):
    assert main(["network", *arguments]) == 2
    assert message in capsys.readouterr().err


def test_limits_hold_in_python_too():
    with pytest.raises(InputError, match="cpis"):
        simulate(Scenario(cpis=0))
    with pytest.raises(InputError, match="trials"):
        simulate(trials=[])


def test_reproduction_has_the_papers_figures_and_number():
    result = study.run(0, lambda done, total: None, trials=4)
    rows = {row.name: row for row in result.rows}
    assert rows["convergence/etp"].paper == 300
    worse, better = (rows[f"figure4/{name}"].ours for name in ("etc", "etp"))
    assert rows["order/etc-over-etp"].ours == pytest.approx(worse / better)
    assert [len(draw().axes[0].lines) for draw in result.figures.values()] == [2, 6, 6, 6]
