import pytest

#: Policies that misbehave on cue, and otherwise play as ``random`` does. Each start leaves a mark.
POLICIES = """
import os, signal, time
from pathlib import Path
from beamscout.bandits.uniform import Uniform

HERE = Path(__file__).parent


class Counted(Uniform):
    def __init__(self, station):
        super().__init__(station)
        with (HERE / "starts").open("a") as log:
            print(os.getpid(), file=log)
        if len((HERE / "starts").read_text().split()) > 4:
            self.misbehave()

    def misbehave(self):
        pass


class Stalls(Counted):
    def misbehave(self):
        (HERE / f"stalled-{os.getpid()}").touch()
        while (HERE / "cue").exists():
            time.sleep(0.05)


class Raises(Counted):
    def misbehave(self):
        if (HERE / "cue").exists():
            raise ZeroDivisionError("on cue")


class Dies(Counted):
    def misbehave(self):
        try:
            (HERE / "cue").unlink()
        except FileNotFoundError:
            return
        os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.fixture
def study_with(tmp_path):
    """Write a study of 12 scenes, in which this policy of ``POLICIES`` runs beside ``ucb``."""

    def write(policy):
        (tmp_path / "own.py").write_text(POLICIES)
        (tmp_path / "cue").touch()
        (tmp_path / "study.toml").write_text(
            f'scenario = "radial"\npolicies = ["ucb", "own.py:{policy}"]\nseeds = 6\n'
            "set.slots = 60\ngrid.link.snr_db = [-20, 0]\n"
        )
        return tmp_path / "study.toml"

    return write


@pytest.fixture
def starts(tmp_path):
    """Return the process of each start of a policy of ``POLICIES`` so far."""
    log = tmp_path / "starts"
    return lambda: [int(pid) for pid in log.read_text().split()] if log.exists() else []
