import numpy as np
import pytest

from beamscout.phy.preamble import uplink_preamble
from beamscout.phy.sweep import Schedule
from beamscout.radar import sense
from beamscout.reproduce.align.correlation import hear

SCHEDULES = pytest.mark.parametrize("schedule", [Schedule(41, 20, 1), Schedule(41, 20, 41)])


@SCHEDULES
def test_noise_and_uplink_packets_are_no_echo(schedule):
    rng = np.random.default_rng(7)
    assert not sense(hear("noise", schedule, 0, rng)).detections
    sweeps = [sense(hear("uplink", schedule, snr_db, rng)) for snr_db in (0, 10, 20, 30, 40)]
    assert len(sweeps[-1].kernels.cells) > 2
    assert not any(sweep.detections for sweep in sweeps)


@SCHEDULES
def test_one_loud_preamble_neither_echoes_nor_hides_a_user(schedule):
    capture = hear("echo", schedule, 0, np.random.default_rng(8))
    capture.samples[9].reshape(-1)[5000:8328] += 30 * uplink_preamble()
    sweep = sense(capture)
    assert 9 in sweep.kernels.cells.beam
    assert [found.beam for found in sweep.detections] == [20]
