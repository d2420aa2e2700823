"""The tail of a sum of unit exponentials, which is what noise power summed over cells follows.

SciPy has these as ``gammaincc`` and ``gammainccinv``, but importing it takes longer than all the
rest of ``beamscout sense``.
"""

from statistics import NormalDist

import numpy as np

from beamscout.arraytypes import Floats


def _poisson(terms: int, x: Floats) -> Floats:
    """Return (n, terms): ``x^k exp(-x) / k!`` for k from 0."""
    k = np.arange(terms)
    return np.exp(np.log(x)[:, None] * k - x[:, None] - np.log(np.maximum(k, 1)).cumsum())


def tail(terms: int, x: Floats) -> Floats:
    """Return (n,) the chance that the sum of ``terms`` unit exponentials exceeds each ``x``."""
    return _poisson(terms, x).sum(axis=1)


def inverse_tail(terms: int, chance: Floats) -> Floats:
    """Return (n,) where ``tail`` is ``chance``, by Newton's steps from Wilson and Hilferty's guess.

    It is meant for 32 terms or more, where that guess is close.
    """
    normal = np.array([NormalDist().inv_cdf(1 - p) for p in chance.tolist()])
    x = terms * (1 - 1 / (9 * terms) + normal / (3 * terms**0.5)) ** 3
    for _ in range(4):
        poisson = _poisson(terms, x)
        x = x + (poisson.sum(axis=1) - chance) / poisson[:, -1]
    return x
