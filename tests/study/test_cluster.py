import socket
import sys

import dask
import pytest
from distributed import LocalCluster

from beamscout.cli import main
from beamscout.errors import BackendError
from beamscout.study import sweep, workers


def loopback(count, processes=True):
    return LocalCluster(
        n_workers=count,
        processes=processes,
        threads_per_worker=1,
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
    )


def closed_address():
    with socket.create_server(("127.0.0.1", 0)) as held:
        return f"tcp://127.0.0.1:{held.getsockname()[1]}"


def test_a_cluster_that_loses_a_worker_gives_the_local_tables(study_with, starts, tmp_path):
    study = study_with("Dies")
    with loopback(2) as cluster:
        options = ["--scheduler", cluster.scheduler_address, "--out", str(tmp_path / "cluster")]
        assert main(["sweep", str(study), *options]) == 0
    assert not (tmp_path / "cue").exists()
    assert len(starts()) > 12
    sweep(study, tmp_path / "local", workers=1)
    tables = [(tmp_path / side / "sweep.trials.csv").read_bytes() for side in ("cluster", "local")]
    assert tables[0] == tables[1]


def test_losing_the_scheduler_keeps_what_had_finished(study_with, tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "CONNECT_TIMEOUT_S", 3)
    study = study_with("Stalls")
    with loopback(1, processes=False) as cluster:

        def stop(done, total):
            cluster.sync(cluster.workers[0].close, executor_wait=False)
            cluster.sync(cluster.scheduler.close)

        with pytest.raises(BackendError, match="lost the scheduler"):
            sweep(study, tmp_path, scheduler=cluster.scheduler_address, progress=stop)
        (tmp_path / "cue").unlink()
        # Closing calls the scheduler, and by default waits 30 s for it.
        with dask.config.set({"distributed.comm.timeouts.connect": "0.5s"}):
            cluster.close()
    assert sweep(study, tmp_path, workers=1).reused >= 2


def test_a_scheduler_that_does_not_answer_is_one_line(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(workers, "CONNECT_TIMEOUT_S", 0.5)
    address = closed_address()
    assert main(["sweep", "channels", "--scheduler", address, "--out", str(tmp_path)]) == 2
    assert f"none answers at {address}" in capsys.readouterr().err.splitlines()[-1]


def test_without_dask_the_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(BackendError, match="`cluster` extra"):
        sweep("channels", tmp_path, scheduler=closed_address())
