import json
import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import asdict, replace
from functools import partial

import numpy as np
import pandas as pd
import psutil
import pytest
from msgspec import structs

from beamscout import __version__, align, network
from beamscout.cli import main
from beamscout.errors import BackendError, InputError
from beamscout.io.scenario import load_scenario
from beamscout.study import identity, journal, load_study, sweep, tasks
from beamscout.study.keys import changed
from beamscout.v2i.evaluate import Settings, evaluate

SMALL = {"scenario": "street", "policies": ["scout", "ucb-isac"], "seeds": 2, "set": {"slots": 60}}


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def journalled(folder):
    with closing(sqlite3.connect(folder / journal.NAME, timeout=60)) as database:
        return database.execute("SELECT count(*) FROM trials").fetchone()[0]


def alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_align_rows_are_those_of_each_policy_run_alone(tmp_path):
    rows = sweep(SMALL | {"grid": {"link.snr_db": [-15, 0]}}, tmp_path, workers=1).trials
    assert len(rows) == 8
    street = load_scenario("street")
    for row in rows:
        link = structs.replace(street.link, snr_db=row["link.snr_db"])
        scene = structs.replace(street, slots=60, link=link)
        alone = align.simulate(scene, [row["policy"]], trials=1, seed=row["seed"])
        assert asdict(alone.policies[row["policy"]].mean).items() <= row.items()


def test_an_alignment_trial_is_the_same_alone_as_among_others(tmp_path):
    changes = {"slots": 200, "multipath.count": 2}
    study = {"scenario": "street", "policies": ["ucb-isac"], "trials": 3, "set": changes}
    scene = changed(load_scenario("street"), changes)
    whole = align.simulate(scene, ["ucb-isac"], trials=3).policies["ucb-isac"].trials
    regrets = [row["regret"] for row in sweep(study, tmp_path, workers=1).trials]
    assert regrets == [trial.regret for trial in whole]
    assert len(set(regrets)) == 3


def test_network_rows_and_pooling_are_its_own_however_trials_are_batched(tmp_path):
    study = {"system": "network", "policies": ["etp", "scout"], "seeds": [3], "set": {"cpis": 60}}
    sweep(study | {"trials": 1, "policies": ["scout"]}, tmp_path, workers=1)
    results = sweep(study | {"trials": 11}, tmp_path, workers=2)
    whole = network.simulate(network.Scenario(cpis=60), ["etp", "scout"], 11, 3)
    assert results.reused == 1
    assert results.trials == [row | {"seed": 3} for row in whole.rows()]
    for row in results.summary:
        own = whole.summary()["policies"][row["policy"]]
        assert [row["rmse_m_low"], row["rmse_m_high"]] == own.pop("intervals")["rmse_m"]
        assert own.items() <= row.items()


def test_a_metric_of_some_points_is_blank_at_the_others(tmp_path):
    grid = {"change": [[], [{"cpi": 20}]], "outage": [[], [{"start_cpi": 10}]]}
    study = {"system": "network", "policies": ["bound"], "set": {"cpis": 50}, "grid": grid}
    sweep(study, tmp_path, workers=1)
    table = pd.read_csv(tmp_path / "sweep.trials.csv")
    assert table.outage_rmse_m.notna().tolist() == [False, True, False, True]
    assert json.loads(table.outage[1]) == [{"start_cpi": 10}]


def test_v2i_rows_count_what_evaluate_gives(tmp_path):
    settings = {"limit": 6, "front_end": "shortcut"}
    study = {"system": "v2i", "policies": ["radar", "scout"], "seeds": [2], "set": settings}
    cars = pd.DataFrame(evaluate(Settings(**settings), seed=2))
    rows = sweep(study, tmp_path).trials
    assert [row["policy"] for row in rows] == ["radar", "scout"]
    for row in rows:
        ranks = cars[f"{row['policy']}_rank"][~cars.line_of_sight]
        assert row["nlos_top4"] == pytest.approx((ranks <= 4).mean())
        assert row["wide_sum_rate_mbps"] == pytest.approx(
            cars[f"{row['policy']}_wide_sum_mbps"].mean()
        )


def test_the_tables_do_not_depend_on_the_number_of_workers(tmp_path):
    for workers in (1, 3):
        sweep(SMALL | {"seeds": 10, "policies": ["scout", "ucb"]}, tmp_path / str(workers), workers)
    for name in ("sweep.trials.csv", "sweep.summary.csv"):
        assert (tmp_path / "1" / name).read_bytes() == (tmp_path / "3" / name).read_bytes()


def test_the_command_writes_tidy_stamped_tables_and_replaces_none(
    study_with, tmp_path, monkeypatch, capsys
):
    command = ["sweep", str(study_with("Counted")), "--workers", "1"]
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    assert main(command) == 0
    assert "own.py:Counted" in capsys.readouterr().out
    folder = tmp_path / "elsewhere" / "results" / "study"
    first = {path: path.read_bytes() for path in folder.glob("sweep.*")}
    assert len(first) == 4

    assert main([*command, "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["trials"] == printed["reused"] == 24
    assert all(path.read_bytes() == before for path, before in first.items())
    table = pd.read_csv(folder / "sweep-2.trials.csv")
    means = table.groupby(["link.snr_db", "policy"], sort=False).oracle_fraction.mean()
    assert np.allclose(means, [row["oracle_fraction"] for row in printed["rows"]])
    assert {*table.package_version, *table.format_version} == {__version__, 1}
    settings = json.loads((folder / "sweep.json").read_text())["settings"]
    assert settings["seeds"] == sorted(set(table.seed))
    assert [point["settings"]["link"]["snr_db"] for point in settings["points"]] == [-20, 0]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_sweep_loses_no_trial_and_leaves_no_worker(
    stop, study_with, starts, tmp_path
):
    study, out = study_with("Stalls"), tmp_path / "out"
    command = [sys.executable, "-m", "beamscout", "sweep", study, "--out", out, "--workers", "2"]
    # A shell's background job ignores SIGINT, and so would the sweep if the tests ran in one.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, start_new_session=True, preexec_fn=heed) as process:
        try:
            wait_for(lambda: len(list(tmp_path.glob("stalled-*"))) == 2)
            wait_for(lambda: journalled(out) == 2 * (len(starts()) - 2))
            kept = journalled(out)
            (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
            assert process.wait(60) == (130 if stop == signal.SIGINT else -stop)
            wait_for(lambda: not any(map(alive, starts())))
        finally:
            (tmp_path / "cue").unlink()
    assert not list(out.glob("sweep.*"))
    before = len(starts())
    resumed = sweep(study, out, workers=1)
    assert resumed.reused == kept > 0
    assert len(starts()) - before == 12 - kept / 2
    assert resumed.trials == sweep(study, tmp_path / "whole", workers=1).trials


@pytest.mark.parametrize(
    ("policy", "workers", "error"),
    [("Raises", 1, ZeroDivisionError), ("Raises", 2, ZeroDivisionError), ("Dies", 2, BackendError)],
)
def test_a_failure_keeps_what_had_finished(policy, workers, error, study_with, tmp_path):
    study = study_with(policy)
    with pytest.raises(error):
        sweep(study, tmp_path, workers)
    (tmp_path / "cue").unlink(missing_ok=True)
    # The other worker may have been in one of the four trials that precede the failure.
    assert sweep(study, tmp_path, workers=1).reused >= 2 * (5 - workers)


def test_a_change_of_settings_runs_afresh_and_spares_the_old_trials(tmp_path):
    old = sweep(SMALL, tmp_path, workers=1)
    other = SMALL | {"set": {"slots": 70}}
    new = sweep(other, tmp_path, workers=1)
    assert new.reused == 0
    assert new.trials == sweep(other, tmp_path / "fresh", workers=1).trials != old.trials
    assert sweep(SMALL | {"backend": "float"}, tmp_path, workers=1).reused == 0
    assert sweep(SMALL | {"seeds": 3}, tmp_path, workers=1).reused == 4


def test_an_edit_to_a_scenario_a_policy_or_the_package_counts(study_with, tmp_path, monkeypatch):
    study = study_with("Counted")
    study.write_text(study.read_text().replace("radial", "scene.toml"))
    (tmp_path / "scene.toml").write_text("radar.snr_db = 1")
    sweep(study, tmp_path, workers=1)
    with (tmp_path / "own.py").open("a") as file:
        file.write("# edited\n")
    assert sweep(study, tmp_path, workers=1).reused == 12
    (tmp_path / "scene.toml").write_text("radar.snr_db = 2")
    assert sweep(study, tmp_path, workers=1).reused == 0

    (tmp_path / "package").mkdir()
    monkeypatch.setattr(identity, "_PACKAGE", tmp_path / "package")
    monkeypatch.setattr(tasks, "code_digest", identity.code_digest.__wrapped__)
    for source in ("a = 1", "a = 2"):
        (tmp_path / "package" / "model.py").write_text(source)
        assert sweep(SMALL, tmp_path, workers=1).reused == 0


def test_a_worker_refuses_other_code_and_a_policy_edited_in_mid_run(study_with, tmp_path):
    with journal.open_journal(tmp_path) as empty:
        task = tasks.unfinished(load_study(study_with("Counted")), empty)[0]
    with pytest.raises(BackendError, match="another version"):
        tasks.perform(replace(task, code="other"))
    (tmp_path / "own.py").write_text("")
    with pytest.raises(InputError, match="differs from when the sweep began"):
        tasks.perform(task)


def test_a_journal_that_cannot_be_read_is_left_as_it_is(tmp_path):
    path = tmp_path / journal.NAME
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(InputError, match="later release"):
        sweep(SMALL, tmp_path)
    path.write_text("notes " * 100)
    with pytest.raises(InputError, match="not a database"):
        sweep(SMALL, tmp_path)
    assert path.read_text() == "notes " * 100
