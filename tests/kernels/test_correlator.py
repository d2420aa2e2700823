import numpy as np
import pytest

from beamscout.kernels import correlator
from beamscout.phy import golay


@pytest.mark.parametrize("bits", [8, 12, 13, 14, 15])
@pytest.mark.parametrize("sign", [1, -1])
def test_narrow_sums_never_wrap_even_on_a_full_scale_echo(bits, sign):
    echo = np.zeros((1, 8, 1024, 2), int)
    echo[0, :, 100:612] = sign * golay.pulse_pair()[golay.pulse_order(8), :, None]
    flat = np.full_like(echo, sign)
    rails = np.where(np.r_[echo, flat] > 0, 2 ** (bits - 1) - 1, -(2 ** (bits - 1))).astype("i2")
    assert np.array_equal(correlator.pair_sums(rails, bits), correlator.pair_sums(rails, 16))


def test_empty_low_bits_change_no_sum():
    samples = np.random.default_rng(0).integers(-2048, 2048, (5, 20, 1024, 2), np.int16) * 16
    assert np.array_equal(correlator.compress(samples, 0, 0)[0], correlator.pair_sums(samples))
