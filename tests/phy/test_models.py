import numpy as np
import pytest

from beamscout.phy.array import array_factor, sidelobe_envelope
from beamscout.phy.band import PULSE_S, WAVELENGTH_M
from beamscout.phy.link import bit_error_rate
from beamscout.phy.sweep import Schedule, velocity_bound_mps


@pytest.mark.parametrize("elements", [1, 7, 32])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_array_factor_is_the_sum_over_elements(elements, dtype):
    offset = np.linspace(-2, 2, 801)
    place = np.arange(elements) - (elements - 1) / 2
    summed = np.exp(1j * np.pi * np.outer(offset, place)).mean(axis=1)
    assert np.allclose(array_factor(elements, offset.astype(dtype)), summed, atol=1e-4)
    assert np.all(np.abs(summed) <= sidelobe_envelope(elements, offset) + 1e-12)


@pytest.mark.parametrize("snr_db", [-10, 5, 14])
def test_bit_error_rate_matches_simulated_16qam(snr_db):
    rng, snr, gray = np.random.default_rng(0), 10 ** (snr_db / 10), np.array([0, 1, 3, 2])
    sent = rng.integers(4, size=400_000)
    heard = 2 * sent - 3 + rng.normal(0, np.sqrt(5 / snr), sent.size)
    wrong = gray[sent] ^ gray[np.digitize(heard, [-2, 0, 2])]
    assert bit_error_rate(snr) == pytest.approx(np.mean((wrong & 1) + (wrong >> 1)) / 2, rel=0.04)


@pytest.mark.parametrize(("beams", "top_mps"), [(41, 25), (81, 25), (41, 60), (5, 1000)])
def test_interleaving_neither_aliases_nor_overlaps(beams, top_mps):
    schedule = Schedule.interleaved(beams, 20, top_mps)
    assert WAVELENGTH_M / (4 * schedule.pair_interval_s) >= top_mps
    times = np.add.outer(schedule.beam_start_s, schedule.pulse_offset_s)
    assert len(np.unique(np.rint(times / PULSE_S))) == beams * 20
    assert times.max() < schedule.airtime_s


def test_velocity_bound_is_the_inverse_fisher_information():
    time_s = (np.arange(10) - 4.5) * 5e-5
    information = 2 * 100 * np.sum((4 * np.pi * time_s / WAVELENGTH_M) ** 2)
    assert velocity_bound_mps(100, 10, 5e-5) == pytest.approx(information**-0.5)
