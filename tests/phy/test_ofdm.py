import numpy as np
import pytest

from beamscout.align.trial import Trial
from beamscout.phy.band import SAMPLE_RATE_HZ
from beamscout.phy.link import bit_error_rate
from beamscout.phy.ofdm import Channel, packet_ber
from beamscout.scene.link import link_channel
from beamscout.scene.scenario import Blockage, Link, Multipath, Reflector, Scenario


def measured(channel, packets=3):
    rng = np.random.default_rng(0)
    return np.mean([packet_ber(channel, rng) for _ in range(packets)])


@pytest.mark.parametrize("snr_db", [-10, 5, 14])
def test_one_path_gives_the_theorys_errors(snr_db):
    channel = Channel(np.array([1j * 10 ** (snr_db / 20)]), np.array([71.3e-9]), np.array([600.0]))
    assert measured(channel) == pytest.approx(bit_error_rate(10 ** (snr_db / 10)), rel=0.06)


def test_an_echo_fades_subcarriers_inside_the_prefix_and_does_worse_beyond_it():
    def errors(gain, delay):
        return measured(Channel(np.array(gain), np.array([0, delay]) / SAMPLE_RATE_HZ, np.zeros(2)))

    faded = np.abs(5 + 3 * np.exp(-2j * np.pi * 37 * np.arange(512) / 512)) ** 2
    assert errors([5, 3], 37) == pytest.approx(bit_error_rate(faded).mean(), rel=0.04)
    assert errors([100, 60], 37) == 0
    assert errors([100, 60], 300) > 0.02


@pytest.mark.parametrize(
    ("slot", "beam", "snr_db"),
    [(0, 33, -20), (400, 34, -15), (0, 30, 0), (550, 12, -8), (1900, 38, -25)],
    ids=["aligned", "later", "sidelobe", "reflected", "faint"],
)
def test_the_fast_path_agrees_with_the_waveform(slot, beam, snr_db):
    scene = {"reflector": (Reflector(),), "blockage": (Blockage(),), "multipath": Multipath(2)}
    trial = Trial(Scenario(link=Link(snr_db), **scene))
    fast = bit_error_rate(float(trial.snr[slot, beam]))
    assert 0.005 < fast < 0.4
    channel = link_channel(trial.scenario, trial.paths, slot, beam)
    assert measured(channel) == pytest.approx(fast, rel=0.08)
