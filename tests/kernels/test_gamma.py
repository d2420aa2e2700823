import numpy as np
import pytest
from scipy import special

from beamscout.kernels import gamma


@pytest.mark.parametrize("terms", [1, 6, 16])
def test_the_tail_equals_scipys(terms):
    x = np.geomspace(0.01, 500, 50)
    np.testing.assert_allclose(gamma.tail(terms, x), special.gammaincc(terms, x), rtol=1e-11)


@pytest.mark.parametrize("terms", [32, 320, 512])
def test_its_inverse_equals_scipys(terms):
    chance = np.linspace(0.5, 0.9999, 50)
    expected = special.gammainccinv(terms, chance)
    np.testing.assert_allclose(gamma.inverse_tail(terms, chance), expected, rtol=1e-8)
